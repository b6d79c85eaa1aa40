"""A text's structure, found once and before any model reads it. Every span counts code points."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

from hansieve.document import Document, Layout, Span
from hansieve.layout.lines import paragraphs_of, sentences_in, turn_label
from hansieve.layout.logs import with_typed_turns
from hansieve.layout.markup import Markup, strip_markup
from hansieve.layout.quotations import quotations_of, with_curly_quotes
from hansieve.lexicon import Lexicon
from hansieve.lexicon.folding import fold, fold_prose, with_full_stops


def corpus_layout(document: Document, lexicon: Lexicon) -> Layout:
    """A corpus is all prose, and may bring its own sentences."""
    folded = fold_prose(document.text)
    if document.sentences is not None and not (document.plain and document.speakers is None):
        return Layout(document.text, folded, quotations_of(folded))
    paragraphs = list(paragraphs_of(folded, lexicon))
    labels = [turn_label(folded, paragraph, lexicon) for paragraph in paragraphs]
    return _with_sentences(Markup(document.text), folded, paragraphs, labels, lexicon)


def text_layout(text: str, lexicon: Lexicon) -> Layout:
    """Text as people type it: perhaps with markup, straight quotes, and labels that are no speakers."""
    markup = strip_markup(text, lexicon)
    markup.prose = with_typed_turns(markup.prose, lexicon)
    folded = with_full_stops(fold(markup.prose))
    paragraphs = list(paragraphs_of(folded, lexicon))
    folded, is_field = with_curly_quotes(folded, paragraphs), lexicon.pattern("field_label").fullmatch
    labels = [turn_label(folded, paragraph, lexicon) for paragraph in paragraphs]
    labels = [label if label and not is_field(folded, *label) else None for label in labels]
    # A list's items often open with what they are about. Only a label that comes again is taking turns.
    turns = Counter(folded[slice(*label)] for label in labels if label)
    labels = [
        label
        if label and (turns[folded[slice(*label)]] > 1 or span_around(markup.items, label[0]) is None)
        else None
        for label in labels
    ]
    return _with_sentences(markup, folded, paragraphs, labels, lexicon)


def _with_sentences(
    markup: Markup, folded: str, paragraphs: list[Span], labels: list[Span | None], lexicon: Lexicon
) -> Layout:
    sentences: list[Span] = []
    speakers: list[str] = []
    for paragraph, label in zip(paragraphs, labels, strict=True):
        sentences += sentences_in(folded, paragraph, lexicon)
        speakers += [folded[slice(*label)] if label else ""] * (len(sentences) - len(speakers))
    return Layout(
        markup.prose,
        folded,
        quotations_of(folded),
        paragraphs,
        sentences,
        speakers,
        [label for label in labels if label],
        markup.headings,
        markup.rows,
        markup.items,
    )


def unwrapped(layout: Layout) -> str:
    """The folded text, with a space for each line break that ends no paragraph."""
    cuts = [0, *chain(*layout.paragraphs), len(layout.folded)]
    parts = [layout.folded[start:end] for start, end in pairwise(cuts)]
    parts[1::2] = [part.replace("\n", " ") for part in parts[1::2]]
    return "".join(parts)


def span_around(spans: Sequence[Span], position: int) -> int | None:
    """The index of the span that holds this position, among spans in order that do not overlap."""
    index = bisect_right(spans, (position, float("inf"))) - 1
    return index if index >= 0 and position < spans[index][1] else None
