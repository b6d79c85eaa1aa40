# Chen & Ng's mention-pair model, with the conditions of the rules as features, under the vetoes.
format: 1
instances: soon
features: [conditions, lexical]
learner: svm
decoder: closest_first
vetoes: true
