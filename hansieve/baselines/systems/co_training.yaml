# Müller et al. 2002: two decision trees teach each other.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: co_training
decoder: best_first
documents: 400
labelled: 0.05
