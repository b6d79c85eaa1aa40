"""Runs the character network: word boundaries, word labels, mention spans and links.

A passage may hold several short texts. They share the work on arrays, but each goes through the graphs by
itself, since those take the scale of their integers from all that they are given.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np

from hansieve.archive import Archive, Array
from hansieve.document import Layout
from hansieve.lexicon import Lexicon
from hansieve.models import search
from hansieve.models.characters import Characters, run_cuts
from hansieve.models.members import AS_NUMBER, Links, Member, as_pairs
from hansieve.models.proposals import TRAITS, UNPROPOSED_LOGIT, Proposals
from hansieve.models.vocabulary import Vocabulary

Inputs = Mapping[str, Array]


@dataclass(frozen=True)
class Reading:
    """A passage that the network has read. Each head is computed only if it is asked for."""

    network: "Network"
    passage: Characters
    states: Mapping[Member, Sequence[Inputs]]  # of each text
    edges: Array  # (characters, 3): the logits of ending a word, starting a phrase and ending one

    def label_words(self, spans: Array) -> dict[str, Array]:
        tagger, labels = self.network.members[0], self.network.labels
        (logits,) = self._ask(tagger, tagger.graph("tagger"), {"spans": spans})
        cuts = np.cumsum([len(each) for each in labels.values()])
        return dict(zip(labels, np.split(logits, cuts[:-1], axis=1), strict=True))

    def propose(
        self, convention: str, cuts: Array, given: Array | None = None, least: float = 0
    ) -> Proposals:
        """`cuts` marks the only positions at which a mention may start or end.

        The `given` spans are always tried, and their logits are raised to `least`.
        """
        spans, logits = self._found(convention, cuts, given, least)
        kept = search.likeliest(self.passage, spans, logits[:, 0], self.network.least_mention)
        spans, logits = spans[kept], logits[kept]
        if not len(spans):
            return Proposals.none()
        inputs = self.network.linker_inputs(self.passage, spans, logits[:, 0].copy())
        links, _ = self._linked(convention, inputs)
        likely = links.where(links.logits > UNPROPOSED_LOGIT)
        return Proposals(spans, logits, np.zeros(len(spans), TRAITS), *likely)

    def _found(self, convention: str, cuts: Array, given: Array | None, least: float) -> tuple[Array, Array]:
        """The spans worth trying, and the finder's logits for them."""
        may_start, may_end = (self.edges[:, 1:3] > search.EDGE_LOGIT).T
        spans = search.spans_between(self.passage, may_start & cuts[:-1], may_end & cuts[1:])
        if given is not None:
            spans = as_pairs(np.union1d(given @ AS_NUMBER, spans @ AS_NUMBER))
        if not len(spans):
            return spans, np.zeros((0, 2), dtype=np.float32)
        logits = self.network.mean(
            [self._ask(each, each.graph("finder"), {"spans": spans}, convention)[0] for each in self.states]
        )
        if given is not None:
            is_given = np.isin(spans @ AS_NUMBER, given @ AS_NUMBER)
            logits[is_given] = np.maximum(logits[is_given], least)
        return spans, logits

    def _linked(self, convention: str, inputs: Inputs) -> tuple[Links, list[list[Array]]]:
        """The members' mean links, and what else each of them says."""
        texts = self.passage.texts[inputs["spans"][:, 0]]
        firsts, links, rests = np.searchsorted(texts, texts), [], []
        for member in self.states:
            counts, chosen, logits, pair_logits, *rest = self._ask(member, member.link, inputs, convention)
            anaphors = np.arange(len(texts)).repeat(counts)
            scored = Links(np.stack([anaphors, chosen + firsts[anaphors]], axis=1), logits, pair_logits)
            links.append(scored.where(logits > search.IMPOSSIBLE / 2))
            rests.append(rest)
        return Links.mean(links, [member.weight for member in self.states]), rests

    def _ask(
        self, member: Member, head: Callable[[Inputs], list[Array]], rows: Inputs, convention: str = ""
    ) -> list[Array]:
        """A head's answers for each text, joined. `rows` has a row for each of its spans, text by text."""
        starts = self.passage.text_cuts()
        owners = np.searchsorted(starts, rows["spans"][:, 0], "right") - 1
        rows = {**rows, "spans": rows["spans"] - starts[owners, None]}
        shared = {"convention": member.convention(convention)} if convention else {}
        cuts, states = run_cuts(owners), self.states[member]
        answers = [
            head({**states[text], **shared, **_share(rows, start, end)})
            for text, (start, end) in zip(owners[cuts[:-1]].tolist(), pairwise(cuts.tolist()), strict=True)
        ]
        return list(map(np.concatenate, zip(*answers, strict=True)))


class Network:
    """One member, or several whose logits are averaged. Only the first labels words."""

    member: ClassVar[type[Member]] = Member
    reading: ClassVar[type[Reading]] = Reading

    def __init__(
        self,
        labels: dict[str, list[str]],
        members: Sequence[Member],
        vocabulary: Vocabulary,
        encode: Callable[[str], Array] | None,
        least_mention: float = search.MENTION_LOGIT,
    ) -> None:
        self.least_mention = least_mention  # the logit that a span needs to be linked
        self.labels, self.members, self.vocabulary, self._encode = labels, members, vocabulary, encode

    @classmethod
    def of(cls, archive: Archive, vocabulary: Vocabulary, encode: Callable[[str], Array] | None) -> "Network":
        least_mention = archive.header.get("least_mention", search.MENTION_LOGIT)
        return cls(archive.header["labels"], cls.member.all_of(archive), vocabulary, encode, least_mention)

    def prepared(self, characters: Characters, layout: Layout, lexicon: Lexicon) -> Characters:
        """With whatever else this network reads of each character."""
        return characters

    def reader_inputs(self, passage: Characters) -> dict[str, Array]:
        return search.encoder_inputs(passage, self.vocabulary)

    def linker_inputs(self, passage: Characters, spans: Array, logits: Array) -> dict[str, Array]:
        return search.linker_inputs(passage, spans) | {"logits": logits}

    def mean(self, logits: Sequence[Array]) -> Array:
        weighted = [member.weight * each for member, each in zip(self.members, logits, strict=True)]
        return sum(weighted[1:], start=weighted[0])

    def read(self, passage: Characters) -> Reading:
        inputs = self.reader_inputs(passage)
        states: dict[Member, list[Inputs]] = {member: [] for member in self.members}
        edges: dict[Member, list[Array]] = {member: [] for member in self.members}
        for start, end in pairwise(passage.text_cuts().tolist()):
            own = _share(inputs, start, end)
            if self._encode:
                own["encoded"] = self._encode(passage.chars[start:end])
            for member in self.members:
                read, logits = member.graph("reader")(own)
                states[member].append({"states": read, "repeats": own["repeats"]})
                edges[member].append(logits)
        shared = min(each[0].shape[1] for each in edges.values())  # the edges that every member knows
        means = self.mean([np.concatenate(each)[:, :shared] for each in edges.values()])
        return self.reading(self, passage, states, means)


def _share(arrays: Inputs, start: int, end: int) -> dict[str, Array]:
    return {name: values[start:end] for name, values in arrays.items()}
