# Ng & Cardie 2002: only what seems anaphoric looks for an antecedent.
format: 1
instances: all_pairs
features: [basic, conditions, rule_tests]
learner: log_linear
decoder: best_first
anaphoricity_filter: 0.3
documents: 400
