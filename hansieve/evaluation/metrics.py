"""The coreference metrics, as the CoNLL reference scorer v8.01 computes them, and some that it lacks.

All but one are functions of how many mentions each key chain shares with each response chain, and all
return counts that add up over documents.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from hansieve.document import Chains, Span

FALSE_ALARM = 0.75  # the cost, in the ACE-style value, of what is spurious; a miss costs 1


@dataclass(frozen=True, slots=True)
class Tally:
    recalled: float = 0
    in_key: float = 0
    correct: float = 0
    in_response: float = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.recalled + other.recalled,
            self.in_key + other.in_key,
            self.correct + other.correct,
            self.in_response + other.in_response,
        )

    @property
    def recall(self) -> float:
        return self.recalled / self.in_key if self.in_key else 0.0

    @property
    def precision(self) -> float:
        return self.correct / self.in_response if self.in_response else 0.0

    @property
    def f1(self) -> float:
        total = self.recall + self.precision
        return 2 * self.recall * self.precision / total if total else 0.0


class Overlap:
    """The sizes of the key's and the response's chains, and of each pair's intersection."""

    def __init__(self, key: Chains, response: Chains) -> None:
        # A repeated mention counts once, in the first chain that has it.
        in_key, in_response = (
            {span: number for number, spans in reversed(list(enumerate(chains))) for span in spans}
            for chains in (key, response)
        )
        self.in_key, self.in_response = in_key, in_response
        self.key, self.response = Counter(in_key.values()), Counter(in_response.values())
        self.shared = Counter((in_key[span], chain) for span, chain in in_response.items() if span in in_key)

    @cached_property
    def cells(self) -> list[tuple[int, int, int]]:
        """For each pair of chains that meet: their shared mentions, the key's size and the response's."""
        return [(count, self.key[k], self.response[r]) for (k, r), count in self.shared.items()]

    def best_alignment(self, similarities: list[float]) -> float:
        """The greatest total of `similarities`, one for each cell, with no chain used twice."""
        from scipy.sparse import csr_array  # slow to import, and only scoring needs it
        from scipy.sparse.csgraph import min_weight_full_bipartite_matching

        if not similarities:
            return 0.0
        rows, columns = np.array(list(self.shared), dtype=np.int32).T
        height, width = int(rows.max()) + 1, int(columns.max()) + 1
        # Each key chain may also take a spare column, worth nothing; adding 1 keeps those edges non-zero.
        spare = np.arange(height, dtype=np.int32)
        weights = np.concatenate([similarities, np.zeros(height)]) + 1
        edges = np.concatenate([rows, spare]), np.concatenate([columns, width + spare])
        graph = csr_array((weights, edges), shape=(height, width + height))
        return float(graph[min_weight_full_bipartite_matching(graph, maximize=True)].sum()) - height


def _pairs(sizes: Iterable[int]) -> int:
    return sum(size * (size - 1) // 2 for size in sizes)


def mentions(overlap: Overlap) -> Tally:
    found = overlap.shared.total()
    return Tally(found, overlap.key.total(), found, overlap.response.total())


def muc(overlap: Overlap) -> Tally:
    links = overlap.shared.total() - len(overlap.shared)
    key, response = overlap.key, overlap.response
    return Tally(links, key.total() - len(key), links, response.total() - len(response))


def bcub(overlap: Overlap) -> Tally:
    recalled = sum(shared**2 / key for shared, key, _ in overlap.cells)
    correct = sum(shared**2 / response for shared, _, response in overlap.cells)
    return Tally(recalled, overlap.key.total(), correct, overlap.response.total())


def ceafm(overlap: Overlap) -> Tally:
    best = overlap.best_alignment([shared for shared, _, _ in overlap.cells])
    return Tally(best, overlap.key.total(), best, overlap.response.total())


def ceafe(overlap: Overlap) -> Tally:
    best = overlap.best_alignment([2 * shared / (key + response) for shared, key, response in overlap.cells])
    return Tally(best, len(overlap.key), best, len(overlap.response))


def lea(overlap: Overlap) -> Tally:
    """Moosavi & Strube 2016. A singleton has one link, to itself, which only a singleton can match."""

    def found(shared: int, size: int, other: int) -> float:
        return shared * (shared - 1) / (size - 1) if size > 1 else float(other == 1)

    recalled = sum(found(shared, key, response) for shared, key, response in overlap.cells)
    correct = sum(found(shared, response, key) for shared, key, response in overlap.cells)
    return Tally(recalled, overlap.key.total(), correct, overlap.response.total())


def bcub_entity(overlap: Overlap) -> Tally:
    """B³ in which each entity weighs the same, however many mentions it has (Bagga & Baldwin 1998)."""
    recalled = sum((shared / key) ** 2 for shared, key, _ in overlap.cells)
    correct = sum((shared / response) ** 2 for shared, _, response in overlap.cells)
    return Tally(recalled, len(overlap.key), correct, len(overlap.response))


def anaphors(overlap: Overlap) -> Tally:
    """Each mention links to the one before it in its entity, rightly if the key has them together."""
    in_key, latest, right = overlap.in_key, dict[int, Span](), 0
    for span in sorted(overlap.in_response, key=lambda span: (span[0], -span[1])):
        chain = overlap.in_response[span]
        right += chain in latest and span in in_key and in_key.get(latest[chain]) == in_key[span]
        latest[chain] = span
    return Tally(right, len(in_key) - len(overlap.key), right, len(overlap.in_response) - len(latest))


def ace(overlap: Overlap) -> Tally:
    """An ACE-style value, as its recall: 1 less the cost of the errors for each key entity.

    Entities are aligned one to one. A key entity costs the share of its mentions that its partner misses,
    and a response entity FALSE_ALARM times the share of its mentions that are not its partner's.
    """
    savings = [shared / key + FALSE_ALARM * shared / response for shared, key, response in overlap.cells]
    return Tally(overlap.best_alignment(savings) - FALSE_ALARM * len(overlap.response), len(overlap.key))


def links(overlap: Overlap) -> Tally:
    both = _pairs(overlap.shared.values())
    return Tally(both, _pairs(overlap.key.values()), both, _pairs(overlap.response.values()))


def non_links(overlap: Overlap) -> Tally:
    by_key: Counter[int] = Counter()
    by_response: Counter[int] = Counter()
    for (key, response), shared in overlap.shared.items():
        by_key[key] += shared
        by_response[response] += shared

    def apart(sizes: Counter[int]) -> int:
        return _pairs([sizes.total()]) - _pairs(sizes.values())

    both = apart(by_key) - _pairs(by_response.values()) + _pairs(overlap.shared.values())
    return Tally(both, apart(overlap.key), both, apart(overlap.response))


METRICS: dict[str, Callable[[Overlap], Tally]] = {
    metric.__name__: metric
    for metric in (mentions, muc, bcub, ceafm, ceafe, lea, links, non_links, bcub_entity, anaphors, ace)
}
CONLL_METRICS = ("muc", "bcub", "ceafe")
REPORTED = ("muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "mentions")
FURTHER = ("anaphors", "links", "bcub_entity")  # reported after those, with the ACE-style value


@dataclass(frozen=True)
class Scores:
    """Each metric's counts. Add the scores of documents to get a corpus's."""

    counts: Mapping[str, Tally] = field(default_factory=dict)

    @classmethod
    def of(cls, key: Chains, response: Chains, metrics: Iterable[str] = METRICS) -> "Scores":
        overlap = Overlap(key, response)
        return cls({name: METRICS[name](overlap) for name in metrics})

    def __getitem__(self, name: str) -> Tally:
        return self.counts.get(name, Tally())

    def __add__(self, other: "Scores") -> "Scores":
        return Scores({name: self[name] + other[name] for name in {**self.counts, **other.counts}})

    @property
    def conll(self) -> float:
        return sum(self[name].f1 for name in CONLL_METRICS) / len(CONLL_METRICS)

    @property
    def ace_value(self) -> float:
        """1 for a perfect response and 0 for an empty one; false alarms can take it below 0."""
        return self["ace"].recall

    def figures(self, name: str) -> dict[str, float]:
        """Recall, precision and F1. BLANC is the mean over the kinds of link that the key has."""
        parts = [self[name]]
        if name == "blanc":
            parts = [part for part in (self["links"], self["non_links"]) if part.in_key] or [Tally()]
        return {
            figure: sum(getattr(part, figure) for part in parts) / len(parts)
            for figure in ("recall", "precision", "f1")
        }

    def as_dict(self) -> dict[str, object]:
        figures = {name: self.figures(name) for name in (*REPORTED, *FURTHER)}
        return {**figures, "ace_value": self.ace_value, "conll": self.conll}
