"""Finley & Joachims 2005: a structural SVM learns the similarity for correlation clustering."""

import numpy as np

from hansieve.baselines.classifiers import linear
from hansieve.baselines.decoders.correlation import correlation_clusters
from hansieve.baselines.parts import Lessons
from hansieve.baselines.stored import Parameters

_EPOCHS = 3
_RATE = 0.3
_REGULARISATION = 1e-3


def fit(lessons: Lessons) -> Parameters:
    """Subgradient steps, each against the partition that most violates the margin; the loss is pairwise."""
    weights = np.zeros(len(lessons.describer.names) + 1, np.float32)  # the last is the bias
    squares, total, chance = np.full(len(weights), 1e-6), np.zeros(len(weights)), lessons.chance()
    visits = np.concatenate([chance.permutation(len(lessons.corpus)) for _ in range(_EPOCHS)])
    for step, number in enumerate(visits, 1):
        case, truth = lessons.corpus[number].case, lessons.corpus[number].coreferent
        flags = lessons.describer.design(case).flags
        tempting = flags @ weights[:-1] + weights[-1] + np.where(truth, -1, 1)
        clusters = correlation_clusters(case.size, case.anaphors, case.antecedents, tempting)
        errors = (clusters[case.anaphors] == clusters[case.antecedents]).astype(np.float32) - truth
        wrong = np.flatnonzero(errors)
        gradient = (
            np.append(errors[wrong] @ flags[wrong], errors.sum()) / case.size + _REGULARISATION * weights
        )
        squares += gradient**2
        weights -= _RATE * gradient / np.sqrt(squares)
        total += step * weights  # later steps count for more in the average
    average = total / (len(visits) * (len(visits) + 1) / 2)
    return linear(average[:-1], average[-1])
