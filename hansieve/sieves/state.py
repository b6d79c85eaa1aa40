"""Everything that conditions can see while one document is resolved."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from hansieve.document import EVERYDAY
from hansieve.mention.table import ATTRIBUTES, Mentions
from hansieve.models.scorer import Scorer
from hansieve.sieves.entities import Entities, Pool
from hansieve.sieves.indexes import Candidates

T = TypeVar("T")
Test = Callable[[int, int], object]  # of an anaphor's row and an antecedent's
Rankers = Callable[[str], Scorer]  # by name; each is loaded at its first use
# For each condition, the rows that meet it, and the same again for those rows.
Filtered = dict[str, tuple[Sequence[int], "Filtered"]]


class Edge(NamedTuple):
    """A link between two rows, as the engine made it."""

    anaphor: int
    antecedent: int
    rule: str  # `sieve.rule`
    score: float | None


class Evidence(Protocol):
    """A written rule, as the rankers see it."""

    def candidates(self, state: "State") -> Candidates: ...
    def test(self, state: "State") -> Test: ...


class Memo:
    def __init__(self) -> None:
        self._memory: dict[Hashable, Any] = {}

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something at its first use, and share it among all later ones."""
        if key not in self._memory:
            self._memory[key] = compute()
        value: T = self._memory[key]
        return value


class State(Memo):
    def __init__(self, mentions: Mentions, rankers: Rankers, evidence: Mapping[str, Evidence]) -> None:
        super().__init__()
        self.mentions = mentions
        self.rankers, self.evidence = rankers, evidence
        self.entities = Entities(len(mentions), mentions["turn"] if mentions.genre == EVERYDAY else None)
        self.rows = mentions.phrase_rows  # every list of rows shares these numbers
        self.all_rows = self.entities.of.copy()  # or these, if it has dropped subjects and quotations too
        self.edges: list[Edge] = []
        self.filtered: Filtered = {}
        self.tests: dict[str, Test] = {}  # by a condition's name, as rules write it

    def pool(self, attribute: str) -> Pool:
        holds_sets = ATTRIBUTES[attribute].kind == "set"
        return self.once(
            ("pool", attribute), lambda: self.entities.pool(self.mentions[attribute], holds_sets)
        )

    def forget(self) -> None:
        """Free what was computed on the way. Its cycles would otherwise wait for the collector."""
        self._memory.clear()
        self.tests.clear()
        self.entities.pools.clear()

    def link(self, edge: Edge) -> None:
        self.edges.append(edge)
        self.entities.merge(edge.anaphor, edge.antecedent)
