# The nearest antecedent that is good enough.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: log_linear
decoder: closest_first
documents: 400
