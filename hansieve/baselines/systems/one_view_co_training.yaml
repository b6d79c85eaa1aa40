# Ng & Cardie 2003: naive Bayes and a decision tree teach each other, on the same features.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: one_view_co_training
decoder: best_first
documents: 400
labelled: 0.05
