"""Turns scores into the measured rates at which such links, and such entities, are right."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import Any

UNMEASURED = 0.5
ENTITY = "entity"  # the curve from the product of an entity's link confidences; the others are `sieve.rule`


def name_curve(kind: str, is_proper: bool) -> str:
    """The curve for the chance that a mention of this kind stands for its entity's name."""
    return f"{'name' if is_proper else 'noun'} of {'gap' if kind == 'dropped' else 'phrase'}"


class Calibration:
    def __init__(self, header: Mapping[str, Any]) -> None:
        self._curves: dict[str, list[list[float]]] = header["curves"]

    def __call__(self, name: str, score: float | None) -> float:
        if name not in self._curves:
            return UNMEASURED if score is None else score
        scores, rates = self._curves[name]
        if len(rates) == 1 or score is None:
            return sum(rates) / len(rates)
        # One number at a time, NumPy would take ten times as long.
        above = bisect_right(scores, score)
        if above in (0, len(scores)):
            return rates[above and -1]
        share = (score - scores[above - 1]) / (scores[above] - scores[above - 1])
        return rates[above - 1] + share * (rates[above] - rates[above - 1])
