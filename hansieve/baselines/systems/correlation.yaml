# McCallum & Wellner 2004: correlation clustering.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: log_linear
decoder: correlation
threshold: 0.3
documents: 400
