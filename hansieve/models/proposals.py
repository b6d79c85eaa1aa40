"""What a network proposes for a document: likely mentions, and likely links between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hansieve.archive import Array
from hansieve.models.vocabulary import find

UNPROPOSED_LOGIT = -8.0  # a link this unlikely is dropped, and what is not proposed counts as this unlikely
LIKELY_NAME = 0.5  # the `is_name` above which a mention has a name
PHRASE, GAP, QUOTATION = range(3)
# What the everyday network also says of each mention. Positions count the code points of the text.
TRAITS = np.dtype(
    [
        ("kind", np.int8),
        ("turn", np.int32),  # twice the position at which it is linked
        ("name", np.int32, 2),
        ("is_name", np.float32),
        ("type", np.int8),
        ("female", np.float32),
    ]
)


@dataclass(frozen=True)
class Proposals:
    """A gap has an empty span, and a quotation that of its opening mark. Links are pairs of indices."""

    spans: Array
    logits: Array  # (spans, 2): of being a mention, and of being a noun phrase
    traits: Array
    links: Array  # (links, 2): anaphor, antecedent
    link_logits: Array  # against "no antecedent", which is 0
    pair_logits: Array  # that the two corefer, whatever other antecedents there are

    @classmethod
    def unlinked(cls, spans: Array, logits: Array) -> "Proposals":
        none = np.zeros(0, dtype=np.float32)
        return cls(spans, logits, np.zeros(len(spans), TRAITS), np.zeros((0, 2), dtype=np.int64), none, none)

    @classmethod
    def none(cls) -> "Proposals":
        return cls.unlinked(np.zeros((0, 2), dtype=np.int64), np.zeros((0, 2), dtype=np.float32))

    @classmethod
    def joined(cls, passages: Sequence[tuple[int, int, "Proposals"]]) -> "Proposals":
        """One document's, from each passage's start, the start of its new part and its proposals."""
        parts = [cls.none()]
        numbers: dict[tuple[int, int], int] = {}
        for start, new, found in passages:
            spans = found.spans + start
            is_new = spans[:, 0] >= new
            for first, last in spans[is_new].tolist():
                numbers[first, last] = len(numbers)
            links = np.array([numbers.get((s, e), -1) for s, e in spans.tolist()], np.int64)[found.links]
            parts.append(found._part(spans, is_new, links, is_new[found.links[:, 0]] & (links[:, 1] >= 0)))
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def over_words(self, words: Array) -> "Proposals":
        """Count spans in words, and drop those that start or end inside one."""
        first, last = find(words[:, 0], self.spans[:, 0]), find(words[:, 1], self.spans[:, 1])
        kept = (first > 0) & (last > 0)
        links = (np.cumsum(kept, dtype=np.int32) - 1)[self.links]
        return self._part(
            np.stack([first - 1, last], axis=1), kept, links, kept[self.links[:, 0]] & kept[self.links[:, 1]]
        )

    def _part(self, spans: Array, kept: Array, links: Array, linked: Array) -> "Proposals":
        mentions = spans[kept], self.logits[kept], self.traits[kept]
        return Proposals(*mentions, links[linked], self.link_logits[linked], self.pair_logits[linked])
