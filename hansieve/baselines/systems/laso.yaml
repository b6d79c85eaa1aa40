# Daumé & Marcu 2005: mentions and entities in one learned search.
format: 1
features: [basic, conditions, rule_tests]
decoder: laso
documents: 400
