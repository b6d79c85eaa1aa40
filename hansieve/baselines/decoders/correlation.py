"""McCallum & Wellner 2004: the partition that disagrees least with the pairs' log odds."""

import numpy as np

from hansieve.archive import Array
from hansieve.baselines.decoders.links import components, links_within, log_odds
from hansieve.baselines.decoders.merges import merges
from hansieve.baselines.parts import Evidence, Links
from hansieve.baselines.stored import Parameters

_WORTH_MOVING = 1e-6


def correlation_clusters(size: int, ones: Array, others: Array, weights: Array) -> Array:
    """Approximately the most weight inside clusters: greedy merges, then moves of single mentions."""
    # No cluster gains by spanning two parts that no positive edge joins.
    parts = components(size, ones[weights > 0], others[weights > 0])
    inside = parts[ones] == parts[others]
    ones, others, weights = ones[inside], others[inside], weights[inside]
    clusters = np.arange(size)
    for kept, moved, _ in merges(size, ones, others, weights, lambda sums: sums, 0):
        clusters[clusters == moved] = kept
    rows, neighbours, pulls = np.append(ones, others), np.append(others, ones), np.append(weights, weights)
    while len(rows):
        staying = np.bincount(rows, pulls * (clusters[rows] == clusters[neighbours]), size)
        width = clusters.max() + 1
        options, inverse = np.unique(rows * width + clusters[neighbours], return_inverse=True)
        gains = np.bincount(inverse, pulls) - staying[options // width]
        if max(gains.max(), -staying.min()) < _WORTH_MOVING:
            break
        if gains.max() >= -staying.min():
            row, cluster = divmod(options[gains.argmax()], width)
            clusters[row] = cluster
        else:
            clusters[staying.argmin()] = width
    return clusters


def decode(_: Parameters, evidence: Evidence, threshold: float) -> Links:
    case, weights = evidence.case, log_odds(evidence.scores) - log_odds(threshold)
    clusters = correlation_clusters(case.size, case.anaphors, case.antecedents, weights)
    return links_within(case, clusters, evidence.scores)
