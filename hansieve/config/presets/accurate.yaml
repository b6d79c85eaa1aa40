# `fast`, with a network that reads a pretrained encoder, and rankers trained on that network's scores.
format: 1
extends: fast
model: accurate
encoder: google-bert/bert-base-chinese
thresholds:
  t_mention: 0.04  # beside the encoder, more candidates cost almost no time
  t_apart: 0.4
  t_actor: 0.05

conditions:
  acts_next:      {relation: acts_next}
  possible_actor: {score: network_link, above: t_actor}

sieves:
  quoted_speech:
    rules:
      actor:  # whoever acts right after a speech has mostly made it
        sees: all
        anaphor: [is_quotation]
        pair: [acts_next, possible_actor]
