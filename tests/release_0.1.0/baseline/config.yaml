# Written by `hansieve train`.
{format: 1, mentions: paper, instances: all_pairs, learner: string_match, decoder: closest_first,
  vetoes: false, threshold: 0.5, documents: 10, labelled: 0.1, model: .}
