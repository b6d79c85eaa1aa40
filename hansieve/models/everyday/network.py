"""Runs the everyday network over a page."""

from dataclasses import dataclass

import numpy as np

from hansieve.archive import Array
from hansieve.document import EVERYDAY
from hansieve.models.characters import Characters
from hansieve.models.everyday import shortlist
from hansieve.models.everyday.page import Page
from hansieve.models.network import Network, Reading
from hansieve.models.proposals import GAP, LIKELY_NAME, PHRASE, QUOTATION, TRAITS, Proposals
from hansieve.models.scorer import sigmoid
from hansieve.models.search import IMPOSSIBLE

_NEGLIGIBLE_LOGIT = -5.5  # a link that is this much worse than its anaphor's best choice is dropped


@dataclass(frozen=True)
class PageReading(Reading):
    passage: Page

    def propose(
        self, convention: str, cuts: Array, given: Array | None = None, least: float = 0
    ) -> Proposals:
        inputs = self.states[0] | {"convention": np.array([self.network.conventions.index(EVERYDAY)])}
        spans, logits = self._found(inputs, cuts, given, least)
        edges = self.edges.copy()
        edges[~cuts[:-1], shortlist.GAP_BEFORE] = -np.inf
        found = shortlist.shortlist(self.passage, spans, logits[:, 0], edges)
        if not len(found.spans):
            return Proposals.none()
        linked = self.network.graph("linker")(inputs | shortlist.linker_inputs(self.passage, found))
        chosen, links, together, pair, mentions, traits, names, _ = linked
        evidence = {"chosen": chosen, "links": links, "pair": pair, "mentions": mentions}
        entities = shortlist.likeliest_entities(chosen, links)
        (judged,) = self.network.graph("judge")(evidence | {"entities": entities})

        described = self._traits(found, traits, names)
        is_named = described["is_name"] > LIKELY_NAME
        is_rival = judged > judged.max(axis=1, initial=0, keepdims=True) + _NEGLIGIBLE_LOGIT
        kept = is_rival | (is_named[:, None] & is_named[chosen] & (links > IMPOSSIBLE / 2))
        pairs = np.stack([np.nonzero(kept)[0], chosen[kept]], axis=1)
        starts, ends = found.spans.T
        ends = np.select([found.kinds == GAP, found.kinds == QUOTATION], [starts, starts + 1], ends)
        as_phrases = np.where(found.kinds == PHRASE, np.append(logits[:, 1], 0)[found.origins], -np.inf)
        logits = np.stack([found.logits, as_phrases], axis=1, dtype=np.float32)
        return Proposals(np.stack([starts, ends], 1), logits, described, pairs, judged[kept], together[kept])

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
    def read(self, passage: Characters) -> PageReading:
        assert isinstance(passage, Page)
        return PageReading(
            self, passage, *self._read(passage, shortlist.reader_inputs(passage, self.vocabulary))
        )
