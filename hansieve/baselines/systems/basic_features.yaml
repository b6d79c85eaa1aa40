# The basic features alone, without the sieves' conditions and rules.
format: 1
instances: all_pairs
features: [basic]
learner: log_linear
decoder: best_first
documents: 400
