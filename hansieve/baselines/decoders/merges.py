"""Greedy merging of clusters, for any score that depends on sums over the pairs between two of them."""

from collections.abc import Callable, Iterator

import numpy as np

from hansieve.archive import Array


def merges(
    size: int, ones: Array, others: Array, sums: Array, score: Callable[[Array], Array], floor: float
) -> Iterator[tuple[int, int, float]]:
    """A row of each of the two best clusters to merge, and their score, until that falls to `floor`."""
    ones, others, sums = ones.copy(), others.copy(), sums.copy()
    scores = score(sums).astype(np.float64)
    while len(scores) and scores[best := int(scores.argmax())] > floor:
        kept, moved = int(ones[best]), int(others[best])
        yield kept, moved, float(scores[best])
        scores[best], ones[best], others[best] = -np.inf, -1, -1
        staying, moving = (np.flatnonzero((ones == each) | (others == each)) for each in (kept, moved))
        edge_to = np.full(size, -1)
        edge_to[ones[staying] + others[staying] - kept] = staying
        neighbours = ones[moving] + others[moving] - moved
        ones[moving], others[moving] = kept, neighbours
        # Where both clusters had an edge to the same neighbour, one edge takes over the other's sums.
        is_double = edge_to[neighbours] >= 0
        doubles, heirs = moving[is_double], edge_to[neighbours[is_double]]
        sums[heirs] += sums[doubles]
        scores[heirs] = score(sums[heirs])
        scores[doubles], ones[doubles], others[doubles] = -np.inf, -1, -1
