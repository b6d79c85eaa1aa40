# Chen & Ng's mention-pair model, with whole rules as features.
format: 1
instances: soon
features: [rules, lexical]
learner: svm
decoder: closest_first
vetoes: false
