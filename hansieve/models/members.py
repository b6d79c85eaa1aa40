"""The graphs of one network among several whose logits are averaged."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from hansieve.archive import Archive, Array
from hansieve.models.graphs import Graph

# Annotation conventions that every character network knows, beside the genres of its corpus.
PLAIN_TEXT = "(plain text)"
ANY_GENRE = "(any genre)"


class Shortlisted(NamedTuple):
    """The antecedents that were scored, for each mention in turn."""

    counts: Array  # for each mention
    antecedents: Array
    logits: Array


class Member:
    def __init__(self, archive: Archive, number: int, weight: float) -> None:
        self.weight = weight
        self._archive, self._number = archive, number
        self._graphs: dict[str, Graph] = {}

    def graph(self, head: str) -> Graph:
        if head not in self._graphs:
            self._graphs[head] = Graph(self._archive.arrays[f"{head}/{self._number}"])
        return self._graphs[head]

    def convention(self, name: str) -> Array:
        known = self._archive.header["conventions"]
        return np.array([known.index(name if name in known else ANY_GENRE)])

    def link(self, inputs: Mapping[str, Array]) -> list[Array]:
        """The columns of `Shortlisted`, and then whatever else this kind of member says."""
        chosen, _, logits = self.graph("linker")(inputs)
        return [np.full(len(chosen), chosen.shape[1]), chosen.ravel(), logits.ravel()]


class JudgingMember(Member):
    """Its judge corrects its links. It also gives each pair's own logit, and the traits and names."""

    def link(self, inputs: Mapping[str, Array]) -> list[Array]:
        chosen, links, together, pair, mentions, traits, names, _ = self.graph("linker")(inputs)
        (judged,) = self.graph("judge")(
            {"chosen": chosen, "links": links, "pair": pair, "mentions": mentions}
        )
        counts = np.full(len(chosen), chosen.shape[1])
        return [counts, chosen.ravel(), judged.ravel(), together.ravel(), traits, names]
