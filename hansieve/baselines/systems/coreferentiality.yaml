# Yang et al. 2004: with features of the candidate's own antecedent.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests, coreferentiality]
learner: log_linear
decoder: best_first
documents: 400
