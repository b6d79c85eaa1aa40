"""What the user knows and the models do not: as it is stated, as a lexicon, and as found in a document."""
