# The precise written sieves, then learned ones.
format: 1
extends: sieves
model: fast
guess_genre: true

thresholds:
  t_mention: 0.04  # prune a candidate that is less likely than this to be a mention
  t_sure: 0.97     # a written rule links only where the network is this sure too
  t_link: 0.7      # the first ranker makes the easy links
  t_entity: 0.33   # and the second decides the rest

conditions:
  unproposed:      {score: network_mention, below: 0.001}
  unrepeated:      {attr: text_count, below: 2}
  no_mention:      {score: mention, below: t_mention}
  overlapping:     {relation: overlapping}
  network_is_sure: {score: network_link, above: t_sure}
  likely_link:     {score: link, above: t_link}
  likely_entity:   {score: entity_link, above: t_entity}

extract: [phrases, determiners, lone_words, names, network]

prune:
  numeric: null
  quantity: null
  interrogative: null
  ends_in_de: null
  nationality: null
  filler: null
  generic: null
  inner: null
  titled_name: null
  learned: null
  stray: {mention: [unproposed, unrepeated]}
  pruner: {mention: [no_mention]}

vetoes:
  unlikely_heads: null
  unlikely_strings: null
  other_name: null
  overlapping: {pair: [overlapping]}

sieves:
  chinese_head: {require: [network_is_sure]}
  discourse: {require: [network_is_sure]}
  exact_string: {require: [network_is_sure], order: nearest}
  precise_constructs:
    require: [network_is_sure]
    rules: {apposition: null}

  rank_names:
    order: {best: link}
    rules:
      best_link: {anaphor: [name], pair: [likely_link]}
  rank_nominals:
    order: {best: link}
    rules:
      best_link: {anaphor: [nominal], pair: [likely_link]}
  rank_pronouns:
    order: {best: link}
    rules:
      best_link: {anaphor: [pronoun], pair: [likely_link]}
  merge_entities:
    order: {best: entity_link}
    rules:
      best_entity: {pair: [likely_entity]}

# The rankers see which rules of these sieves fire, whether or not they are in the pipeline.
evidence: [discourse, precise_constructs, strict_head_a, proper_head]

pipeline:
  - chinese_head
  - discourse
  - exact_string
  - precise_constructs
  - rank_names
  - rank_nominals
  - rank_pronouns
  - merge_entities
