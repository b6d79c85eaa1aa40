"""Checks the vetoes over all mention pairs of two entities, without visiting all those pairs."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import islice

from hansieve.sieves.conditions import Between, Listed, Scored
from hansieve.sieves.entities import Pool
from hansieve.sieves.linkage import Linkage
from hansieve.sieves.rules import Pattern

Objection = Callable[[int, int], bool]  # to merging two entities
_MOST_KINDS = 64  # of mention that are compared from one entity, so a vast entity costs no more


class Vetoes:
    def __init__(self, state: Linkage) -> None:
        self._state, self._of = state, state.entities.of

    @cached_property
    def _objections(self) -> list[tuple[str, Objection]]:
        """Most short texts never propose a link, and so need none of this."""
        vetoes = [veto for veto in self._state.rulebook.vetoes if veto.is_possible]
        return [(veto.name, objects) for veto in vetoes if (objects := _objection(veto, self._state))]

    def objecting(self, anaphor: int, antecedent: int, exempt: frozenset[str] = frozenset()) -> str | None:
        """The first veto that keeps these mentions' entities apart."""
        one, other = self._of[anaphor], self._of[antecedent]
        for name, objects in self._objections:
            if objects(one, other) and name not in exempt:
                return name
        return None


def _objection(veto: Pattern, state: Linkage) -> Objection | None:
    """None if the veto can object to nothing in this document."""
    if not (veto.anaphor or veto.antecedent) and all(
        isinstance(term.condition, Scored) and term.condition.over_entity for term in veto.pair
    ):
        test = veto.test(state)  # an entity is known by one of its rows, and any row will do
        return lambda one, other: bool(test(one, other))
    is_sparse = isinstance(veto.generator, Listed | Between) and not any(
        term.condition.over_entity for term in veto.pair
    )
    return _listed(veto, state) if is_sparse else _by_kind(veto, state)


def _listed(veto: Pattern, state: Linkage) -> Objection | None:
    """A syntactic relation holds for few pairs, so they are listed ahead."""
    if not (candidates := veto.candidates(state)):
        return None
    enemies: dict[int, list[int]] = {}
    test = veto.test(state)
    for anaphor, antecedents in candidates.items():
        for antecedent in antecedents:
            if test(anaphor, antecedent):
                enemies.setdefault(anaphor, []).append(antecedent)
                enemies.setdefault(antecedent, []).append(anaphor)
    of, members = state.entities.of, state.entities.members

    def objects(one: int, other: int) -> bool:
        rows = members(one)
        if len(rows) > 1 and len(rows) > len(members(other)):
            rows, other = members(other), one
        for row in rows:
            for enemy in enemies.get(row, ()):
                if of[enemy] == other:
                    return True
        return False

    return objects if enemies else None


def _by_kind(veto: Pattern, state: Linkage) -> Objection | None:
    """Mentions alike in all that the veto reads are one kind, and one row of each kind is tested."""
    anaphor_rows = veto.rows(state, veto.anaphor)
    sides = anaphor_rows, anaphor_rows and veto.rows(state, veto.antecedent)
    if not sides[1] or (len(anaphor_rows) == 1 and sides[0] == sides[1]):
        return None
    reads = [term.condition.reads for term in veto.pair]
    kinds: Sequence[Hashable] = range(len(state.mentions))
    if reads and None not in reads:
        columns = [state.mentions[name] for name in {name for names in reads for name in names or ()}]
        kinds = columns[0] if len(columns) == 1 else list(zip(*columns, strict=True))

    def pool_of(rows: Sequence[int]) -> Pool:
        column: list[int | None] = [None] * len(kinds)
        examples: dict[Hashable, int] = {}
        for row in rows:
            column[row] = examples.setdefault(kinds[row], row)
        return state.entities.pool(column)

    anaphors = pool_of(sides[0])
    antecedents = anaphors if sides[0] is sides[1] else pool_of(sides[1])
    test = veto.test(state)

    def objects_one_way(one: int, other: int) -> bool:
        if not (ours := anaphors[one]):
            return False
        theirs = antecedents[other]
        for anaphor in ours if len(ours) < _MOST_KINDS else islice(ours, _MOST_KINDS):
            for antecedent in theirs if len(theirs) < _MOST_KINDS else islice(theirs, _MOST_KINDS):
                if test(anaphor, antecedent):
                    return True
        return False

    if anaphors is antecedents and all(term.condition.is_symmetric for term in veto.pair):
        return objects_one_way
    return lambda one, other: objects_one_way(one, other) or objects_one_way(other, one)
