# What the bundled everyday networks learn from. Paths start from this file.
- path: ../../../shared/everyday/train.jsonl
- path: written
- path: offsets
  texts: ../../../shared/everyday/unlabelled.jsonl.gz
