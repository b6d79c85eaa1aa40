"""Stoyanov & Cardie 2006: rules learned as in RIPPER, where only some mentions have a known entity.

A rule is judged by the clusters that it makes of *all* mentions, since unlabelled ones join labelled ones.
"""

import numpy as np

from hansieve.archive import Array
from hansieve.baselines.decoders.links import components
from hansieve.baselines.parts import Evidence, Lessons
from hansieve.baselines.stored import Parameters

_MOST_RULES = 40
_LONGEST_RULE = 8
_PATIENCE = 6  # rules that may fail in a row


def _meeting(flags: Array, rule: Array) -> Array:
    """A rule has 1 for a flag that must hold, -1 for one that must not, and 0 for the others."""
    tested = np.flatnonzero(rule)
    return np.asarray((flags[:, tested] == (rule[tested] > 0)).all(axis=1))


def grown(flags: Array, labels: Array) -> list[Array]:
    """A rule after each condition that is added to it, by FOIL's gain, until it covers no negative."""
    rule, stages = np.zeros(flags.shape[1], np.int8), list[Array]()
    while len(stages) < _LONGEST_RULE and labels.any() and not labels.all():
        having, right = flags.sum(axis=0), flags[labels].sum(axis=0)
        covered, positive = np.array([having, len(labels) - having]), np.array([right, labels.sum() - right])
        gains = positive * (np.log(positive.clip(1) / covered.clip(1)) - np.log(labels.mean()))
        side, flag = np.unravel_index(gains.argmax(), gains.shape)
        if gains[side, flag] <= 0:
            break
        rule[flag] = -1 if side else 1
        stages.append(rule.copy())
        kept = flags[:, flag] != bool(side)
        flags, labels = flags[kept], labels[kept]
    return stages


def _bcubed(truth: Array, clusters: Array) -> float:
    _, cells, shared = np.unique(
        truth * (clusters.max() + 1) + clusters, return_inverse=True, return_counts=True
    )
    recall, precision = (np.mean(shared[cells] / np.bincount(each)[each]) for each in (truth, clusters))
    return float(2 * recall * precision / (recall + precision))


def fit(lessons: Lessons) -> Parameters:
    cases = [each.case for each in lessons.corpus]
    # The corpus becomes one graph, in which each document's rows follow those of the one before.
    offsets = np.cumsum([0, *(case.size for case in cases[:-1])])
    placed = list(zip(lessons.corpus, offsets, strict=True))
    anaphors = np.concatenate([each.case.anaphors + offset for each, offset in placed])
    antecedents = np.concatenate([each.case.antecedents + offset for each, offset in placed])
    truth = np.concatenate([each.partition + offset for each, offset in placed])
    flags = np.vstack([lessons.describer.design(case).flags for case in cases])
    is_shown = lessons.chance().random(len(truth)) < lessons.system.labelled
    known = np.flatnonzero(is_shown[anaphors] & is_shown[antecedents])
    labels, known_flags = truth[anaphors[known]] == truth[antecedents[known]], flags[known]

    def outcome(linked: Array) -> tuple[float, Array]:
        clusters = components(len(truth), anaphors[linked], antecedents[linked])
        return _bcubed(truth[is_shown], clusters[is_shown]) if len(known) else 0, clusters

    linked, given_up = np.zeros(len(flags), bool), np.zeros(len(known), bool)
    best, clusters = outcome(linked)
    rules, precisions, failures = list[Array](), list[float](), 0
    while len(rules) < _MOST_RULES and failures < _PATIENCE:
        is_open = (clusters[anaphors[known]] != clusters[antecedents[known]]) & ~given_up
        if not (stages := grown(known_flags[is_open], labels[is_open])):
            break
        # Pruning: of the rule's stages, keep the one whose transitive closure is best.
        outcomes = [outcome(linked | _meeting(flags, stage)) for stage in stages]
        choice = int(np.argmax([quality for quality, _ in outcomes]))
        if outcomes[choice][0] > best:
            (best, clusters), failures = outcomes[choice], 0
            linked |= _meeting(flags, stages[choice])
            met = _meeting(known_flags, stages[choice])
            rules.append(stages[choice])
            precisions.append((labels[met].sum() + 1) / (met.sum() + 2))
        else:
            failures += 1
            given_up |= _meeting(known_flags, stages[-1])
    return {"rules": np.array(rules), "precisions": np.array(precisions)}


def score(learned: Parameters, evidence: Evidence) -> Array:
    """The precision of the best rule that a pair meets."""
    flags, scores = evidence.design.flags, np.zeros(len(evidence.case))
    for rule, precision in zip(learned["rules"], learned["precisions"], strict=True):
        scores = np.maximum(scores, precision * _meeting(flags, rule))
    return scores
