"""Blanks out Markdown, HTML, code and addresses. Every other character keeps its offset."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser
from itertools import accumulate
from typing import Any

import numpy as np
import pyromark

from hansieve.document import Span
from hansieve.lexicon import Lexicon

# Both are white space to Python, so that all later steps skip them.
BLANK = "\x1f"  # stands for a character of markup
BREAK = "\x1e"  # and for one that ends a heading, a cell or another block
_VISIBLE = re.compile(r"[^\r\n\x1e]")
_HTML = re.compile(r"</[a-z][a-z0-9]*\s*>|<(?:br|hr|img|p|!--)\b", re.I)
_MARKDOWN = re.compile(r"[*_`\[|#&\\~>]|^\s*(?:[-+=]|\d+[.)]\s)", re.M)
# Prose that Markdown would hide: what follows a row of tildes or lies between two rules, and `[name]: words`.
_FALSE_OPENING = re.compile(r"^ {0,3}~{3,}|(?<=\]):(?= *[^\x00-\x7f])", re.M)
_CLOSED_FENCE = re.compile(r"\n[\s>]*```+\s*$")
_FRONT_MATTER = re.compile(r"---\s+[A-Za-z_-]+:")
_NAME_LIKE = re.compile(r"[\w·. -]{1,40}")  # inline code that a sentence can be about
_BARE_ROW = re.compile(r"^ *\|.*\|(?=[ \r]*$)", re.M)  # of a table that was cut off from its header
_ENTITY = re.compile(r"&#?\w{2,8};")
_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
)
_INLINE_TAGS = frozenset(
    {"a", "abbr", "b", "cite", "code", "em", "font", "i", "mark", "ruby", "s", "small", "span", "strong", "u"}
)
_HIDDEN_TAGS = frozenset({"pre", "rt", "script", "style", "sup", "svg", "template"})


@dataclass
class Markup:
    prose: str
    headings: list[Span] = field(default_factory=list)
    rows: list[Span] = field(default_factory=list)  # of tables
    items: list[Span] = field(default_factory=list)  # of lists


def strip_markup(text: str, lexicon: Lexicon) -> Markup:
    markup = Markup(text)
    if _HTML.search(text):
        markup = _Html(text).markup()
    if _MARKDOWN.search(markup.prose):
        markup = _without_markdown(markup)
    prose = _ENTITY.sub(lambda found: html.unescape(found[0]).ljust(len(found[0]), BLANK), markup.prose)
    markup.rows += [row.span() for row in _BARE_ROW.finditer(prose)]
    prose = _BARE_ROW.sub(lambda row: row[0].replace("|", BREAK), prose)
    for name in ("address", "stray_markup"):
        prose = lexicon.pattern(name).sub(lambda found: BLANK * len(found[0]), prose)
    return Markup(prose, sorted(markup.headings), sorted(markup.rows), sorted(markup.items))


def _keeping(text: str, kept: list[Span], breaks: list[int]) -> str:
    parts, position = [], 0
    for start, end in [*kept, (len(text), len(text))]:
        start = max(start, position)
        parts += [_VISIBLE.sub(BLANK, text[position:start]), text[start:end]]
        position = max(end, position)
    chars = list("".join(parts))
    for place in breaks:
        if 0 <= place < len(chars) and chars[place].isspace():
            chars[place] = BREAK
    return "".join(chars)


def _without_markdown(markup: Markup) -> Markup:
    text = markup.prose
    kept: list[Span] = []
    breaks: list[int] = []
    hidden_until = 0
    parsed = _FALSE_OPENING.sub(lambda found: "," * len(found[0]), re.sub("\r(?!\n)", "\n", text))
    for kind, detail, start, end in _events(parsed):
        if kind == "Start" and _is_hidden(detail, parsed, start, end):
            hidden_until = max(hidden_until, end)
        elif kind == "Start" and detail in ("Heading", "TableCell", "Item"):
            breaks += [start - (detail == "TableCell"), end - (detail != "TableCell")]
            markup.headings += [(start, end)] * (detail == "Heading")
            markup.items += [(start, end)] * (detail == "Item")
        elif kind == "Start" and detail in ("TableHead", "TableRow"):
            markup.rows.append((start, end))
        elif kind in ("Text", "Html", "InlineHtml") and start >= hidden_until:
            kept.append((start, end))  # real tags are gone by now
        elif kind == "Code" and _NAME_LIKE.fullmatch(detail):
            ticks = end - start - len(text[start:end].lstrip("`"))
            kept.append((start + ticks, end - ticks))
    return replace(markup, prose=_keeping(text, kept, breaks))


def _is_hidden(element: str, text: str, start: int, end: int) -> bool:
    """A fence that is never closed would hide all the rest, so it hides nothing."""
    if element == "Fenced":
        return bool(_CLOSED_FENCE.search(text, max(start, end - 80), end))
    return element == "Image" or (
        element == "MetadataBlock" and start == 0 and bool(_FRONT_MATTER.match(text))
    )


def _events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """The parser's events, with code points for its bytes. An indented block is prose, as in most novels."""
    encoded = text.encode("utf-8", "replace")
    starts_char = np.frombuffer(encoded + b" ", np.uint8) & 0xC0 != 0x80
    offsets = (np.cumsum(starts_char, dtype=np.int32) - 1).data
    for event, where in pyromark.events_with_range(encoded.decode(), options=_OPTIONS):
        if isinstance(event, dict):
            ((kind, detail),) = event.items()
            while kind == "Start" and isinstance(detail, dict):
                ((name, inner),) = detail.items()
                detail = inner if name == "CodeBlock" else name
            yield kind, detail, offsets[where["start"]], offsets[where["end"]]


class _Html(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__(convert_charrefs=False)
        self._text = text
        self._line_starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
        self._kept: list[Span] = []
        self._breaks: list[int] = []
        self._opened: dict[str, int] = {}
        self._markup = Markup(text)

    def markup(self) -> Markup:
        self.feed(
            self._text.replace("<![", "<!-")
        )  # the parser refuses marked sections that it does not know
        self.close()
        return replace(self._markup, prose=_keeping(self._text, self._kept, self._breaks))

    def _position(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._opened[tag] = self._position()
        if tag not in _INLINE_TAGS and tag not in _HIDDEN_TAGS:
            self._breaks.append(self._position())

    def handle_endtag(self, tag: str) -> None:
        span = self._opened.pop(tag, self._position()), self._position()
        if tag in _HIDDEN_TAGS:
            while self._kept and self._kept[-1][0] > span[0]:
                self._kept.pop()
        elif tag not in _INLINE_TAGS:
            self._breaks.append(span[1])
            self._markup.rows += [span] * (tag == "tr")
            self._markup.items += [span] * (tag == "li")
            self._markup.headings += [span] * bool(re.fullmatch("h[1-6]|title", tag))

    def handle_data(self, data: str) -> None:
        self._kept.append((self._position(), self._position() + len(data)))

    def handle_entityref(self, name: str) -> None:
        self.handle_data(f"&{name};" if self._text.startswith(f"&{name};", self._position()) else f"&{name}")

    def handle_charref(self, name: str) -> None:
        self.handle_entityref(f"#{name}")
