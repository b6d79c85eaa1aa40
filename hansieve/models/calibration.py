"""Turns scores into the measured rates at which such links, and such entities, are right."""

from collections.abc import Mapping
from typing import Any

import numpy as np

UNMEASURED = 0.5
ENTITY = "entity"  # the curve from the product of an entity's link confidences; the others are `sieve.rule`


def name_curve(kind: str, is_proper: bool) -> str:
    """The curve for the chance that a mention of this kind stands for its entity's name."""
    return f"{'name' if is_proper else 'noun'} of {kind}"


class Calibration:
    def __init__(self, header: Mapping[str, Any]) -> None:
        self._curves: dict[str, list[list[float]]] = header["curves"]

    def __call__(self, name: str, score: float | None) -> float:
        if name not in self._curves:
            return UNMEASURED if score is None else score
        scores, rates = self._curves[name]
        if len(rates) == 1 or score is None:
            return sum(rates) / len(rates)
        return float(np.interp(score, scores, rates))
