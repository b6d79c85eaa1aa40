# `fast`, with a network that reads a pretrained encoder, and rankers trained on that network's scores.
format: 1
extends: fast
model: accurate
encoder: google-bert/bert-base-chinese
thresholds:
  t_mention: 0.04  # beside the encoder, more candidates cost almost no time
  t_apart: 0.4
