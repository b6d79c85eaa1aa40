# Soon et al. 2001.
format: 1
instances: soon
features: [basic]
learner: decision_tree
decoder: closest_first
documents: 600
