"""Ng 2005: an SVM ranks the partitions that several systems make of one document."""

from collections.abc import Iterable, Sequence
from itertools import permutations

import numpy as np

from hansieve.archive import Array
from hansieve.baselines.parts import Evidence
from hansieve.baselines.stored import Parameters
from hansieve.sieves.linkage import Linkage


def described(evidence: Evidence, states: Sequence[Linkage]) -> Array:
    """A row for each partition: the mean of each flag inside its entities, their shape, and its maker."""
    case, flags = evidence.case, evidence.design.flags
    partitions = np.array([state.entities.of for state in states])
    inside = partitions[:, case.anaphors] == partitions[:, case.antecedents]
    rows = []
    for partition, its_pairs, maker in zip(partitions, inside, np.eye(len(states)), strict=True):
        sizes, pairs = np.bincount(partition), max(1, its_pairs.sum())
        agreement = (inside & its_pairs).sum(axis=1) / (inside | its_pairs).sum(axis=1).clip(1)
        shape = np.array([(sizes == 1).sum(), (sizes > 1).sum(), sizes.max()]) / case.size
        rows.append(np.concatenate([flags[its_pairs].sum(axis=0) / pairs, shape, [agreement.mean()], maker]))
    return np.array(rows)


def fit(documents: Iterable[tuple[Array, Sequence[float]]]) -> Parameters:
    """From each document's described partitions and their true scores."""
    from sklearn.svm import LinearSVC

    differences, leads, width = [], [], 0
    for rows, scores in documents:
        width = rows.shape[1]
        for one, other in permutations(range(len(rows)), 2):
            if scores[one] != scores[other]:
                differences.append(rows[one] - rows[other])
                leads.append(scores[one] - scores[other])
    if not differences:
        return {"weights": np.zeros(width)}
    ranker = LinearSVC(fit_intercept=False, dual=False)
    return {"weights": ranker.fit(differences, np.sign(leads), sample_weight=np.abs(leads)).coef_[0]}


def choose(ranker: Parameters, evidence: Evidence, states: Sequence[Linkage]) -> Linkage:
    return states[int((described(evidence, states) @ ranker["weights"]).argmax())]
