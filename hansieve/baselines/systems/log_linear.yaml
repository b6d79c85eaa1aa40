# The reference: the other systems mostly differ from this in one part.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: log_linear
decoder: best_first
documents: 400
