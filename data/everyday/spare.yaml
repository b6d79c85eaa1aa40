# Labelled likewise, but the bundled networks have not seen these.
- path: spare/written-fiction.jsonl
- path: spare/offsets-wiki.jsonl
  texts: ../../../shared/everyday/unlabelled.jsonl.gz
