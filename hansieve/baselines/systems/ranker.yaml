# Denis & Baldridge 2007: all candidates compete at once.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: ranker
decoder: best_first
documents: 400
