"""Measures how often each rule's links, and whole entities, are right, on documents that no part has seen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import isotonic_regression, minimize
from scipy.special import expit, logit

from hansieve.archive import Archive, Array
from hansieve.document import Chains
from hansieve.models.calibration import ENTITY, Calibration
from hansieve.results.trees import Tree, joint_confidence, trees_of
from hansieve.sieves.linkage import Linkage
from hansieve.training.counts import entity_numbers

_POINT_CASES = 400  # for each point of a curve
_SURE = 0.002  # a score is never taken to be nearer to 0 or 1 than this
_MOST_POINTS = 16


def fit_calibration(resolved: Sequence[tuple[Linkage, Chains]]) -> Archive:
    cases: defaultdict[str, list[tuple[float, bool]]] = defaultdict(list)
    for tree, entities in _trees(resolved, Calibration({"curves": {}})):
        for row, tie in tree.items():
            if tie:
                cases[tie.edge.rule].append(
                    (tie.edge.score or 0, entities[row] == entities[tie.antecedent] > 0)
                )
    curves = {rule: curve(found) for rule, found in sorted(cases.items())}
    wholes = [
        (joint_confidence(tree), all(entities[row] == entities[min(tree)] > 0 for row in tree))
        for tree, entities in _trees(resolved, Calibration({"curves": curves}))
    ]
    return Archive({"curves": curves | ({ENTITY: curve(wholes)} if wholes else {})}, {})


def _trees(
    resolved: Sequence[tuple[Linkage, Chains]], calibration: Calibration
) -> Iterator[tuple[Tree, list[int]]]:
    for state, chains in resolved:
        entities = entity_numbers(state.mentions, chains)
        for tree in trees_of(state, calibration):
            yield tree, entities


def curve(cases: Sequence[tuple[float, float]], point_cases: int = _POINT_CASES) -> list[list[float]]:
    """Mean scores and smoothed rates of equal bins, made to rise. A rule without scores gets one point."""
    table = np.array(sorted(cases, key=lambda case: case[0]))
    points = int(np.clip(len(table) // point_cases, 1, _MOST_POINTS)) if np.ptp(table[:, 0]) else 1
    bins = np.array_split(table, points)
    rates = isotonic_regression([(each[:, 1].sum() + 1) / (len(each) + 2) for each in bins]).x
    return [[round(float(each[:, 0].mean()), 5) for each in bins], [round(float(rate), 4) for rate in rates]]


def smooth_curve(cases: Sequence[tuple[float, float]]) -> list[list[float]]:
    """A line through the logits (Platt scaling), where few cases would leave the bins too coarse."""
    scores, truth = np.array(cases, dtype=float).T
    inputs = logit(scores.clip(_SURE, 1 - _SURE))

    def loss(line: Array) -> float:
        fitted = line[0] * inputs + line[1]
        # With no cases, the scores would stay as they are.
        return float((np.logaddexp(0, fitted) - truth * fitted).sum() + (line[0] - 1) ** 2 + line[1] ** 2)

    slope, offset = minimize(loss, [1, 0]).x
    points = np.linspace(logit(_SURE), -logit(_SURE), 25)
    return [expit(points).round(5).tolist(), expit(slope * points + offset).round(4).tolist()]
