"""Learners in which an anaphor's candidates compete: two at a time, or all at once."""

import numpy as np
from scipy.optimize import minimize

from hansieve.archive import Array
from hansieve.baselines.cases import Case, Labelled, best_of_each
from hansieve.baselines.classifiers import Design, linear, log_linear, logits, probabilities
from hansieve.baselines.instances import INSTANCES, closest
from hansieve.baselines.parts import Evidence, Lessons
from hansieve.baselines.stored import Parameters
from hansieve.models.search import places_in_runs

_CONTENDER = 0.3  # the single-candidate probability that admits a candidate to the tournament
_MOST_CONTENDERS = 10
_PRONOUN_REACH = 2  # sentences


def _contenders(case: Case, single: Array) -> Array:
    agrees = ~np.any([case.clash(case.codes(name)) for name in ("number", "gender", "person")], axis=0)
    is_near = case.gaps(case.mentions["sentence"]) <= _PRONOUN_REACH
    rows = np.flatnonzero((single >= _CONTENDER) | (case.is_pronoun[case.anaphors] & agrees & is_near))
    rows = rows[np.lexsort((-single[rows], case.anaphors[rows]))]
    return np.sort(rows[places_in_runs(case.anaphors[rows]) < _MOST_CONTENDERS])


def _matches(case: Case, rows: Array) -> tuple[Array, Array]:
    """Every two contenders of one anaphor: the closer, and the further."""
    anaphors = case.anaphors[rows]
    firsts = [np.flatnonzero(anaphors[:-gap] == anaphors[gap:]) for gap in range(1, _MOST_CONTENDERS)]
    seconds = [places + gap for gap, places in enumerate(firsts, 1)]
    return rows[np.concatenate(firsts)], rows[np.concatenate(seconds)]


def fit_twins(lessons: Lessons) -> Parameters:
    """Yang et al. 2003: of a right and a wrong candidate, is the closer one right?"""
    single = log_linear(*lessons.instances())
    twins, labels = [], []
    for each in lessons.corpus:
        design = lessons.describer.design(each.case)
        closer, further = _matches(each.case, _contenders(each.case, probabilities(single, design)))
        decided = each.coreferent[closer] != each.coreferent[further]
        twins.append(np.hstack([design.flags[closer[decided]], design.flags[further[decided]]]))
        labels.append(each.coreferent[closer[decided]])
    return {"single": single, "twin": log_linear(Design.of(np.vstack(twins)), np.concatenate(labels))}


def score_twins(models: Parameters, evidence: Evidence) -> Array:
    """The candidate that wins most matches gets the best single-candidate score of its anaphor."""
    case, design = evidence.case, evidence.design
    single = probabilities(models["single"], design)
    rows = _contenders(case, single)
    closer, further = _matches(case, rows)
    twins = Design.of(np.hstack([design.flags[closer], design.flags[further]]))
    wins = np.bincount(np.where(logits(models["twin"], twins) > 0, closer, further), minlength=len(case))
    scores = np.zeros(len(case))
    winners, likeliest = (rows[best_of_each(case.anaphors[rows], each[rows])] for each in (wins, single))
    scores[winners] = single[likeliest]
    return scores


def _shares(values: Array, groups: Array) -> tuple[Array, Array]:
    """A softmax over each group and a candidate "none" of value 0; and each group's log normaliser."""
    peaks = np.zeros(groups[-1] + 1)
    np.maximum.at(peaks, groups, values)
    totals = np.log(np.bincount(groups, np.exp(values - peaks[groups])) + np.exp(-peaks)) + peaks
    return np.exp(values - totals[groups]), totals


def fit_ranker(lessons: Lessons) -> Parameters:
    """Denis & Baldridge 2007: the closest antecedent against the mentions that are none."""

    def competing(each: Labelled) -> Array:
        rows = INSTANCES[lessons.system.instances](each)
        picked = np.zeros(len(each.case), bool)
        picked[rows] = True
        is_closest = closest(each, each.coreferent & picked)[each.case.anaphors[rows]] == rows
        return np.asarray(rows[is_closest | ~each.coreferent[rows]])

    design, labels = lessons.describer.instances(lessons.corpus, competing)
    is_new = [np.diff(each.case.anaphors[competing(each)], prepend=-1) != 0 for each in lessons.corpus]
    groups = np.cumsum(np.concatenate(is_new)) - 1
    matrix, vocabulary = design.matrix()

    def loss(point: Array) -> tuple[float, Array]:
        weights, values = point[:-1], matrix @ point[:-1] + point[-1]
        shares, totals = _shares(values, groups)
        errors = shares - labels
        gradient = np.append(matrix.T @ errors + weights, errors.sum())
        return totals.sum() - values[labels].sum() + weights @ weights / 2, gradient

    point = minimize(
        loss, np.zeros(matrix.shape[1] + 1), jac=True, method="L-BFGS-B", options={"maxiter": 80}
    ).x
    return linear(point[:-1], point[-1], vocabulary)


def score_ranked(model: Parameters, evidence: Evidence) -> Array:
    """The best candidate gets the probability that there is an antecedent; the others, part of it."""
    anaphors = evidence.case.anaphors
    shares, _ = _shares(logits(model, evidence.design).astype(np.float64), anaphors)
    best = np.full(evidence.case.size, np.finfo(float).tiny)
    np.maximum.at(best, anaphors, shares)
    return np.asarray(np.bincount(anaphors, shares)[anaphors] * shares / best[anaphors]).clip(max=1)
