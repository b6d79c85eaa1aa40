"""The names by which configs know the scores of pairs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from hansieve.sieves.indexes import Candidates, Rows
from hansieve.sieves.state import State


class PairScores(Protocol):
    """One score in one document."""

    @property
    def score(self) -> Callable[[int, int], float | None]:
        """From an anaphor and an antecedent to their score, or None if they have none."""

    def candidates(self, anaphors: Rows, antecedents: Rows, above: float) -> Candidates:
        """At least the pairs that score above this."""


Compute = TypeVar("Compute", bound=Callable[[State], PairScores])


@dataclass(frozen=True)
class PairScore:
    compute: Callable[[State], PairScores]
    needs: str
    reads: Sequence[str] | None  # the attributes that alone decide it, whichever mention comes first
    indexed_from: float  # the lowest threshold for which it can list its candidates
    over_entity: bool  # whether it is the same for all mentions of two entities

    @property
    def description(self) -> str:
        return " ".join((self.compute.__doc__ or "").split())


PAIR_SCORES: dict[str, PairScore] = {}


def pair_score(
    needs: str, reads: Sequence[str] | None = None, indexed_from: float = 0, over_entity: bool = False
) -> Callable[[Compute], Compute]:
    def register(compute: Compute) -> Compute:
        PAIR_SCORES[compute.__name__] = PairScore(compute, needs, reads, indexed_from, over_entity)
        return compute

    return register


def pair_scores(state: State, name: str) -> PairScores:
    """A score that reads entities sees them as they are when a sieve first asks for it."""
    return state.once(("score", name), lambda: PAIR_SCORES[name].compute(state))
