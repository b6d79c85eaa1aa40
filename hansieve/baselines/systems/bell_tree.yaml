# Luo et al. 2004: a beam search among partitions.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: log_linear
decoder: bell_tree
documents: 400
