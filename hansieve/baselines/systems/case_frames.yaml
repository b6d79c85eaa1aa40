# Bean & Riloff 2004: with the roles that go together, counted in a corpus.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests, case_frames]
learner: log_linear
decoder: best_first
documents: 400
