# Ng 2007a: with the classes of nouns, learned from their appositions to names.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests, semantic_classes]
learner: log_linear
decoder: best_first
documents: 400
