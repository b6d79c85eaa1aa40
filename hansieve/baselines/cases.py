"""A document as every baseline sees it: the sieves' own mentions, and the pairs of them worth judging."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hansieve.analysis import Analysis
from hansieve.archive import Array
from hansieve.document import Chains, Document
from hansieve.errors import HansieveError
from hansieve.resolver import Resolver
from hansieve.sieves import engine
from hansieve.sieves.linkage import Linkage
from hansieve.sieves.scores.pairs import coded
from hansieve.sieves.state import Memo, Test
from hansieve.training.counts import entity_numbers

MOST_MENTIONS = 10_000  # the global decoders take quadratic time
_WINDOW = 20  # each anaphor is paired with this many mentions before it,
_FURTHER = 5  # and with this many more for each rule that accepts them, and for its string and its head


class Case(Memo):
    """Pairs are sorted by anaphor, and then from the nearest antecedent back."""

    def __init__(self, pruned: Analysis, resolver: Resolver) -> None:
        super().__init__()
        document = pruned.document
        if (
            document.knowledge or resolver.loaded.config.knowledge
        ):  # it must always win, and here it would not
            raise HansieveError("a baseline takes no `knowledge` or user dictionary; use a preset for that")
        self.analysis, self.loaded, self.rankers = pruned, resolver.loaded, resolver.ranker
        self.mentions, self.rulebook = pruned.mentions, pruned.rulebook
        self.size = size = len(self.mentions)
        if size > MOST_MENTIONS:
            problem = f"{size:,} mentions, and a baseline takes at most {MOST_MENTIONS:,}"
            raise HansieveError(f"the document {document.name} has {problem}; split it")
        self.used = self._links_by_rule()
        self.accepted = self._accepted_by_rule()
        keys = [
            self._nearest_alike(np.zeros(size), _WINDOW),
            *(self._nearest_alike(self.codes(name), _FURTHER) for name in ("text", "head")),
            *self.used.values(),
            *self.accepted.values(),
        ]
        self._keys = np.unique(np.concatenate(keys))
        self.anaphors, distances = np.divmod(self._keys, max(size, 1))
        self.antecedents = self.anaphors - distances
        self.starts = np.searchsorted(self.anaphors, np.arange(size + 1))

    @classmethod
    def of(cls, resolver: Resolver, document: Document) -> "Case":
        return cls(resolver.analyse(document, "prune"), resolver)

    def __len__(self) -> int:
        return len(self._keys)

    def pairs_of(self, anaphor: int) -> slice:
        return slice(self.starts[anaphor], self.starts[anaphor + 1])

    def new_state(self) -> Linkage:
        return Linkage(self.mentions, self.rulebook, self.rankers)

    def column(self, attribute: str) -> Array:
        return self.once(("column", attribute), lambda: np.array(self.mentions[attribute], dtype=object))

    def codes(self, attribute: str) -> Array:
        return self.once(("codes", attribute), lambda: coded(self.mentions[attribute]))

    @cached_property
    def is_pronoun(self) -> Array:
        return np.asarray(self.column("kind") == "pronoun")

    def same(self, codes: Array) -> Array:
        """For each pair, whether both values are known and equal."""
        return np.asarray((codes[self.anaphors] == codes[self.antecedents]) & (codes[self.anaphors] != 0))

    def clash(self, codes: Array) -> Array:
        """For each pair, whether both values are known and differ."""
        ours, theirs = codes[self.anaphors], codes[self.antecedents]
        return np.asarray((ours != theirs) & (ours != 0) & (theirs != 0))

    def gaps(self, positions: Iterable[int]) -> Array:
        values = np.fromiter(positions, np.int64)
        return np.asarray(np.abs(values[self.anaphors] - values[self.antecedents]))

    def tested(self, test: Test) -> Array:
        return np.fromiter(map(test, self.anaphors.tolist(), self.antecedents.tolist()), bool, len(self))

    def keys_of(self, pairs: Iterable[tuple[int, int]]) -> Array:
        """One number for each pair of rows, whichever way round it is given."""
        return np.array([max(one, other) * self.size + abs(one - other) for one, other in pairs], np.int64)

    def among(self, keys: Array | None) -> Array:
        """For each pair, whether it has one of these keys."""
        return np.zeros(len(self), bool) if keys is None else np.isin(self._keys, keys, kind="sort")

    def _nearest_alike(self, codes: Array, count: int) -> Array:
        order = np.argsort(codes, kind="stable")
        later, earlier = np.arange(self.size)[:, None], np.arange(self.size)[:, None] - 1 - np.arange(count)
        ours, theirs = order[later], order[earlier.clip(0)]
        return np.asarray((ours * self.size + ours - theirs)[(earlier >= 0) & (codes[ours] == codes[theirs])])

    def _links_by_rule(self) -> dict[str, Array]:
        links: dict[str, list[tuple[int, int]]] = {}
        for edge in engine.link(self.mentions, self.rulebook, self.rankers).edges:
            links.setdefault(edge.rule, []).append((edge.anaphor, edge.antecedent))
        return {name: self.keys_of(pairs) for name, pairs in links.items()}

    def _accepted_by_rule(self) -> dict[str, Array]:
        state, accepted = self.new_state(), {}
        for name, rule in self.rulebook.rules.items():
            if candidates := rule.candidates(state):
                test = rule.test(state)
                accepted[name] = self.keys_of(
                    (anaphor, antecedent)
                    for anaphor, rows in candidates.items()
                    for antecedent in [row for row in rows if test(anaphor, row)][-_FURTHER:]
                )
        return accepted


@dataclass(frozen=True)
class Labelled:
    """The answer travels beside a case, never in it."""

    case: Case
    chains: Chains

    @cached_property
    def entities(self) -> Array:
        """Each mention's gold entity, counted from 1; 0 if it is in no chain."""
        return np.array(entity_numbers(self.case.mentions, self.chains), dtype=np.int64)

    @cached_property
    def partition(self) -> Array:
        """Each mention's gold entity as the row of its first mention; one in no chain stands alone."""
        _, firsts, inverse = np.unique(self.entities, return_index=True, return_inverse=True)
        return np.where(self.entities > 0, firsts[inverse], np.arange(self.case.size))

    @cached_property
    def coreferent(self) -> Array:
        return self.case.same(self.entities)


def best_of_each(groups: Array, values: Array) -> Array:
    """For each group, the position of its greatest value; the first, if several tie."""
    order = np.lexsort((-values, groups))
    return order[np.unique(groups[order], return_index=True)[1]]
