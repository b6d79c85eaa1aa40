"""What the everyday network is taught about a text, and the random excerpts in which it is taught."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from hansieve.archive import Array
from hansieve.document import Layout
from hansieve.formats.labelled import LabelledEntity
from hansieve.lexicon import Lexicon
from hansieve.models.characters import Characters
from hansieve.models.everyday.page import Page
from hansieve.models.everyday.shortlist import GENDERS, NAME_REACH, TYPES
from hansieve.models.proposals import GAP, PHRASE, QUOTATION
from hansieve.training.everyday.corpora import LabelledText
from hansieve.training.network.lessons import IGNORED, WordLesson, excerpt_bounds

# A row for each labelled phrase, gap and quotation. A name's first and last characters count from `start`.
LABEL = np.dtype(
    [(name, np.int64) for name in ("start", "end", "kind", "entity", "type", "gender", "first", "last")]
)
_LONGEST_EXCERPT = 2400
_SHORT_SHARE = 0.4  # of the excerpts of a long text
_SHORT_TEXT = 300
_REFLOWED_SHARE = 0.2  # of excerpts have a paragraph for each sentence, as some files do


@dataclass(frozen=True)
class PageLesson:
    """All spans count the characters of `page`, which starts at `offset` in its text."""

    source: str  # the whole text's characters, by which the encoder's vectors are cached
    offset: int
    page: Page
    convention: str
    layers: frozenset[str]
    weight: float
    words: WordLesson
    labels: Array

    @classmethod
    def of(
        cls, text: LabelledText, layout: Layout, label_set: dict[str, list[str]], lexicon: Lexicon
    ) -> "PageLesson":
        annotated = text.document
        characters = Characters.of(layout.folded, annotated.sentences or [], annotated.speakers or [])
        page = Page.laid_out(characters, layout, lexicon)
        rows = [
            row
            for number, entity in enumerate(text.entities, 1)
            for row in _labels(entity, number, annotated.text, page, lexicon)
        ]
        words = WordLesson.of(annotated, page, label_set)
        return cls(
            page.chars, 0, page, text.convention, text.layers, text.weight, words, np.array(rows, dtype=LABEL)
        )

    def __len__(self) -> int:
        return len(self.page)

    def excerpts(self, chance: random.Random) -> Iterator["PageLesson"]:
        short_share = _SHORT_SHARE * (len(self) > _SHORT_TEXT)
        for start, end in excerpt_bounds(self.page, chance, _LONGEST_EXCERPT, short_share):
            labels = self.labels[(self.labels["start"] >= start) & (self.labels["end"] <= end)]
            labels["start"] -= start
            labels["end"] -= start
            page = self.page[start:end]
            if chance.random() < _REFLOWED_SHARE and not page.speakers.any():
                page = replace(page, paragraphs=page.sentences + 1)
            yield replace(self, offset=start, page=page, words=self.words.between(start, end), labels=labels)


def _labels(
    entity: LabelledEntity, number: int, text: str, page: Page, lexicon: Lexicon
) -> Iterator[tuple[int, ...]]:
    spans = page.from_text(entity.mentions).tolist()
    said = Counter(page.chars[start:end] for start, end in spans)
    votes = [sum(said[word] for word in lexicon.lists[f"{gender}_pronouns"]) for gender in GENDERS]
    gender = votes.index(max(votes)) if max(votes) > 3 * min(votes) else IGNORED
    traits = number, TYPES.index(entity.type) if entity.type in TYPES else IGNORED, gender
    names = sorted(entity.spelt_names(text), key=len, reverse=True)
    for (low, high), (start, end) in zip(entity.mentions, spans, strict=True):
        places = [(at, at + len(name)) for name in names if (at := text.rfind(name, low, high)) >= 0]
        first, stop = (page.from_text(places[:1]) - start).ravel().tolist() or (0, 0)
        name = (first, stop - 1) if first < stop <= NAME_REACH else (IGNORED, IGNORED)
        if start < end:
            yield start, end, PHRASE, *traits, *name
    for kind, positions in ((GAP, entity.dropped), (QUOTATION, entity.quotes)):
        for start in np.searchsorted(page.offsets, positions).tolist():
            if start < len(page):
                yield start, start + 1, kind, *traits, IGNORED, IGNORED
