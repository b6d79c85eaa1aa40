"""Fits the light name tagger: gold names over the tags that it will meet, by AdaGrad."""

from collections.abc import Sequence

import numpy as np

from hansieve.annotate.bio import OUTSIDE, name_tags
from hansieve.archive import Archive
from hansieve.lexicon.folding import fold_prose
from hansieve.models.names import BUCKETS, features
from hansieve.training.corpus import Example
from hansieve.training.progress import progress

_EPOCHS, _BATCH, _RATE, _DROPOUT = 3, 512, 0.25, 0.15
_UNIT = 16  # what a weight of 1 is as a byte
_RARE_TYPES = {"LANGUAGE", "LAW", "PRODUCT", "ORDINAL"}  # no rule reads them, and each costs two columns


def fit_name_tagger(examples: Sequence[Example], seed: int) -> Archive | None:
    """None if the corpus has no names."""
    columns, tags = [], []
    for example in examples:
        document, names = example.document, example.gold.names
        if names and document.words and document.tags:
            folded = fold_prose(document.text)
            columns.append(features([folded[start:end] for start, end in document.words], document.tags))
            tags += name_tags([name for name in names if name.type not in _RARE_TYPES], len(document.words))
    if not columns:
        return None
    buckets = np.concatenate(columns, axis=1).T
    labels = [OUTSIDE, *sorted(set(tags) - {OUTSIDE})]
    truth = np.array([labels.index(tag) for tag in tags])
    weights = np.zeros((BUCKETS, len(labels)), dtype=np.float32)
    squares = np.full(BUCKETS, 0.1, dtype=np.float32)
    chance = np.random.default_rng(seed)
    order = np.concatenate([chance.permutation(len(truth)) for _ in range(_EPOCHS)])
    for batch in progress(np.array_split(order, len(order) // _BATCH + 1), "names"):
        active = buckets[batch]
        # Hiding features now and then makes the context learn to recognise names that are new.
        shown = chance.random(active.shape) > _DROPOUT
        scores = (weights[active] * shown[:, :, None]).sum(axis=1)
        errors = np.exp(scores - scores.max(axis=1, keepdims=True))
        errors /= errors.sum(axis=1, keepdims=True)
        errors[np.arange(len(batch)), truth[batch]] -= 1
        sizes = np.square(errors).sum(axis=1)
        words, templates = np.nonzero(shown & (sizes > 1e-4)[:, None])
        touched = active[words, templates]
        np.add.at(squares, touched, sizes[words])
        np.subtract.at(weights, touched, _RATE * errors[words] / np.sqrt(squares[touched])[:, None])
    return Archive({"labels": labels}, {"weights": np.rint(weights * _UNIT).clip(-127, 127).astype(np.int8)})
