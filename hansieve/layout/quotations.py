"""Finds the stretches in quotation marks."""

import re
from collections.abc import Iterable, Iterator

from hansieve.document import Quotation, Span
from hansieve.lexicon.folding import INNER_QUOTES, QUOTES, STRAIGHT_QUOTE

_LONGEST = 1500  # characters; past this, a quotation mark was never closed
_MARK = re.compile(f"[{QUOTES}{INNER_QUOTES}]")
_STRAIGHT = re.compile(f"{STRAIGHT_QUOTE}([^{STRAIGHT_QUOTE}]*)({STRAIGHT_QUOTE}?)")


def with_curly_quotes(folded: str, paragraphs: Iterable[Span]) -> str:
    """Straight marks pair off within a paragraph, so that a stray one cannot turn all the later ones."""
    parts, position = [], 0
    for start, end in paragraphs:
        curled = _STRAIGHT.sub(lambda found: _curled(found, end - start), folded[start:end])  # noqa: B023
        parts += [folded[position:start], curled]
        position = end
    return "".join([*parts, folded[position:]])


def _curled(found: re.Match[str], length: int) -> str:
    opening, closing = QUOTES[0], QUOTES[1]
    return closing if found.start() == length - 1 else opening + found[1] + closing * len(found[2])


def quotations_of(folded: str) -> list[Quotation]:
    """In order of their opening marks."""
    marks = [(found.start(), found[0]) for found in _MARK.finditer(folded)]
    outer = _paired([mark for mark in marks if mark[1] in QUOTES], QUOTES, len(folded))
    inner = _paired([mark for mark in marks if mark[1] in INNER_QUOTES], INNER_QUOTES, len(folded))
    return sorted([*outer, *(each for each in inner if each.is_closed)])


def _paired(marks: list[tuple[int, str]], pair: str, length: int) -> Iterator[Quotation]:
    for (start, mark), (end, following) in zip(marks, [*marks[1:], (length, "")], strict=False):
        if mark == pair[0]:
            is_closed = following == pair[1] and end - start < _LONGEST
            yield Quotation(start, min(end + is_closed, start + _LONGEST), is_closed, pair == INNER_QUOTES)
