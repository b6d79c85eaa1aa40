# Link equal strings, and nothing else.
format: 1
learner: string_match
decoder: closest_first
documents: 10
