"""A document as the everyday network reads it: its characters, and the place of each in the layout."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from hansieve.archive import Array
from hansieve.document import Layout, Span
from hansieve.lexicon import Lexicon
from hansieve.models.characters import Characters, changes, run_cuts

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

    def _is_listed(self) -> Array:
        """Whether each sentence of a character's text has its own line, whose end then says nothing."""
        starts, opens = self.unquoted_sentence_starts(), self._opens()
        lines = np.bincount(self.texts, opens & starts)
        is_listed: Array = lines > np.maximum(0.9 * np.bincount(self.texts, starts), _FEWEST_LINES)
        return is_listed.take(self.texts)

    def _opens(self) -> Array:
        """Whether each character starts a paragraph."""
        opens: Array = changes(self.paragraphs) | changes(self.texts)
        return opens

    def regrouped(self) -> "Page":
        """With the paragraphs that such a text most likely had: what follows a speech tells who spoke."""
        opens = self._opens()
        if self.quotations.any():
            starts = np.flatnonzero(self.unquoted_sentence_starts())
            follows_speech = np.roll(self.quotations[starts] > 0, 1) & ~changes(self.texts[starts])
            quotes_nobody = np.maximum.reduceat(self.quotations, starts) == 0
            opens[starts[follows_speech & quotes_nobody & self._is_listed()[starts]]] = False
        return replace(self, paragraphs=np.cumsum(opens, dtype=np.int32))

    def layout_features(self) -> Array:
        opens, is_first = self._opens(), changes(self.texts)
        inside = (
            self.quotations,
            self.inner_quotations,
            self.headings,
            self.rows,
            self.labels,
            self.speakers,
        )
        spaced = np.diff(self.offsets, prepend=self.offsets[:1]) > 1
        columns = [
            self._is_listed(),
            is_first,
            np.roll(is_first, -1),
            opens,
            np.roll(opens, -1),
            spaced & ~opens,
            *(each > 0 for each in inside),
        ]
        return np.array(columns, dtype=np.float32).T.copy()


def stretches(numbers: Array) -> Array:
    """The span of each run of one number other than 0."""
    cuts = run_cuts(numbers)
    spans: Array = np.stack([cuts[:-1], cuts[1:]], axis=1)[numbers[cuts[:-1]] > 0]
    return spans
