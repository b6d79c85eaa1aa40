# Ng & Cardie 2002: more features, surer antecedents, and the best link.
format: 1
instances: ng_cardie
features: [basic, conditions, rule_tests]
learner: decision_tree
decoder: best_first
documents: 600
