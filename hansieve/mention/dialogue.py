"""Relations between quotations, turns and the mentions in and around them. Each yields pairs of rows."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from hansieve.layout import span_around, unwrapped
from hansieve.mention.table import Mentions

Pairs = Iterator[tuple[int, int]]
_TAG_REACH = 80  # characters
_LIKELY_SUBJECT = 0.2  # a tag has a subject, so a doubtful mention will do


def _quotations(mentions: Mentions) -> list[tuple[int, int, int]]:
    """The row, start and end of each quotation that is a mention."""
    ends = {each.start: each.end for each in mentions.layout.quotations}
    starts = [(row, mentions.text_spans[row][0]) for row in mentions.quotation_rows]
    return [(row, start, ends[start]) for row, start in starts if start in ends]


def in_quotation(mentions: Mentions) -> Pairs:
    """The antecedent is a quotation, and the anaphor stands in it but in no inner one."""
    row_at = {start: row for row, start, _ in _quotations(mentions)}
    for row, start in enumerate(mentions["quotation"] if row_at else ()):
        if row_at.get(start, row) != row:
            yield row, row_at[start]


def in_turn(mentions: Mentions) -> Pairs:
    """The antecedent is the label that opens a turn, and the anaphor stands in that turn, unquoted."""
    labels, paragraphs = set(mentions.layout.labels), mentions["paragraph"]
    label = None
    for row, span in enumerate(mentions.text_spans if labels else ()):
        if span in labels:
            label = row
        elif label is not None and paragraphs[row] == paragraphs[label] and not mentions["quoted"][row]:
            yield row, label


def speech_tag(mentions: Mentions) -> Pairs:
    """The anaphor is a quotation, and the antecedent opens the clause that reports it, before or after."""
    folded = unwrapped(mentions.layout)
    before, after = (mentions.lexicon.pattern(name) for name in ("tag_before", "tag_after"))
    for row, start, end in _quotations(mentions):
        tag = before.search(folded, max(0, start - _TAG_REACH), start)
        tag = tag or after.match(folded, end, end + _TAG_REACH)
        if tag and (speaker := _subject(mentions, *tag.span(1))) is not None:
            yield row, speaker


def acts_next(mentions: Mentions) -> Pairs:
    """The anaphor is a quotation, and the antecedent opens the next sentence, which quotes nobody."""
    folded, action = unwrapped(mentions.layout), mentions.lexicon.pattern("action_after")
    for row, _, end in _quotations(mentions):
        found = action.match(folded, end, end + _TAG_REACH)
        if found and (actor := _subject(mentions, *found.span(1))) is not None:
            yield row, actor


def _subject(mentions: Mentions, start: int, end: int) -> int | None:
    """The longest likely mention that starts here, modifies no noun and leaves room for the verb."""
    spans, continuing = mentions.text_spans, mentions.lexicon.tags["within_phrase"]
    rows = range(bisect_left(spans, start, key=_start), bisect_left(spans, start + 1, key=_start))
    able = [
        row for row in rows if start < spans[row][1] <= end and mentions["next_tag"][row] not in continuing
    ]
    return next((row for row in able if mentions["network_mention"][row] > _LIKELY_SUBJECT), None)


def _start(span: tuple[int, int]) -> int:
    return span[0]


def reply(mentions: Mentions) -> Pairs:
    """Both are quotations, and the anaphor opens the paragraph after the one that the antecedent closes."""
    layout = mentions.layout
    outer = {each.start for each in layout.quotations if each.is_closed and not each.is_inner}
    quotations = [each for each in _quotations(mentions) if each[1] in outer]
    for (earlier, _, end), (row, start, _) in pairwise(quotations):
        is_apart = span_around(layout.paragraphs, end - 1) != span_around(layout.paragraphs, start)
        if is_apart and not layout.folded[end:start].strip():
            yield row, earlier


def other_section(mentions: Mentions) -> Pairs:
    """The anaphor is in a row or an item, or under a heading, that opens with another name.

    The antecedent is a name of the same type from the section before, which this one has not repeated.
    """
    layout, names, types = mentions.layout, mentions["name"], mentions["name_type"]
    openers = sorted([*layout.headings, *layout.rows, *layout.items])
    firsts = [bisect_left(mentions.text_spans, start, key=_start) for start, _ in openers]
    for number, (first, (_, end)) in enumerate(zip(firsts, openers, strict=True)):
        if first == len(mentions) or not names[first] or mentions.text_spans[first][0] >= end:
            continue
        earlier = range(firsts[number - 1] if number else max(first - _TAG_REACH, 0), first)
        rivals = {names[row]: row for row in earlier if names[row] and types[row] == types[first]}
        for row in range(first, firsts[number + 1] if number + 1 < len(firsts) else len(mentions)):
            rivals.pop(names[row], None)
            if mentions["kind"][row] == "pronoun":
                yield from ((row, rival) for rival in rivals.values())
