"""Yang et al. 2004: features of the candidate's own antecedent, as a first pass without them finds it."""

from collections.abc import Sequence

import numpy as np

from hansieve.archive import Array
from hansieve.baselines.cases import Case, Labelled, best_of_each
from hansieve.baselines.classifiers import Design, log_linear, probabilities
from hansieve.baselines.features.basic import basic
from hansieve.baselines.features.flags import Flags, packed
from hansieve.baselines.features.written import rule_tests
from hansieve.baselines.stored import Parameters

_FIRST_PASS_DOCUMENTS = 200
_FIRST_PASS_THRESHOLD = 0.4


def _first_pass_flags(case: Case) -> Array:
    return np.hstack([packed(case, each).unpacked() for each in (basic, rule_tests)])


def fit(corpus: Sequence[Labelled]) -> Parameters:
    corpus = corpus[:_FIRST_PASS_DOCUMENTS]
    design = Design.of(np.vstack([_first_pass_flags(each.case) for each in corpus]))
    return log_linear(design, np.hstack([each.coreferent for each in corpus]))


def flags(model: Parameters, case: Case) -> Flags:
    scores = probabilities(model, Design.of(_first_pass_flags(case)))
    best = best_of_each(case.anaphors, scores)
    best = best[scores[best] > _FIRST_PASS_THRESHOLD]
    earlier = np.full(case.size, -1)
    earlier[case.anaphors[best]] = case.antecedents[best]
    ours, behind = case.anaphors, earlier[case.antecedents]
    backward = {
        "exists": behind >= 0,
        "exists, for a pronoun": case.is_pronoun[ours],
        "is a pronoun": case.is_pronoun[behind],
        "is a name": (case.column("kind") == "name")[behind],
        "is a subject": (case.column("role") == "subject")[behind],
    }
    for name in ("text", "head", "name", "number", "gender", "animacy"):
        codes = case.codes(name)
        known = (codes[ours] != 0) & (codes[behind] != 0)
        backward[f"has the same {name}"] = known & (codes[ours] == codes[behind])
        backward[f"has another {name}"] = known & (codes[ours] != codes[behind])
    return {f"antecedent's antecedent {name}": flag & (behind >= 0) for name, flag in backward.items()}
