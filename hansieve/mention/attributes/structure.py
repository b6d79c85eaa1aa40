"""Where a mention stands in the text's layout."""

from hansieve.document import Span
from hansieve.layout import span_around
from hansieve.mention.table import Column, Mentions, attribute


def _around(mentions: Mentions, spans: list[Span]) -> Column:
    return [span_around(spans, start) if spans else None for start, _ in mentions.text_spans]


@attribute("number")
def paragraph(mentions: Mentions) -> Column:
    """The index of the mention's paragraph, heading, turn or cell, in plain text."""
    return _around(mentions, mentions.layout.paragraphs)


@attribute("number")
def table_row(mentions: Mentions) -> Column:
    """The index of the table row in which the mention stands, if it does."""
    return _around(mentions, mentions.layout.rows)


@attribute("flag")
def in_heading(mentions: Mentions) -> Column:
    """Whether the mention is in a heading of Markdown or HTML."""
    return [index is not None for index in _around(mentions, mentions.layout.headings)]


@attribute("number")
def quotation(mentions: Mentions) -> Column:
    """Where the innermost quotation marks around the mention open, if it is in any."""
    column: Column = [None] * len(mentions)
    for is_inner in (False, True):
        spans = [each[:2] for each in mentions.layout.quotations if each.is_inner == is_inner]
        for row, index in enumerate(_around(mentions, spans) if spans else ()):
            if index is not None:
                column[row] = spans[index][0]
    return column
