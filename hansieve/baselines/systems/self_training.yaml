# Ng & Cardie 2003: a classifier labels its own training data.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: self_training
decoder: best_first
documents: 400
labelled: 0.05
