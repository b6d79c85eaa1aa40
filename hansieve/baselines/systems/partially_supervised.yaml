# Stoyanov & Cardie 2006: rules from the entities of only some mentions.
format: 1
features: [basic, conditions, rule_tests]
learner: partially_supervised
decoder: transitive
documents: 400
labelled: 0.3
