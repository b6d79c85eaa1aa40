"""Runs the pruner, which judges each candidate among those that are still standing."""

import numpy as np

from hansieve.mention.table import Mentions
from hansieve.models.scorer import Scorer, blocks, sigmoid


def with_pruner_scores(mentions: Mentions, pruner: Scorer) -> Mentions:
    inputs = pruner.space.encode(mentions.__getitem__)
    logits = [
        pruner.logits({name: rows[block] for name, rows in inputs.items()}) for block in blocks(len(mentions))
    ]
    scores = sigmoid(np.concatenate(logits)).T.tolist()
    return mentions.with_column("pruner_scores", list(zip(*scores, strict=True)))
