# Chen & Ng's mention-pair model, with the conditions of the rules as features.
format: 1
instances: soon
features: [conditions, lexical]
learner: svm
decoder: closest_first
vetoes: false
