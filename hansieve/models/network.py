"""Runs the character network: word boundaries, word labels, mention spans and links."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from hansieve.archive import Archive, Array
from hansieve.models import search
from hansieve.models.characters import Characters
from hansieve.models.graphs import Graph
from hansieve.models.proposals import TRAITS, UNPROPOSED_LOGIT, Proposals
from hansieve.models.vocabulary import Vocabulary

# Annotation conventions that every network knows, beside the genres of its corpus.
PLAIN_TEXT = "(plain text)"
ANY_GENRE = "(any genre)"
_UNCHOSEN_LOGIT = -12.0
_AS_NUMBER = np.array([1 << 32, 1])


@dataclass(frozen=True)
class Reading:
    """A passage that the network has read. Each head is computed only if it is asked for."""

    network: "Network"
    passage: Characters
    states: list[dict[str, Array]]  # from each member of the network
    edges: Array  # (characters, 3): the logits of ending a word, starting a phrase and ending one

    def label_words(self, spans: Array) -> dict[str, Array]:
        (logits,) = self.network.graph("tagger")({**self.states[0], "spans": spans})
        cuts = np.cumsum([len(labels) for labels in self.network.labels.values()])
        return dict(zip(self.network.labels, np.split(logits, cuts[:-1], axis=1), strict=True))

    def propose(
        self, convention: str, cuts: Array, given: Array | None = None, least: float = 0
    ) -> Proposals:
        """`cuts` marks the only positions at which a mention may start or end.

        The `given` spans are always tried, and their logits are raised to `least`.
        """
        known = self.network.conventions
        inputs = {"convention": np.array([known.index(convention if convention in known else ANY_GENRE)])}
        spans, logits = self._found(inputs, cuts, given, least)
        kept = search.likeliest(spans, logits[:, 0], len(self.passage))
        spans, logits = spans[kept], logits[kept]
        if len(spans) < 2:
            return Proposals.unlinked(spans, logits)
        inputs |= search.linker_inputs(self.passage, spans) | {"logits": logits[:, 0].copy()}
        tables = []
        for chosen, _, found in self._ask("linker", inputs):
            table = np.full((len(spans), len(spans)), _UNCHOSEN_LOGIT, dtype=np.float32)
            anaphors, ranks = np.nonzero(found > _UNCHOSEN_LOGIT)
            table[anaphors, chosen[anaphors, ranks]] = found[anaphors, ranks]
            tables.append(table)
        link_logits = self.network.mean(tables)
        likely = link_logits > UNPROPOSED_LOGIT
        found = link_logits[likely]
        return Proposals(spans, logits, np.zeros(len(spans), TRAITS), np.argwhere(likely), found, found)

    def _found(
        self, inputs: dict[str, Array], cuts: Array, given: Array | None, least: float
    ) -> tuple[Array, Array]:
        """The spans worth trying, and the finder's logits for them."""
        may_start, may_end = (self.edges[:, 1:3] > search.EDGE_LOGIT).T
        spans = search.spans_between(self.passage, may_start & cuts[:-1], may_end & cuts[1:])
        if given is not None:
            spans = np.concatenate([given, spans[~np.isin(spans @ _AS_NUMBER, given @ _AS_NUMBER)]])
        if not len(spans):
            return spans, np.zeros((0, 2), dtype=np.float32)
        logits = self.network.mean([found for (found,) in self._ask("finder", inputs | {"spans": spans})])
        if given is not None:
            logits[: len(given)] = np.maximum(logits[: len(given)], least)
        return spans, logits

    def _ask(self, head: str, inputs: dict[str, Array]) -> list[list[Array]]:
        return [
            self.network.graph(head, member)(states | inputs) for member, states in enumerate(self.states)
        ]


class Network:
    """One member, or several whose logits are averaged. Only the first labels words."""

    def __init__(
        self, archive: Archive, vocabulary: Vocabulary, encode: Callable[[str], Array] | None
    ) -> None:
        self.labels: dict[str, list[str]] = archive.header["labels"]
        self.conventions: list[str] = archive.header["conventions"]
        self._weights: list[float] = archive.header["weights"]
        self._archive = archive
        self.vocabulary = vocabulary
        self._encode = encode
        self._graphs: dict[str, Graph] = {}

    def graph(self, head: str, member: int = 0) -> Graph:
        name = f"{head}/{member}"
        if name not in self._graphs:
            self._graphs[name] = Graph(self._archive.arrays[name])
        return self._graphs[name]

    def mean(self, logits: Sequence[Array]) -> Array:
        weighted = [weight * each for weight, each in zip(self._weights, logits, strict=True)]
        return sum(weighted[1:], start=weighted[0])

    def read(self, passage: Characters) -> Reading:
        return Reading(self, passage, *self._read(passage, search.encoder_inputs(passage, self.vocabulary)))

    def _read(self, passage: Characters, inputs: dict[str, Array]) -> tuple[list[dict[str, Array]], Array]:
        if self._encode:
            inputs["encoded"] = self._encode(passage.chars)
        read = [self.graph("reader", member)(inputs) for member in range(len(self._weights))]
        states = [{"states": states, "repeats": inputs["repeats"]} for states, _ in read]
        return states, self.mean([edges for _, edges in read])
