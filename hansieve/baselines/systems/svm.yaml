# A linear SVM on all pairs.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: svm
decoder: best_first
documents: 400
