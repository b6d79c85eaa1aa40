"""Named yes-or-no features. A set of them has the same names in every document."""

import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hansieve.archive import Array
from hansieve.baselines.cases import Case

Flags = dict[str, Array]


class Packed(NamedTuple):
    """Eight flags a byte, so that those of a whole corpus stay in memory for every system to share."""

    names: list[str]
    bits: Array

    @classmethod
    def of(cls, flags: Flags) -> "Packed":
        bits = np.packbits(np.array(list(flags.values()), dtype=bool).T, axis=1)
        return cls(list(map(sys.intern, flags)), np.ascontiguousarray(bits))

    def unpacked(self, rows: Array | slice = slice(None)) -> Array:
        return np.unpackbits(self.bits[rows], axis=1, count=len(self.names)).view(bool)


def packed(case: Case, compute: Callable[[Case], Flags]) -> Packed:
    return case.once(compute, lambda: Packed.of(compute(case)))


def steps(name: str, values: Array, *limits: float) -> Flags:
    """A number as a flag for each limit that it passes."""
    return {f"{name}>{limit}": values > limit for limit in limits}


def choices(case: Case, attribute: str, *values: str) -> Flags:
    return {f"{attribute}={value}": case.column(attribute) == value for value in values}


def of_both(case: Case, of_mentions: Flags) -> Flags:
    sides = {"anaphor": case.anaphors, "antecedent": case.antecedents}
    return {
        f"{side} {name}": flag[rows] for side, rows in sides.items() for name, flag in of_mentions.items()
    }
