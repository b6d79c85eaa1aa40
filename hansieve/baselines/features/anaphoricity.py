"""Whether a mention has an antecedent at all (Ng & Cardie 2002; Ng 2004)."""

from collections.abc import Sequence

import numpy as np

from hansieve.archive import Array
from hansieve.baselines.cases import Case, Labelled
from hansieve.baselines.classifiers import Design, log_linear, probabilities
from hansieve.baselines.features.basic import form
from hansieve.baselines.features.flags import Flags, choices, packed, steps
from hansieve.baselines.stored import Parameters


def _context(case: Case) -> Flags:
    mentions = case.mentions
    accepted = case.among(np.concatenate([np.empty(0, np.int64), *case.accepted.values()]))
    numbers = {
        name: np.array(mentions[name], dtype=float)  # an unknown rate is NaN, which passes no limit
        for name in ("earlier_texts", "earlier_heads", "text_count", "sentence", "head_rate", "text_rate")
    }
    return {
        **form(case),
        **choices(case, "person", "first", "second"),
        **steps("earlier strings", numbers["earlier_texts"], 0, 2),
        **steps("earlier heads", numbers["earlier_heads"], 0, 2),
        **steps("later strings", numbers["text_count"] - numbers["earlier_texts"] - 1, 0, 2),
        **steps("sentence", numbers["sentence"], 0, 2),
        **steps("head rate", numbers["head_rate"], 0, 0.15, 0.3, 0.5),
        **steps("string rate", numbers["text_rate"], 0, 0.15, 0.3, 0.5, 0.7),
        **steps("rules look back", np.bincount(case.anaphors[accepted], minlength=case.size), 0, 1),
        **steps("rules reach it", np.bincount(case.antecedents[accepted], minlength=case.size), 0, 1),
    }


def mention_flags(case: Case) -> Array:
    """A row for each mention: its form, and how it stands among the others."""
    return packed(case, _context).unpacked()


def fit(corpus: Sequence[Labelled]) -> Parameters:
    labels = [each.partition < np.arange(each.case.size) for each in corpus]
    return log_linear(Design.of(np.vstack([mention_flags(each.case) for each in corpus])), np.hstack(labels))


def anaphoricities(model: Parameters, case: Case) -> Array:
    return probabilities(model, Design.of(mention_flags(case)))


def flags(model: Parameters, case: Case) -> Flags:
    return steps("anaphoric", anaphoricities(model, case)[case.anaphors], 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9)
