# Yang et al. 2003: candidates meet in a tournament.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: twin_candidate
decoder: best_first
documents: 400
