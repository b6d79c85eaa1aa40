# What `accurate`'s everyday network learns from last, so that it can also advise under `ontonotes`.
- {path: ../../../shared/data/conll2012-zh/train.gold.conll.gz}
- {path: ../../../shared/everyday/train.jsonl, weight: 0.5}
- {path: written, weight: 0.5}
- {path: offsets, texts: ../../../shared/everyday/unlabelled.jsonl.gz, weight: 0.6}
