"""What a network proposes for a document: likely mentions, and likely links between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap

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
    def none(cls) -> "Proposals":
        pairs, logits = np.zeros((0, 2), dtype=np.int64), np.zeros(0, dtype=np.float32)
        return cls(pairs, np.zeros((0, 2), dtype=np.float32), np.zeros(0, TRAITS), pairs, logits, logits)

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

    def over_words(self, words: Array, text_starts: Array) -> "Proposals":
        """Count spans in words. Drop those that start or end inside one, and a gap before a text's first."""
        first, last = find(words[:, 0], self.spans[:, 0]), find(words[:, 1], self.spans[:, 1])
        opens_text = (self.spans[:, 0] == self.spans[:, 1]) & np.isin(self.spans[:, 0], text_starts)
        kept = (first > 0) & (last > 0) & ~opens_text
        links = (np.cumsum(kept, dtype=np.int32) - 1)[self.links]
        return self._part(
            np.stack([first - 1, last], axis=1), kept, links, kept[self.links[:, 0]] & kept[self.links[:, 1]]
        )

    def by_text(self, first_words: Array, text_starts: Array) -> Iterator["Proposals"]:
        """Each text's own, counted from its first word and from the position at which it starts."""
        owners = np.searchsorted(first_words, self.spans[:, 0], "right") - 1
        cuts = np.searchsorted(owners, np.arange(len(first_words) + 1))
        spans, traits = self.spans - first_words[owners, None], self.traits.copy()
        is_described = traits["name"][:, 1] > 0
        shifts = text_starts[owners] * is_described
        traits["turn"] -= 2 * shifts
        traits["name"] -= shifts[:, None]
        link_cuts = np.searchsorted(self.links[:, 0], cuts)
        links = self.links - cuts.astype(np.int32)[owners][self.links[:, :1]]
        for rows, pairs in zip(_slices(cuts), _slices(link_cuts), strict=True):
            mentions = spans[rows], self.logits[rows], traits[rows]
            yield Proposals(*mentions, links[pairs], self.link_logits[pairs], self.pair_logits[pairs])

    def _part(self, spans: Array, kept: Array, links: Array, linked: Array) -> "Proposals":
        mentions = spans[kept], self.logits[kept], self.traits[kept]
        return Proposals(*mentions, links[linked], self.link_logits[linked], self.pair_logits[linked])


def _slices(cuts: Array) -> Iterator[slice]:
    return starmap(slice, pairwise(cuts.tolist()))
