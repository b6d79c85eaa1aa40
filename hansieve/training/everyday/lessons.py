"""What the everyday network is taught about a text, and the random excerpts in which it is taught."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from hansieve.archive import Array
from hansieve.document import EVERYDAY, Layout, longest_only
from hansieve.formats.labelled import LabelledEntity
from hansieve.lexicon import Lexicon
from hansieve.models.characters import Characters, changes
from hansieve.models.everyday.page import Page
from hansieve.models.everyday.shortlist import GENDERS, NAME_REACH, TYPES
from hansieve.models.members import ANY_GENRE, PLAIN_TEXT
from hansieve.models.proposals import GAP, PHRASE, QUOTATION
from hansieve.training.everyday.corpora import LabelledText
from hansieve.training.network.lessons import IGNORED, WordLesson, excerpt_bounds, less_known

# A row for each labelled phrase, gap and quotation. A name's first and last characters count from `start`.
LABEL = np.dtype(
    [(name, np.int64) for name in ("start", "end", "kind", "entity", "type", "gender", "first", "last")]
)
_LONGEST_EXCERPT = 2400
_SHORT_SHARE, _CORPUS_SHORT_SHARE = 0.4, 0.1  # of the excerpts of a long text
_SHORT_TEXT = 300
_REFLOWED_SHARE = 0.25  # of excerpts have a paragraph for each sentence, as some files do


@dataclass(frozen=True)
class PageLesson:
    """All spans count the characters of `page`, which starts at `offset` in its text."""

    source: str  # the whole text's characters, by which the encoder's vectors are cached
    offset: int
    page: Page
    convention: str  # `everyday`, or a corpus's genre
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
        is_everyday = text.convention == EVERYDAY
        page = (Page.laid_out if is_everyday else Page.of_corpus)(characters, layout, lexicon)
        convention = EVERYDAY if is_everyday else annotated.genre or ANY_GENRE
        rows = [
            row
            for number, entity in enumerate(text.entities, 1)
            for row in _labels(entity, number, annotated.text, page, lexicon)
        ]
        words = WordLesson.of(annotated, page, label_set)
        return cls(
            page.chars, 0, page, convention, text.layers, text.weight, words, np.array(rows, dtype=LABEL)
        )

    def __len__(self) -> int:
        return len(self.page)

    def excerpts(self, chance: random.Random) -> Iterator["PageLesson"]:
        is_everyday = self.convention == EVERYDAY
        short_share = (_SHORT_SHARE if is_everyday else _CORPUS_SHORT_SHARE) * (len(self) > _SHORT_TEXT)
        for start, end in excerpt_bounds(self.page, chance, _LONGEST_EXCERPT, short_share):
            labels = self.labels[(self.labels["start"] >= start) & (self.labels["end"] <= end)]
            labels["start"] -= start
            labels["end"] -= start
            page = self.page[start:end]
            part = replace(self, offset=start, page=page, words=self.words.between(start, end), labels=labels)
            yield part._perhaps_reflowed(chance) if is_everyday else part._with_less_known(chance)

    def _perhaps_reflowed(self, chance: random.Random) -> "PageLesson":
        if chance.random() < _REFLOWED_SHARE and not self.page.speakers.any():
            starts = chance.choice([changes(self.page.sentences), self.page.unquoted_sentence_starts()])
            return replace(self, page=replace(self.page, paragraphs=np.cumsum(starts)).regrouped())
        return self

    def _with_less_known(self, chance: random.Random) -> "PageLesson":
        """A corpus marks nothing that is mentioned only once, so what the excerpt leaves alone goes too."""
        convention, keeps_speakers = less_known(self.convention, chance)
        spans = self.labels[["start", "end"]].tolist()
        by_entity = defaultdict(list)
        for span, entity in zip(spans, self.labels["entity"].tolist(), strict=True):
            by_entity[entity].append(span)
        chains = [each for each in by_entity.values() if len(each) > 1]
        kept = set(chain(*(longest_only(chains) if convention == PLAIN_TEXT else chains)))
        return replace(
            self,
            convention=convention,
            page=self.page.spoken_by(self.page.speakers * keeps_speakers),
            labels=self.labels[np.array([span in kept for span in spans], dtype=bool)],
        )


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
