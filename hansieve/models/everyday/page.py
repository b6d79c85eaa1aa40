"""A document as the everyday network reads it: its characters, and the place of each in the layout."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from hansieve.archive import Array
from hansieve.document import Layout, Span
from hansieve.lexicon import Lexicon
from hansieve.models.characters import Characters

LAYOUT_FEATURES = 12
_FEWEST_LINES = 6


@dataclass(frozen=True)
class Page(Characters):
    """Clauses and paragraphs are numbered in order. The other columns are 0 outside such a stretch."""

    at_once: ClassVar[int] = 4500
    context: ClassVar[int] = 1000

    clauses: Array
    paragraphs: Array
    quotations: Array
    inner_quotations: Array
    headings: Array
    rows: Array
    labels: Array

    @classmethod
    def laid_out(cls, characters: Characters, layout: Layout, lexicon: Lexicon) -> "Page":
        def numbered(spans: Sequence[Span]) -> Array:
            numbers = np.zeros(len(characters), dtype=np.int32)
            for number, (start, end) in enumerate(characters.from_text(spans).tolist(), 1):
                numbers[start:end] = number
            return numbers

        breaks = [found.end() for found in lexicon.pattern("clause_break").finditer(characters.chars)]
        starts_clause = np.zeros(len(characters) + 1, dtype=bool)
        starts_clause[breaks] = starts_clause[characters.sentence_cuts()] = True
        page = cls(
            **vars(characters),
            clauses=np.cumsum(starts_clause[:-1], dtype=np.int32),
            paragraphs=numbered(layout.paragraphs),
            quotations=numbered([each[:2] for each in layout.quotations if not each.is_inner]),
            inner_quotations=numbered([each[:2] for each in layout.quotations if each.is_inner]),
            headings=numbered(layout.headings),
            rows=numbered(layout.rows),
            labels=numbered(layout.labels),
        )
        return page.regrouped()

    @classmethod
    def of_corpus(cls, characters: Characters, layout: Layout, lexicon: Lexicon) -> "Page":
        """A corpus's lines are only its sentences, so its speakers' turns stand for paragraphs."""
        bare = Layout(layout.prose, layout.folded, layout.quotations)
        return cls.laid_out(characters, bare, lexicon).spoken_by(characters.speakers)

    def spoken_by(self, speakers: Array) -> "Page":
        return replace(self, speakers=speakers, paragraphs=np.cumsum(changes(speakers), dtype=np.int32))

    def unquoted_sentence_starts(self) -> Array:
        """Whether each character starts a sentence, if a quotation is taken whole."""
        starts: Array = changes(self.sentences) & (changes(self.quotations) | (self.quotations == 0))
        return starts

    def _is_listed(self) -> bool:
        """Whether each sentence has a line of its own, so that a line's end says nothing."""
        if self.paragraphs[-1] - self.paragraphs[0] < _FEWEST_LINES:
            return False
        starts = self.unquoted_sentence_starts()
        return bool((changes(self.paragraphs) & starts).sum() > 0.9 * starts.sum())

    def regrouped(self) -> "Page":
        """With the paragraphs that such a text most likely had: what follows a speech tells who spoke."""
        if not (self.quotations.any() and self._is_listed()):
            return self
        starts = np.flatnonzero(self.unquoted_sentence_starts())
        is_speech = self.quotations[starts] > 0
        quotes_nobody = np.maximum.reduceat(self.quotations, starts) == 0
        opens = changes(self.paragraphs)
        opens[starts[1:][is_speech[:-1] & quotes_nobody[1:]]] = False
        return replace(self, paragraphs=np.cumsum(opens, dtype=np.int32))

    def layout_features(self) -> Array:
        opens = changes(self.paragraphs)
        inside = (
            self.quotations,
            self.inner_quotations,
            self.headings,
            self.rows,
            self.labels,
            self.speakers,
        )
        spaced = np.diff(self.offsets, prepend=self.offsets[:1]) > 1
        is_first = np.arange(len(self)) == 0
        columns = [
            np.full(len(self), self._is_listed()),
            is_first,
            is_first[::-1],
            opens,
            np.roll(opens, -1),
            spaced & ~opens,
            *(each > 0 for each in inside),
        ]
        return np.array(columns, dtype=np.float32).T.copy()


def changes(numbers: Array) -> Array:
    """Whether each number differs from the one before it. The first does."""
    changed = np.ones(len(numbers), dtype=bool)
    changed[1:] = numbers[1:] != numbers[:-1]
    return changed


def stretches(numbers: Array) -> Array:
    """The span of each run of one number other than 0."""
    cuts = np.append(np.flatnonzero(changes(numbers)), len(numbers))
    spans: Array = np.stack([cuts[:-1], cuts[1:]], axis=1)[numbers[cuts[:-1]] > 0]
    return spans
