# A decision tree on all pairs.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: decision_tree
decoder: best_first
documents: 400
