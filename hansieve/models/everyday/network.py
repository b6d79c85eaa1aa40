"""Runs the everyday network over a page."""

from dataclasses import dataclass

import numpy as np

from hansieve.archive import Array
from hansieve.document import EVERYDAY, Layout
from hansieve.lexicon import Lexicon
from hansieve.models.characters import Characters
from hansieve.models.everyday import shortlist
from hansieve.models.everyday.page import Page
from hansieve.models.members import JudgingMember
from hansieve.models.network import Network, Reading
from hansieve.models.proposals import GAP, LIKELY_NAME, PHRASE, QUOTATION, TRAITS, Proposals
from hansieve.models.scorer import sigmoid
from hansieve.models.search import ranges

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
        links, rests = self._linked(EVERYDAY, inputs)
        described = self._traits(found, *map(self.network.mean, zip(*rests, strict=True)))

        anaphors, antecedents = links.pairs.T
        best = np.zeros(len(described), dtype=np.float32)
        np.maximum.at(best, anaphors, links.logits)
        is_rival, is_named = (
            links.logits > best[anaphors] + _NEGLIGIBLE_LOGIT,
            described["is_name"] > LIKELY_NAME,
        )
        links = links.where(is_rival | (is_named[anaphors] & is_named[antecedents]))
        starts, ends = found.spans.T
        ends = np.select([found.kinds == GAP, found.kinds == QUOTATION], [starts, starts + 1], ends)
        as_phrases = np.where(found.kinds == PHRASE, np.append(logits[:, 1], 0)[found.origins], -np.inf)
        logits = np.stack([found.logits, as_phrases], axis=1, dtype=np.float32)
        return Proposals(np.stack([starts, ends], 1), logits, described, *links)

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
    member = JudgingMember
    reading = PageReading

    def prepared(self, characters: Characters, layout: Layout, lexicon: Lexicon) -> Page:
        return Page.laid_out(characters, layout, lexicon)

    def reader_inputs(self, passage: Characters) -> dict[str, Array]:
        assert isinstance(passage, Page)
        return shortlist.reader_inputs(passage, self.vocabulary)
