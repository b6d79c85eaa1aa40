# Ng & Cardie 2003: naive Bayes with expectation maximisation.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: em
decoder: best_first
documents: 400
labelled: 0.05
