"""Short documents one after another as a single text, which the network takes in one passage."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from hansieve.archive import Array
from hansieve.document import Document, Layout, Quotation, Span
from hansieve.knowledge.matches import Known
from hansieve.models.characters import Characters

_SPANS_OF_LAYOUT = ("paragraphs", "labels", "headings", "rows")


class LaidOut(NamedTuple):
    document: Document
    layout: Layout
    known: Known | None
    propose: bool  # whether its rules need the network's mentions and links

    @property
    def needs(self) -> Hashable:
        """Documents that agree in this get the same treatment."""
        document = self.document
        lacks = document.words is None, document.tags is None, document.names is None, document.trees is None
        return *lacks, document.genre, document.plain, self.is_unsegmented, self.propose, self.is_told

    @property
    def is_told(self) -> bool | None:
        """Whether the user has given all of its mentions, or only some; None for no knowledge at all."""
        return self.known.only_mentions if self.known else None

    @property
    def is_unsegmented(self) -> bool:
        """Some corpora give each character a line. Those are places to cut, but they are not words."""
        document = self.document
        if document.words is None:
            return True
        is_bare = document.tags is None and document.names is None and document.trees is None
        return (
            is_bare
            and not document.plain
            and len(document.words) > 0.9 * Characters.count(self.layout.folded)
        )


class Batch:
    """Its spans count the code points of all its texts, with a line break after each."""

    def __init__(self, texts: Sequence[LaidOut]) -> None:
        self.texts = texts
        self.starts = list(accumulate((len(text.layout.folded) + 1 for text in texts[:-1]), initial=0))

    def spans(self, of_each: Sequence[Sequence[Span]]) -> Array:
        flat = chain.from_iterable(chain.from_iterable(of_each))
        shifts = np.repeat(self.starts, [len(spans) for spans in of_each])
        spans: Array = np.fromiter(flat, np.int64).reshape(-1, 2) + shifts[:, None]
        return spans

    def layout(self) -> Layout:
        """As much of it as a network reads."""
        layouts = [(text.layout, shift) for text, shift in zip(self.texts, self.starts, strict=True)]
        quotations = [
            Quotation(start + shift, end + shift, is_closed, is_inner)
            for layout, shift in layouts
            for start, end, is_closed, is_inner in layout.quotations
        ]
        spans = {
            name: [(s + shift, e + shift) for layout, shift in layouts for s, e in getattr(layout, name)]
            for name in _SPANS_OF_LAYOUT
        }
        folded = "\n".join(layout.folded for layout, _ in layouts)
        return Layout(folded, folded, quotations, speakers=[], **spans)


def batches(texts: Iterable[LaidOut]) -> Iterator[Batch]:
    """Runs of like texts that fit in one passage together. A long text is a batch by itself."""
    run: list[LaidOut] = []
    size, needs = 0, None
    for text in texts:
        length, own = len(text.layout.folded), text.needs
        if run and (size + length > Characters.at_once or own != needs):
            yield Batch(run)
            run, size = [], 0
        run.append(text)
        size, needs = size + length, own
    if run:
        yield Batch(run)
