# Only the documents whose chains the semi-supervised systems see.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: log_linear
decoder: best_first
documents: 20
