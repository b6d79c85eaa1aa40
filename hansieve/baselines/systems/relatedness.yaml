# With relatedness from patterns and from predicates, counted in a corpus.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests, relatedness]
learner: log_linear
decoder: best_first
documents: 400
