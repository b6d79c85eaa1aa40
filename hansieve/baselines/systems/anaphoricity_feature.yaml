# Ng 2004: anaphoricity as a feature.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests, anaphoricity]
learner: log_linear
decoder: best_first
documents: 400
