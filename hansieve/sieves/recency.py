"""The condition that counts mentions backwards from the anaphor, as "the former" does."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from hansieve.sieves.conditions import Listed, MentionCondition
from hansieve.sieves.rules import Term, passing
from hansieve.sieves.state import State


@dataclass(frozen=True)
class NthLast(Listed):
    """Among the phrases that end before the anaphor and meet the `counted` conditions, 1 is the nearest."""

    place: int
    counted: tuple[Term[MentionCondition], ...] = ()

    @property
    def needs(self) -> set[str]:
        return set().union(*(term.condition.needs for term in self.counted))

    def find(self, state: State) -> Iterator[tuple[int, int]]:
        spans = state.mentions.spans
        rows = sorted(passing(state.mentions, self.counted, state.rows), key=lambda row: spans[row][1])
        ends = [spans[row][1] for row in rows]
        for anaphor, (start, _) in enumerate(spans):
            if (earlier := bisect_right(ends, start)) >= self.place:
                yield anaphor, rows[earlier - self.place]
