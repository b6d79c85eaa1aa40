# Yang et al. 2004: a mention joins an entity, not another mention.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: log_linear
decoder: entity_mention
documents: 400
