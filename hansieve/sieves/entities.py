"""The entities built so far: a partition of a document's mentions."""

from collections.abc import Sequence
from typing import Any


class Entities:
    """An entity is known by the row of one of its mentions."""

    def __init__(self, size: int) -> None:
        self.of = list(range(size))
        self.is_first = [True] * size
        self._first = list(range(size))
        self._members: dict[int, list[int]] = {}
        self.pools: list[Pool] = []

    def members(self, entity: int) -> Sequence[int]:
        return self._members.get(entity) or (entity,)

    def pool(self, column: Sequence[Any], holds_sets: bool = False) -> "Pool":
        pool = Pool(self, column, holds_sets)
        self.pools.append(pool)
        return pool

    def merge(self, anaphor: int, antecedent: int) -> None:
        """Merge the entities of two mentions. The smaller moves, so no mention moves often."""
        kept, moved = self.of[anaphor], self.of[antecedent]
        # A pronoun that is linked forwards, as in “我…”他说, leaves the looking back to what it stands for.
        firsts = self._first[moved], self._first[kept]
        first, second = firsts if antecedent > anaphor else sorted(firsts)
        if len(self.members(kept)) < len(self.members(moved)):
            kept, moved = moved, kept
        for pool in self.pools:
            if kept in pool:
                pool[kept] |= pool[moved]
        arrivals = self._members.pop(moved, None) or [moved]
        self._members.setdefault(kept, [kept]).extend(arrivals)
        for row in arrivals:
            self.of[row] = kept
        self._first[kept] = first
        self.is_first[second] = False


class Pool(dict[int, set[Any]]):
    """For each entity, the known values that its mentions have in one column. Filled on demand."""

    def __init__(self, entities: Entities, column: Sequence[Any], holds_sets: bool) -> None:
        self._members = entities.members
        self._column = column
        self._holds_sets = holds_sets

    def __missing__(self, entity: int) -> set[Any]:
        column = self._column
        if self._holds_sets:
            values = set().union(*[column[row] for row in self._members(entity)])
        else:
            values = {column[row] for row in self._members(entity)}
            values.discard(None)
        self[entity] = values
        return values
