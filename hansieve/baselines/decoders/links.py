"""Between partitions and links."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import logit

from hansieve.archive import Array
from hansieve.baselines.cases import Case, best_of_each
from hansieve.baselines.parts import Links
from hansieve.models.calibration import UNMEASURED

_CERTAIN = 1e-6


def log_odds(probabilities: Array | float) -> Array:
    return np.asarray(logit(np.clip(probabilities, _CERTAIN, 1 - _CERTAIN)))


def components(size: int, ones: Array, others: Array) -> Array:
    graph = coo_array((np.ones(len(ones), bool), (ones, others)), shape=(size, size))
    return np.asarray(connected_components(graph, directed=False)[1], np.int64)


def links_at(case: Case, pairs: Array, scores: Array) -> Links:
    return Links(case.anaphors[pairs], case.antecedents[pairs], scores[pairs])


def links_within(case: Case, clusters: Array, scores: Array | None = None) -> Links:
    """Tie each mention to the best of its antecedents in its cluster, or else to the one before it."""
    order = np.argsort(clusters, kind="stable")
    follows = clusters[order[1:]] == clusters[order[:-1]]
    antecedents, confidences = np.full(case.size, -1), np.full(case.size, UNMEASURED)
    antecedents[order[1:][follows]] = order[:-1][follows]
    if scores is not None:
        inside = np.flatnonzero(clusters[case.anaphors] == clusters[case.antecedents])
        best = inside[best_of_each(case.anaphors[inside], scores[inside])]
        antecedents[case.anaphors[best]] = case.antecedents[best]
        confidences[case.anaphors[best]] = scores[best]
    anaphors = np.flatnonzero(antecedents >= 0)
    return Links(anaphors, antecedents[anaphors], confidences[anaphors])
