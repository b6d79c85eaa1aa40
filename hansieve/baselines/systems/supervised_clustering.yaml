# Finley & Joachims 2005: a structural SVM for correlation clustering.
format: 1
features: [basic, conditions, rule_tests]
learner: supervised_clustering
decoder: correlation
documents: 400
