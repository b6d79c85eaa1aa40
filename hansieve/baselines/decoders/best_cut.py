"""Nicolae & Nicolae 2006: cut the graph of mentions until an SVM says to stop; then attach pronouns."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

import numpy as np

from hansieve.archive import Array
from hansieve.baselines.cases import Case, best_of_each
from hansieve.baselines.classifiers import Design, probabilities, svm
from hansieve.baselines.decoders.links import components, links_within
from hansieve.baselines.parts import Evidence, Lessons, Links
from hansieve.baselines.stored import Parameters

_TRAINING_DOCUMENTS = 300
_TRAINING_THRESHOLD = 0.2
_LIMITS = np.arange(0.1, 1, 0.1)  # each measure of a cut becomes a flag for each


def phase_cuts(weights: Array) -> Iterator[Array]:
    """One side of the cut of each phase of Stoer & Wagner's algorithm. The lightest is a minimum cut."""
    weights, groups = weights.copy(), np.arange(len(weights))
    alive = np.ones(len(weights), bool)
    for remaining in range(len(weights), 1, -1):
        pull, before, last = np.where(alive, 0.0, -np.inf), 0, 0
        for _ in range(remaining):
            before, last = last, int(pull.argmax())
            pull += weights[last]
            pull[last] = -np.inf
        yield groups == last
        weights[before] += weights[last]
        weights[:, before] += weights[:, last]
        groups[groups == last], alive[last] = before, False


def _well_placed(weights: Array, side: Array) -> float:
    """The share of mentions that are closer to their own side, by their mean edge and by their heaviest."""
    is_own = side[:, None] == side
    own, other = weights * is_own, weights * ~is_own
    means = [each.sum(axis=1) / (each > 0).sum(axis=1).clip(1) for each in (own, other)]
    return float(np.mean([means[0] > means[1], own.max(axis=1) > other.max(axis=1)]))


def best_cut(weights: Array) -> Array:
    """`weights` is symmetric, with 0 for a pair that has no score."""
    return max(
        phase_cuts(weights), key=lambda side: (_well_placed(weights, side), -weights[side][:, ~side].sum())
    )


def _described(weights: Array, side: Array) -> Array:
    crossing = weights[side][:, ~side]
    edges = crossing[crossing > 0] if crossing.any() else np.zeros(1)
    smaller = min(side.sum(), (~side).sum())
    measures = edges.max(), edges.mean(), edges.min(), (edges > 0.5).mean(), len(edges) / crossing.size
    return np.ravel(
        np.array([*measures, 1 / smaller, 2 / len(side), _well_placed(weights, side)])[:, None] > _LIMITS
    )


def _graphs(evidence: Evidence, threshold: float) -> Iterator[tuple[Array, Array]]:
    """The rows and the weights of each group of full noun phrases that good edges connect."""
    case, scores = evidence.case, evidence.scores
    good = (scores > threshold) & ~case.is_pronoun[case.anaphors] & ~case.is_pronoun[case.antecedents]
    parts = components(case.size, case.anaphors[good], case.antecedents[good])
    inside = np.flatnonzero(parts[case.anaphors] == parts[case.antecedents])
    for part in np.flatnonzero(np.bincount(parts) > 1):
        rows, pairs = np.flatnonzero(parts == part), inside[parts[case.anaphors[inside]] == part]
        weights = np.zeros((len(rows), len(rows)))
        ours, theirs = rows.searchsorted(case.anaphors[pairs]), rows.searchsorted(case.antecedents[pairs])
        weights[ours, theirs] = scores[pairs]
        yield rows, weights + weights.T


def fit(lessons: Lessons, evidence_of: Callable[[Case], Evidence]) -> Parameters:
    """Whether to cut: yes between two chains, and no through one."""
    cuts, labels = [], []
    for each in lessons.corpus[:_TRAINING_DOCUMENTS]:
        for rows, weights in _graphs(evidence_of(each.case), _TRAINING_THRESHOLD):
            truth = each.partition[rows]
            chains = [np.flatnonzero(truth == entity) for entity in np.unique(truth)]
            for chain in chains:
                if len(chain) > 1:
                    own = weights[np.ix_(chain, chain)]
                    cuts.append(_described(own, best_cut(own)))
                    labels.append(False)
            for one, other in combinations(chains, 2):
                if weights[np.ix_(one, other)].max() > _TRAINING_THRESHOLD:
                    both = np.append(one, other)
                    cuts.append(_described(weights[np.ix_(both, both)], np.arange(len(both)) < len(one)))
                    labels.append(True)
    width = len(_described(np.ones((2, 2)), np.array([True, False])))
    return svm(Design.of(np.array(cuts, bool).reshape(-1, width)), np.array(labels, bool))


def decode(stopper: Parameters, evidence: Evidence, threshold: float) -> Links:
    case, scores = evidence.case, evidence.scores

    def judged_cut(weights: Array) -> tuple[Array, float]:
        """The best cut, and the chance that it would part one entity."""
        side = best_cut(weights)
        return side, 1 - probabilities(stopper, Design.of(_described(weights, side)[None]))[0]

    clusters, pending = np.arange(case.size), list(_graphs(evidence, threshold))
    while pending:
        rows, weights = pending.pop()
        side, is_one = evidence.once(("cut", rows.tobytes()), partial(judged_cut, weights))
        if is_one > threshold:
            clusters[rows] = rows[0]
        else:
            pending += [(rows[half], weights[np.ix_(half, half)]) for half in (side, ~side) if half.sum() > 1]
    for pair in best_of_each(case.anaphors, scores):
        if case.is_pronoun[case.anaphors[pair]] and scores[pair] > threshold:
            clusters[case.anaphors[pair]] = clusters[case.antecedents[pair]]
    return links_within(case, clusters, scores)
