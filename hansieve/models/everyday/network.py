"""Runs the everyday network over a page."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hansieve.archive import Archive, Array
from hansieve.document import EVERYDAY, Layout
from hansieve.lexicon import Lexicon
from hansieve.models.characters import Characters, run_cuts
from hansieve.models.everyday import shortlist
from hansieve.models.everyday.page import Page
from hansieve.models.members import JudgingMember
from hansieve.models.network import Network, Reading
from hansieve.models.proposals import GAP, LIKELY_NAME, PHRASE, QUOTATION, TRAITS, Proposals
from hansieve.models.scorer import sigmoid
from hansieve.models.search import IMPOSSIBLE, ranges
from hansieve.models.vocabulary import Vocabulary

_NEGLIGIBLE_LOGIT = -5.5  # a link that is this much worse than its anaphor's best choice is dropped


@dataclass(frozen=True)
class PageReading(Reading):
    passage: Page

    def propose(
        self, convention: str, cuts: Array, given: Array | None = None, least: float = 0
    ) -> Proposals:
        spans, logits = self._found(EVERYDAY, cuts, given, least)
        edges = self.edges.copy()
        edges[~cuts[:-1], shortlist.GAP_BEFORE] = -np.inf
        if given is not None:  # a dropped subject stands before a verb, not before or in what the user gave
            edges[ranges(*given.T)[1], shortlist.GAP_BEFORE] = -np.inf
        found = shortlist.shortlist(self.passage, spans, logits[:, 0], edges)
        if not len(found.spans):
            return Proposals.none()
        inputs = shortlist.linker_inputs(self.passage, found)
        pairs, judged, (together, traits, names) = self._linked(self.network.members[0], EVERYDAY, inputs)

        described = self._traits(found, traits, names)
        is_named, anaphors = described["is_name"] > LIKELY_NAME, pairs[:, 0]
        best = np.maximum.reduceat(judged, run_cuts(anaphors)[:-1]).clip(0)
        is_rival = judged > best[anaphors] + _NEGLIGIBLE_LOGIT
        kept = is_rival | (is_named[anaphors] & is_named[pairs[:, 1]] & (judged > IMPOSSIBLE / 2))
        starts, ends = found.spans.T
        ends = np.select([found.kinds == GAP, found.kinds == QUOTATION], [starts, starts + 1], ends)
        as_phrases = np.where(found.kinds == PHRASE, np.append(logits[:, 1], 0)[found.origins], -np.inf)
        logits = np.stack([found.logits, as_phrases], axis=1, dtype=np.float32)
        return Proposals(
            np.stack([starts, ends], 1), logits, described, pairs[kept], judged[kept], together[kept]
        )

    def _traits(self, found: shortlist.Shortlist, logits: Array, names: Array) -> Array:
        traits = np.zeros(len(logits), TRAITS)
        traits["kind"] = found.kinds
        traits["turn"] = 2 * self.passage.offsets[found.turns // 2] + found.turns % 2
        traits["type"] = logits[:, 1 : 1 + len(shortlist.TYPES)].argmax(axis=1)
        traits["female"] = sigmoid(logits[:, -1] - logits[:, -2])
        bounds = names.argmax(axis=1)
        # A name is only as sure as both of its ends.
        sureness = 1 / np.exp(names - names.max(axis=1, keepdims=True)).sum(axis=1).prod(axis=1)
        is_possible = (found.kinds == PHRASE) & (bounds[:, 0] <= bounds[:, 1])
        traits["is_name"] = sigmoid(logits[:, 0]) * np.sqrt(sureness) * is_possible
        traits["name"] = self.passage.to_text(found.spans[:, :1] + bounds + [0, 1])
        return traits


class EverydayNetwork(Network):
    reading = PageReading

    @classmethod
    def of(cls, archive: Archive, vocabulary: Vocabulary, encode: Callable[[str], Array] | None) -> "Network":
        return cls(archive.header["labels"], [JudgingMember(archive, 0, 1)], vocabulary, encode)

    def prepared(self, characters: Characters, layout: Layout, lexicon: Lexicon) -> Page:
        return Page.laid_out(characters, layout, lexicon)

    def reader_inputs(self, passage: Characters) -> dict[str, Array]:
        assert isinstance(passage, Page)
        return shortlist.reader_inputs(passage, self.vocabulary)
