"""Plain text to sentences and speakers, from its punctuation and the shape of its lines."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from hansieve.document import Span

LONGEST_SENTENCE = 300
_LINE = re.compile(r"[^\S\r\n]*(\S(?:[^\r\n]*\S)?)?[^\S\r\n]*(?:\r\n|\r|\n|\Z)")
_SENTENCE = re.compile(r"\S[^。！？]*(?:[。！？][。！？…”’）》】\"']*)?")
_CLAUSES = re.compile(
    rf"(?s)\S.{{0,{LONGEST_SENTENCE - 2}}}(?:\Z|[，；、\s])|\S.{{0,{LONGEST_SENTENCE - 1}}}"
)
_LINE_END = re.compile(r"[。！？…：；][”’）》】\"']*$")
_CANNOT_END_LINE = re.compile(r"[、“‘（《【]$|(?:[，。].*|.{8})[在和与把被从向于及或将很这该]$")
_CANNOT_START_LINE = re.compile(r"[，。！？；：、”’）》】]|的(?!确)|了(?!解|不)|们")
_LIST_ITEM = re.compile(r"[-*#·>]|\d+[.、）]|（?[一二三四五六七八九十]+[、）]")
_SPEAKER = re.compile(r"([\w·]{1,8}|[a-z][a-z .]{1,24})\s*：(?!//)")
_NOT_A_NAME = re.compile(r"[说道称问答示下是出为]$|^\d|[的了]")
_FIELD_NAME = re.compile(
    "作者|来源|原?标题|时间|地点|日期|摘要|关键词|注意?|备注|提示|编辑|例如|比如|电话|地址|导读"
)


@dataclass(frozen=True)
class Layout:
    sentences: list[Span]
    speakers: list[str]


def layout_of(folded: str) -> Layout:
    layout = Layout([], [])
    for start, end in _paragraphs(folded):
        speaker = _speaker(folded, start, end)
        for sentence in _SENTENCE.finditer(folded, start, end):
            too_long = sentence.end() - sentence.start() > LONGEST_SENTENCE
            for part in _CLAUSES.finditer(folded, *sentence.span()) if too_long else [sentence]:
                layout.sentences.append((part.start(), part.start() + len(part[0].rstrip())))
                layout.speakers.append(speaker)
    return layout


def _speaker(folded: str, start: int, end: int) -> str:
    """The 名字 of a line that opens `名字：`."""
    match = _SPEAKER.match(folded, start, end)
    if (
        match is None
        or _FIELD_NAME.fullmatch(match[1])
        or (len(match[1]) > 1 and _NOT_A_NAME.search(match[1]))
    ):
        return ""
    return match[1].strip()


def _paragraphs(folded: str) -> Iterator[Span]:
    """Lines, joined again where they were hard-wrapped."""
    lines = list(_LINE.finditer(folded))
    widths = [_width(line[0].rstrip()) for line in lines]
    margin = _wrapping_margin(lines, widths)
    start = None
    for number, line in enumerate(lines):
        if line[1] is None:
            continue
        start = line.start(1) if start is None else start
        following = lines[number + 1]
        if not _runs_on(folded, line, following, is_full=widths[number] >= margin):
            yield start, line.end(1)
            start = None


def _width(line: str) -> int:
    """In columns: a Chinese character takes two."""
    return 2 * len(line) - len(line.encode("ascii", "ignore"))


def _wrapping_margin(lines: list[re.Match[str]], widths: list[int]) -> float:
    """The width from which a line counts as full. Text is wrapped only if most open lines are full."""
    broken = Counter(
        width
        for line, following, width in zip(lines, lines[1:], widths, strict=False)
        if line[1] and following[1] and not _LINE_END.search(line[1][-6:])
    )
    margin = max(0.85 * max(widths) - 2, 16)
    full = sum(count for width, count in broken.items() if width >= margin)
    return margin if 2 * full >= broken.total() else float("inf")


def _runs_on(folded: str, line: re.Match[str], following: re.Match[str], is_full: bool) -> bool:
    if following[1] is None or _speaker(folded, *following.span(1)):
        return False
    if _CANNOT_START_LINE.match(following[1]) or _CANNOT_END_LINE.search(line[1][-40:]):
        return True
    indented = following.start(1) - following.start() > line.start(1) - line.start()
    return is_full and not indented and not _LIST_ITEM.match(following[1])
