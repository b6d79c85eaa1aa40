"""Culotta et al. 2007: a first-order model judges sets, and the best two merge until none should."""

from collections.abc import Callable
from itertools import takewhile

import numpy as np
from scipy import sparse
from scipy.special import expit

from hansieve.archive import Array
from hansieve.baselines.cases import Case, Labelled
from hansieve.baselines.classifiers import CLASSIFIERS, Design, logits
from hansieve.baselines.decoders.links import components, links_within, log_odds
from hansieve.baselines.decoders.merges import merges
from hansieve.baselines.parts import Evidence, Lessons, Links
from hansieve.baselines.stored import Parameters

_SIZES = np.array([1, 3, 8])  # of the set of pairs between two clusters
_JOINING = (0.0, 0.5, 0.85)  # in each sample of subsets, the chance that a mention joins an earlier one
_NEGATIVES_KEPT = 0.2


def _with_counts(flags: Array) -> Array:
    """Rows that add up; the last column counts the pairs."""
    return np.hstack([flags, np.ones((len(flags), 1), np.float32)])


def quantified(sums: Array) -> Design:
    """Whether each flag holds for some, for most and for all of the pairs between two clusters."""
    having, pairs = sums[:, :-1], sums[:, -1:]
    return Design.of(np.hstack([having > 0, 2 * having > pairs, having == pairs, pairs > _SIZES]))


def _subsets(labelled: Labelled, joining: float, chance: np.random.Generator) -> Array:
    """The true clusters, cut at random."""
    subsets, truth = np.arange(labelled.case.size), labelled.partition
    for row in np.flatnonzero((truth < subsets) & (chance.random(len(truth)) < joining)):
        subsets[row] = subsets[chance.choice(np.flatnonzero(truth[:row] == truth[row]))]
    return subsets


def fit(lessons: Lessons, _: Callable[[Case], Evidence]) -> Parameters:
    """Two subsets of one true cluster are a positive instance, and subsets of two are a negative one."""
    designs, labels, chance = [], [], lessons.chance()
    for each in lessons.corpus:
        case, rows = each.case, _with_counts(lessons.describer.design(each.case).flags)
        for joining in _JOINING:
            subsets = _subsets(each, joining, chance)
            low, high = np.sort([subsets[case.anaphors], subsets[case.antecedents]], axis=0)
            keys, firsts, groups = np.unique(low * case.size + high, return_index=True, return_inverse=True)
            is_one = each.coreferent[firsts]
            kept = (low != high)[firsts] & (is_one | (chance.random(len(keys)) < _NEGATIVES_KEPT))
            members = sparse.csr_array((np.ones(len(case), np.float32), (groups, np.arange(len(case)))))
            designs.append(quantified(members[np.flatnonzero(kept)] @ rows))
            labels.append(is_one[kept])
    return CLASSIFIERS[str(lessons.system.learner)](Design.stacked(designs), np.concatenate(labels))


def decode(model: Parameters, evidence: Evidence, threshold: float) -> Links:
    case, floor = evidence.case, float(log_odds(threshold))

    def score(sums: Array) -> Array:
        return logits(model, quantified(sums))

    def history(lowest: float) -> tuple[list[tuple[int, int, float]], Array]:
        rows = _with_counts(evidence.design.flags)
        found = merges(case.size, case.anaphors, case.antecedents, rows, score, lowest)
        return list(found), expit(score(rows))

    # The order of the merges does not depend on the threshold, so a search for one can reuse it.
    lowest = min(floor, 0)
    merged, scores = evidence.once(("merges", lowest), lambda: history(lowest))
    made = np.array([merge[:2] for merge in takewhile(lambda merge: merge[2] > floor, merged)], np.int64)
    return links_within(case, components(case.size, *made.reshape(-1, 2).T), scores)
