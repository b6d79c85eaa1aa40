"""Fits the genre guesser: logistic regression, by stochastic gradient descent."""

from collections.abc import Sequence

import numpy as np

from hansieve.archive import Archive
from hansieve.lexicon.folding import fold_prose
from hansieve.models.genres import BUCKETS, features, probabilities
from hansieve.training.corpus import Example

_EPOCHS, _RATE = 12, 4.0


def fit_genre_guesser(examples: Sequence[Example], seed: int) -> Archive:
    genres = sorted({example.document.genre for example in examples})
    cases = [
        (features(fold_prose(each.document.text)), genres.index(each.document.genre)) for each in examples
    ]
    weights = np.zeros((BUCKETS, len(genres)), dtype=np.float32)
    chance = np.random.default_rng(seed)
    for epoch in range(_EPOCHS):
        for number in chance.permutation(len(cases)):
            buckets, genre = cases[number]
            errors = probabilities(weights, buckets)
            errors[genre] -= 1
            weights[buckets] -= _RATE * (1 - epoch / _EPOCHS) * errors / np.sqrt(len(buckets) + 100)
    return Archive({"genres": genres}, {"weights": weights.astype(np.float16)})
