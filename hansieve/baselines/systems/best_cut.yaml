# Nicolae & Nicolae 2006: graph cuts.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: log_linear
decoder: best_cut
threshold: 0.4
documents: 400
