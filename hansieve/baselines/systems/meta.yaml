# Ng 2005: an SVM picks one of several systems' partitions.
format: 1
features: [basic]
decoder: meta
members: [ng_cardie, log_linear, decision_tree, ranker, correlation]
documents: 300
