"""A page that needs no other file: the text with its entities in colour, and how each link was made."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from hansieve.document import Dropped, Entity, Mention, Quote, Result, Span
from hansieve.formats.record import Record

_INKS = 10  # as many colours as the style sheet has, which is about as many as a reader can tell apart
# A browser lays out only the blocks in view, which is what keeps a novel responsive.
_BLOCK = re.compile(r"(?s).{1500}(?:.{0,1500}?\n|.{1500})")
_CONTROLS = (
    '<input type="search" placeholder="Find an entity" aria-label="Find an entity" autocomplete="off"><nav>'
    '<button data-step="-1" aria-label="Previous mention" disabled>↑</button>'
    '<button data-step="1" aria-label="Next mention" disabled>↓</button>'
    "<output>Click an entity to pin it</output></nav>"
)


class Mark(NamedTuple):
    """An error at a span, which need not be one of the result's mentions."""

    span: Span
    type: str  # "missing" or "extra"
    antecedent: Span
    cause: str


class _Member(NamedTuple):
    """An entity on the page, with its number from 1 and the attributes that tie an element to it."""

    entity: Entity
    number: int
    attributes: str

    @property
    def label(self) -> str:
        return f"{self.number} {self.entity.name}"


_Cast = dict[int, _Member]  # by the entity's `id`, since hashing it would read all its mentions


class _Element(NamedTuple):
    """Around a span of the text. Its `ending` comes once, after the last character."""

    span: Span
    name: str
    attributes: str
    ending: str = ""


@dataclass
class _Box:
    member: _Member | None = None  # a span that only the key has is in no entity
    sieve: str = ""
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def around(self, span: Span) -> _Element:
        classes = " ".join(["mention", *self.errors])
        entity = f' {self.member.attributes} data-sieve="{escape(self.sieve)}"' if self.member else ""
        number = f'<sub data-number="{self.member.number}"></sub>' if self.member else ""
        return _Element(span, "span", f'class="{classes}"{entity} {_noted(self.notes)}', number)


@cache
def _assets() -> str:
    style, script = (Path(__file__).with_name(f"viewer.{kind}").read_text("utf-8") for kind in ("css", "js"))
    return f"<style>\n{style}</style>\n<script>\n{script}</script>\n"


def opening() -> str:
    """What comes before the sections. HTML needs no closing tags, so a page can be written as a stream."""
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>hansieve</title>\n{_assets()}<body>\n"
    )


def write(record: Record, result: Result) -> str:
    return section(result)


def page(result: Result) -> str:
    return opening() + section(result)


def inline(result: Result) -> str:
    """For a notebook."""
    return f"<div>\n{_assets()}{section(result)}</div>\n"


def section(result: Result, marks: Sequence[Mark] | None = None) -> str:
    """One document. With `marks`, it has been compared with a key."""
    name, cast = result.document.name, _cast(result)
    elements = [*_quotations(result, cast), *_mentions(result, cast, marks or ())]
    text = "".join(_marked_text(result.text, elements, _markers(result, cast)))
    parts = [
        # The last two classes keep a notebook from reading $…$ as mathematics.
        '<section class="hansieve tex2jax_ignore mathjax_ignore">',
        f"<h2>{escape(name)}</h2>" if name else "",
        f'<div class="legend">{"".join(_legend(result, marks))}</div>',
        f"<aside>{_CONTROLS}" if cast else "",
        f'<div class="entities" lang="zh">{"".join(_entities(result, cast))}</div></aside>' if cast else "",
        f'<div class="text" lang="zh">{text}</div>',
        "</section>\n",
    ]
    return "\n".join(filter(None, parts))


def _cast(result: Result) -> _Cast:
    """The most mentioned come first, and have a colour each. The others share them, in a lighter style."""
    # A speaker or a dropped subject with one written mention is not among the result's entities.
    others = [each.entity for each in result.dropped] + [each.entity for each in result.quotes if each.entity]
    entities = {id(entity): entity for entity in (*result.entities, *others)}
    numbered = sorted(enumerate(entities.values(), 1), key=lambda each: -len(each[1].mentions))
    cast = {}
    for rank, (number, entity) in enumerate(numbered):
        # Numbers follow the text, so that minor entities near each other differ in colour.
        ink, minor = (rank, "") if rank < _INKS else (number % _INKS, " data-minor")
        cast[id(entity)] = _Member(entity, number, f'data-entity="{number}" data-ink="{ink}"{minor}')
    return cast


def _legend(result: Result, marks: Sequence[Mark] | None) -> Iterator[str]:
    mentions = (mention for entity in result.entities for mention in entity.mentions)
    links: list[Mention | Dropped | Quote] = [*mentions, *result.dropped, *result.quotes]
    sieves = Counter(link.sieve for link in links if link.sieve)
    for sieve, count in sieves.most_common():
        box = f'<input type="checkbox" value="{escape(sieve)}" autocomplete="off" checked>'
        yield f"<label>{box}{escape(sieve)} <small>{count}</small></label>"
    if not result.entities:
        yield "<span>No phrase here is mentioned twice.</span>"
    for kind in ("extra", "missing") if marks is not None else ():
        count = sum(mark.type == kind for mark in marks or ())
        yield f'<span class="{kind}">{kind} links <small>{count}</small></span>'


def _entities(result: Result, cast: _Cast) -> Iterator[str]:
    spoken = Counter(id(quote.entity) for quote in result.quotes)
    for key, member in cast.items():
        entity = member.entity
        counts = f"×{len(entity.mentions)}" + f" “{spoken[key]}”" * (key in spoken)
        facts = " ".join(filter(None, [entity.type, entity.gender, *entity.aliases]))
        label = f"<b>{escape(member.label)}</b><small>{counts}</small><small>{escape(facts)}</small>"
        yield f'<button {member.attributes} aria-pressed="false">{label}</button>'


def _mentions(result: Result, cast: _Cast, marks: Sequence[Mark]) -> list[_Element]:
    boxes: defaultdict[Span, _Box] = defaultdict(_Box)
    for member in cast.values():
        for mention in member.entity.mentions:
            notes = [member.label, *_link_notes(mention, mention.antecedent, result.text)]
            boxes[mention.start, mention.end] = _Box(member, mention.sieve or "", [], notes)
    for span, kind, antecedent, cause in marks:
        boxes[span].errors.append(kind)
        boxes[span].notes.append(f"{kind} link to {result.text[slice(*antecedent)]} ({cause})")
        if antecedent not in boxes:
            boxes[antecedent].notes.append("a mention in the key only")
    return [box.around(span) for span, box in boxes.items()]


def _quotations(result: Result, cast: _Cast) -> Iterator[_Element]:
    for quote in result.quotes:
        if quote.entity:
            yield _Element((quote.start, quote.end), "q", cast[id(quote.entity)].attributes)


def _markers(result: Result, cast: _Cast) -> dict[int, str]:
    """What stands before a character. The style sheet draws it, so it is not copied with the text."""
    markers: defaultdict[int, str] = defaultdict(str)

    def add(at: int, kind: str, name: str, link: Dropped | Quote, notes: list[str]) -> None:
        entity = f" {cast[id(link.entity)].attributes}" if link.entity else ""
        facts = f'data-name="{escape(name)}" data-sieve="{escape(link.sieve or "")}"'
        markers[at] += f'<i class="{kind}"{entity} {facts} {_noted(notes)}></i>'

    for gap in result.dropped:
        notes = _link_notes(gap, gap.antecedent if gap.rule else None, result.text)
        add(gap.at, "dropped", gap.name, gap, [f"dropped subject: {cast[id(gap.entity)].label}", *notes])
    for quote in result.quotes:
        speaker = f"said by {cast[id(quote.entity)].label}" if quote.entity else "no speaker was found"
        heading = speaker + (f" to {quote.addressee}" if quote.addressee else "")
        notes = _link_notes(quote, quote.speaker_span, result.text)
        add(quote.start, "speaker", quote.speaker or "?", quote, [heading, *notes])
    return markers


def _link_notes(link: Mention | Dropped | Quote, antecedent: Span | None, text: str) -> Iterator[str]:
    if antecedent:
        yield f"→ {text[slice(*antecedent)]}"
    if link.rule:
        confidence = "" if link.confidence is None else f", confidence {link.confidence:.2f}"
        yield f"{link.sieve}.{link.rule}{confidence}"


def _noted(notes: Iterable[str]) -> str:
    title = escape("\n".join(notes))
    return f'tabindex="0" title="{title}"'


def _marked_text(text: str, elements: Iterable[_Element], markers: dict[int, str]) -> Iterator[str]:
    """Elements must nest, so one that crosses the end of another, or of a block, is closed and reopened."""
    starting = defaultdict(list)
    edges = {0, len(text), *markers}
    for element in elements:
        if element.span[0] < element.span[1]:
            starting[element.span[0]].append(element)
            edges.update(element.span)
    breaks = {block.end() for block in _BLOCK.finditer(text)}
    unclosed: list[_Element] = []
    interrupted: list[_Element] = []
    yield "<p>"
    for start, end in pairwise(sorted(edges | breaks)):
        opened, interrupted = sorted([*interrupted, *starting[start]], key=lambda each: -each.span[1]), []
        unclosed += opened
        yield markers.get(start, "")
        yield from (f"<{each.name} {each.attributes}>" for each in opened)
        yield escape(text[start:end])
        while any(end in breaks or each.span[1] == end for each in unclosed):
            element = unclosed.pop()
            if element.span[1] > end:
                interrupted.append(element)
            yield f"{element.ending * (element.span[1] == end)}</{element.name}>"
        yield "</p><p>" * (end in breaks)
    yield markers.get(len(text), "") + "</p>"
