"""The graphs of one network among several whose logits are averaged."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hansieve.archive import Archive, Array
from hansieve.models.graphs import Graph

# Annotation conventions that every character network knows, beside the genres of its corpus.
PLAIN_TEXT = "(plain text)"
ANY_GENRE = "(any genre)"
_UNCHOSEN_LOGIT = -12.0  # of a link, from a member that did not score it
AS_NUMBER = np.array([1 << 32, 1])  # for a pair or a span


def as_pairs(numbers: Array) -> Array:
    return np.stack(np.divmod(numbers, AS_NUMBER[0]), axis=1)


class Links(NamedTuple):
    """The pairs that were scored, by their anaphors."""

    pairs: Array  # anaphor, antecedent
    logits: Array  # against "no antecedent", which is 0
    pair_logits: Array  # that the two corefer, whatever other antecedents there are

    def where(self, kept: Array) -> "Links":
        return Links(*(each[kept] for each in self))

    @classmethod
    def mean(cls, members: Sequence["Links"], weights: Sequence[float]) -> "Links":
        if len(members) == 1:
            return members[0]
        pairs, logits, pair_logits = map(np.concatenate, zip(*members, strict=True))
        says = np.repeat(weights, [len(each.pairs) for each in members])
        distinct, places = np.unique(pairs @ AS_NUMBER, return_inverse=True)
        gains = np.bincount(places, says * (logits.clip(_UNCHOSEN_LOGIT) - _UNCHOSEN_LOGIT))
        together = np.bincount(places, says * pair_logits) / np.bincount(places, says)
        means = np.array([_UNCHOSEN_LOGIT + gains, together], dtype=np.float32)
        return cls(as_pairs(distinct), *means)


class Member:
    def __init__(self, archive: Archive, number: int, weight: float) -> None:
        self.weight = weight
        self._archive, self._number = archive, number
        self._graphs: dict[str, Graph] = {}

    @classmethod
    def all_of(cls, archive: Archive, say: float = 1) -> list["Member"]:
        return [cls(archive, number, say * weight) for number, weight in enumerate(archive.header["weights"])]

    def graph(self, head: str) -> Graph:
        if head not in self._graphs:
            self._graphs[head] = Graph(self._archive.arrays[f"{head}/{self._number}"])
        return self._graphs[head]

    def convention(self, name: str) -> Array:
        known = self._archive.header["conventions"]
        return np.array([known.index(name if name in known else ANY_GENRE)])

    def link(self, inputs: Mapping[str, Array]) -> list[Array]:
        """Each mention's number of antecedents; all of those, with both logits; and whatever else."""
        chosen, _, logits = self.graph("linker")(inputs)
        return [np.full(len(chosen), chosen.shape[1]), chosen.ravel(), logits.ravel(), logits.ravel()]


class JudgingMember(Member):
    """Its judge corrects its links. It also gives each mention's traits and name."""

    def link(self, inputs: Mapping[str, Array]) -> list[Array]:
        chosen, links, together, pair, mentions, traits, names, _ = self.graph("linker")(inputs)
        (judged,) = self.graph("judge")(
            {"chosen": chosen, "links": links, "pair": pair, "mentions": mentions}
        )
        counts = np.full(len(chosen), chosen.shape[1])
        return [counts, chosen.ravel(), judged.ravel(), together.ravel(), traits, names]
