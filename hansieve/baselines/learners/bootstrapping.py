"""Learning from a few labelled documents and many without chains (Müller et al. 2002; Ng & Cardie 2003)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import entr

from hansieve.archive import Array
from hansieve.baselines import classifiers
from hansieve.baselines.classifiers import (
    Classifier,
    Design,
    decision_tree,
    linear,
    log_linear,
    probabilities,
)
from hansieve.baselines.instances import INSTANCES
from hansieve.baselines.parts import Evidence, Lessons
from hansieve.baselines.stored import Parameters

_ROUNDS = 4
_POOL = 100_000  # unlabelled pairs
_VIEW_FLAGS = 20
_UNLABELLED_WEIGHT = 0.1  # in EM, of all unlabelled pairs against all labelled ones


def _split(lessons: Lessons) -> tuple[Array, Array, Array]:
    """The labelled instances, their labels, and a pool of pairs from the other documents."""
    shown = lessons.system.shown(len(lessons.corpus))
    design, labels = lessons.describer.instances(lessons.corpus[:shown], INSTANCES[lessons.system.instances])
    hidden = [each.case for each in lessons.corpus[shown:]] + list(lessons.unlabelled)
    share, chance = _POOL / max(1, sum(map(len, hidden))), lessons.chance()
    pool = [lessons.describer.design(case, chance.random(len(case)) < share).flags for case in hidden]
    return design.flags, labels, chance.permutation(np.vstack([design.flags[:0], *pool]))


def surest(scores: Array, positive_share: float) -> tuple[Array, Array]:
    """The surer half of each class, in the labelled proportion, with the labels that they get."""
    order = np.argsort(scores, kind="stable")
    positives, negatives = (int(len(scores) * share / 2) for share in (positive_share, 1 - positive_share))
    rows = np.concatenate([order[len(order) - positives :], order[:negatives]])
    return rows, np.arange(len(rows)) < positives


def self_train(lessons: Lessons) -> Parameters:
    """A classifier adds the pairs of which it is surest to its own training data."""
    flags, labels, pool = _split(lessons)
    share, model = labels.mean(), log_linear(Design.of(flags), labels)
    for batch in np.array_split(pool, _ROUNDS):
        rows, guesses = surest(probabilities(model, Design.of(batch)), share)
        flags, labels = np.vstack([flags, batch[rows]]), np.append(labels, guesses)
        model = log_linear(Design.of(flags), labels)
    return model


def two_views(flags: Array, labels: Array) -> list[list[int]]:
    """In turn, each view takes the free flag that tells it most, given those that it has."""
    views: list[list[int]] = [[], []]
    cells = [np.zeros(len(labels), np.int64)] * 2
    matrix = sparse.csr_array(flags).astype(np.float32)
    for turn in range(min(2 * _VIEW_FLAGS, flags.shape[1])):
        groups = 2 * cells[turn % 2] + labels
        height = 2 * (cells[turn % 2].max() + 1)
        members = sparse.csr_array(
            (np.ones(len(labels)), (groups, np.arange(len(labels)))), (height, len(labels))
        )
        having = (members @ matrix).toarray()
        counts = np.stack([having, members.sum(axis=1)[:, None] - having]).reshape(height, 2, -1)
        entropy = entr(counts).sum(axis=(0, 1)) - entr(counts.sum(axis=1)).sum(axis=0)
        entropy[views[0] + views[1]] = np.inf
        views[turn % 2].append(best := int(entropy.argmin()))
        cells[turn % 2] = np.unique(2 * cells[turn % 2] + flags[:, best], return_inverse=True)[1]
    return views


def _taught_by_each_other(
    learners: Sequence[Classifier], views: Sequence[list[int]], flags: Array, labels: Array, pool: Array
) -> list[Parameters]:
    """Two classifiers, each of which adds the pairs of which it is surest to the other's training data."""
    data = [(flags[:, view], labels) for view in views]

    def fitted() -> list[Parameters]:
        return [fit(Design.of(rows), answers) for fit, (rows, answers) in zip(learners, data, strict=True)]

    models = fitted()
    for batch in np.array_split(pool, _ROUNDS):
        for teacher, pupil in ((0, 1), (1, 0)):
            scores = probabilities(models[teacher], Design.of(batch[:, views[teacher]]))
            rows, guesses = surest(scores, labels.mean())
            known, answers = data[pupil]
            data[pupil] = np.vstack([known, batch[rows][:, views[pupil]]]), np.append(answers, guesses)
        models = fitted()
    return models


def co_train(lessons: Lessons) -> Parameters:
    """Two decision trees, on separate features."""
    flags, labels, pool = _split(lessons)
    views = two_views(flags, labels)
    trees = _taught_by_each_other([decision_tree] * 2, views, flags, labels, pool)
    return {str(side): {"view": np.array(views[side]), "tree": trees[side]} for side in (0, 1)}


def score_views(sides: Parameters, evidence: Evidence) -> Array:
    flags = evidence.design.flags
    votes = [probabilities(side["tree"], Design.of(flags[:, side["view"]])) for side in sides.values()]
    return np.asarray(np.mean(votes, axis=0))


def co_train_one_view(lessons: Lessons) -> Parameters:
    """Naive Bayes and a decision tree, both on all the features."""
    flags, labels, pool = _split(lessons)
    views = [list(range(flags.shape[1]))] * 2
    bayes, tree = _taught_by_each_other([_naive_bayes, decision_tree], views, flags, labels, pool)
    return {"bayes": bayes, "tree": tree}


def score_both(models: Parameters, evidence: Evidence) -> Array:
    design = evidence.design
    return np.asarray(np.mean([probabilities(model, design) for model in models.values()], axis=0))


def _naive_bayes(design: Design, labels: Array) -> Parameters:
    from sklearn.naive_bayes import BernoulliNB

    if classifiers.has_one_class(labels):
        return classifiers.constant(design, labels)
    matrix = sparse.csr_array(design.flags).astype(np.float32)
    return _rescaled(BernoulliNB(binarize=None).fit(matrix, labels), matrix, labels)


def maximise_expectation(lessons: Lessons) -> Parameters:
    """Naive Bayes, refitted on its own soft labels of the pool."""
    from sklearn.naive_bayes import BernoulliNB

    flags, labels, pool = _split(lessons)
    if classifiers.has_one_class(labels):
        return classifiers.constant(Design.of(flags), labels)
    known, unknown = (sparse.csr_array(each).astype(np.float32) for each in (flags, pool))
    bayes = BernoulliNB(binarize=None).fit(known, labels)
    # Each pair of the pool comes once with each label, weighted by that label's probability.
    everything = sparse.vstack([known, unknown, unknown], format="csr")
    classes = np.concatenate([labels, np.repeat([False, True], len(pool))])
    for _ in range(_ROUNDS if len(pool) else 0):
        expected = bayes.predict_proba(unknown).T.ravel() * _UNLABELLED_WEIGHT * len(labels) / len(pool)
        bayes.fit(everything, classes, sample_weight=np.append(np.ones(len(labels)), expected))
    return _rescaled(bayes, known, labels)


def _rescaled(bayes: Any, known: Any, labels: Array) -> Parameters:
    """Naive Bayes is far too sure of itself for a threshold to be set, so its log odds are scaled to fit."""
    from sklearn.linear_model import LogisticRegression

    odds = bayes.feature_log_prob_ - np.log1p(-np.exp(bayes.feature_log_prob_))
    weights = odds[1] - odds[0]
    scale = LogisticRegression().fit((known @ weights)[:, None], labels)
    return linear(weights * scale.coef_[0, 0], scale.intercept_[0])
