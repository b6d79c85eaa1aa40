"""Folded text to paragraphs, turns and sentences, from its punctuation and the shape of its lines."""

import re
from collections import Counter
from collections.abc import Iterator

from hansieve.boundaries import split_at
from hansieve.document import Span
from hansieve.layout.markup import BREAK
from hansieve.lexicon import Lexicon

LONGEST_SENTENCE = 300
_NARROW = 50  # columns
_SPACE, _ENDS = rf"[^\S\r\n{BREAK}]*", rf"\r\n{BREAK}"
_LINE = re.compile(rf"{_SPACE}(\S(?:[^{_ENDS}]*\S)?)?{_SPACE}(\r\n|[{_ENDS}]|\Z)")


def sentences_in(folded: str, paragraph: Span, lexicon: Lexicon) -> Iterator[Span]:
    for sentence in _cut_after(lexicon.pattern("sentence"), folded, paragraph):
        if sentence[1] - sentence[0] > LONGEST_SENTENCE:
            yield from _cut_after(lexicon.pattern("sentence_piece"), folded, sentence)
        else:
            yield sentence


def _cut_after(pattern: re.Pattern[str], folded: str, span: Span) -> list[Span]:
    """What a config's own pattern leaves unmatched is still in a piece."""
    return split_at([span], [found.end() for found in pattern.finditer(folded, *span)], folded)


def turn_label(folded: str, paragraph: Span, lexicon: Lexicon) -> Span | None:
    """The speaker's name, where a paragraph opens with one and a colon."""
    match = lexicon.pattern("turn_label").match(folded, *paragraph)
    if match is None or not match[1] or lexicon.pattern("no_speaker").fullmatch(match[1]):
        return None
    return match.start(1), match.start(1) + len(match[1].rstrip())


def paragraphs_of(folded: str, lexicon: Lexicon) -> Iterator[Span]:
    """Lines, joined again where they were hard-wrapped."""
    lines = list(_LINE.finditer(folded))
    widths = [_width(line[0].rstrip()) for line in lines]
    margin = _wrapping_margin(lines, widths, lexicon)
    start = None
    for number, line in enumerate(lines):
        if line[1] is None:
            continue
        start = line.start(1) if start is None else start
        is_full = widths[number] >= margin
        if is_full and margin < _NARROW:  # short turns and fields are often about as long as each other
            is_full = not _is_labelled(folded, line, lexicon)
        if not _runs_on(folded, line, lines[number + 1], is_full, lexicon):
            yield start, line.end(1)
            start = None


def _is_labelled(folded: str, line: re.Match[str], lexicon: Lexicon) -> bool:
    return bool(turn_label(folded, line.span(1), lexicon) or lexicon.pattern("glossed_label").match(line[1]))


def _width(line: str) -> int:
    """In columns: a Chinese character takes two."""
    return 2 * len(line) - len(line.encode("ascii", "ignore"))


def _wrapping_margin(lines: list[re.Match[str]], widths: list[int], lexicon: Lexicon) -> float:
    """The width from which a line counts as full. Text is wrapped only if most open lines are full."""
    closed = lexicon.pattern("closed_line")
    broken = Counter(
        width
        for line, following, width in zip(lines, lines[1:], widths, strict=False)
        if line[1] and following[1] and not closed.search(line[1][-6:])
    )
    margin = max(0.85 * max(widths) - 2, 16)
    full = sum(count for width, count in broken.items() if width >= margin)
    return margin if 2 * full >= max(broken.total(), 1) else float("inf")


def _runs_on(
    folded: str, line: re.Match[str], following: re.Match[str], is_full: bool, lexicon: Lexicon
) -> bool:
    if following[1] is None or line[2] == BREAK or _is_labelled(folded, following, lexicon):
        return False
    if lexicon.pattern("continuing_line").match(following[1]):
        return True
    if lexicon.pattern("unfinished_line").search(line[1][-40:]):
        return True
    indented = following.start(1) - following.start() > line.start(1) - line.start()
    return is_full and not indented and not lexicon.pattern("list_item").match(following[1])
