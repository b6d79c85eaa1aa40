"""The entities built so far: a partition of a document's mentions."""

from collections.abc import Sequence, Set
from typing import Any


class Entities:
    """An entity is known by the row of one of its mentions."""

    def __init__(self, size: int, turns: Sequence[int] | None = None) -> None:
        """`turns` is the order of linking, where that is not the order of the rows."""
        self._turns = turns
        self.of = list(range(size))
        self.is_first = [True] * size
        self._first = self.of.copy()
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
        if self._turns:
            first, second = sorted(firsts, key=self._turns.__getitem__)
        if len(self.members(kept)) < len(self.members(moved)):
            kept, moved = moved, kept
        for pool in self.pools:
            if isinstance(values := pool.get(kept), set):
                values |= pool[moved]
            else:
                pool.pop(kept, None)
            pool.pop(moved, None)
        arrivals = self._members.pop(moved, None) or [moved]
        self._members.setdefault(kept, [kept]).extend(arrivals)
        for row in arrivals:
            self.of[row] = kept
        self._first[kept] = first
        self.is_first[second] = False


class Pool(dict[int, Set[Any]]):
    """For each entity, the known values that its mentions have in one column. Filled on demand."""

    def __init__(self, entities: Entities, column: Sequence[Any], holds_sets: bool) -> None:
        self._members = entities.members
        self._column = column
        self._holds_sets = holds_sets
        self._shared: dict[Any, frozenset[Any]] = {None: frozenset()}

    def __missing__(self, entity: int) -> Set[Any]:
        column, members = self._column, self._members(entity)
        if len(members) == 1:  # most entities, so they get no set of their own
            values: Set[Any] = column[entity]
            if not self._holds_sets:
                if values not in self._shared:
                    self._shared[values] = frozenset([values])
                values = self._shared[values]
        elif self._holds_sets:
            values = set().union(*[column[row] for row in members])
        else:
            values = {column[row] for row in members} - {None}
        self[entity] = values
        return values
