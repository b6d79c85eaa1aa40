# Yang et al. 2006: an SVM with a tree kernel resolves the pronouns.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: tree_kernel
decoder: best_first
documents: 400
