"""A document's state, together with the rulebook that builds it."""

from collections.abc import Iterable

from hansieve.mention.table import Mentions
from hansieve.sieves.rules import Rulebook
from hansieve.sieves.state import Edge, Rankers, State


class Linkage(State):
    def __init__(self, mentions: Mentions, rulebook: Rulebook, rankers: Rankers) -> None:
        super().__init__(mentions, rankers, rulebook.evidence)
        self.rulebook = rulebook

    def replayed(self, edges: Iterable[Edge], rulebook: Rulebook | None = None) -> "Linkage":
        """A fresh one, in which these links are already made."""
        state = Linkage(self.mentions, rulebook or self.rulebook, self.rankers)
        for edge in edges:
            state.link(edge)
        return state
