# Culotta et al. 2007: a first-order model merges clusters.
format: 1
features: [basic, conditions, rule_tests]
learner: log_linear
decoder: agglomerative
threshold: 0.75
documents: 300
