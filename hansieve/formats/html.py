"""A page that needs no other file: the text with its entities in colour, and on hover how each was linked."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from hansieve.document import Mention, Result, Span
from hansieve.formats.record import Record

_GOLDEN_ANGLE = 137.5  # keeps the hues of neighbouring entities far apart


class Mark(NamedTuple):
    """An error at a span, which need not be one of the result's mentions."""

    span: Span
    type: str  # "missing" or "extra"
    antecedent: Span
    cause: str


@dataclass
class _Box:
    entity: int = 0  # from 1; a span that only the key has is in none
    sieve: str = ""
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def tag(self) -> str:
        classes, notes = " ".join(["mention", *self.errors]), escape("\n".join(self.notes))
        entity = (
            f' {_entity_attributes(self.entity)} data-sieve="{escape(self.sieve)}"' if self.entity else ""
        )
        return f'<span class="{classes}"{entity} tabindex="0" title="{notes}">'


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
    name = result.document.name
    text = "".join(_marked_text(result.text, _boxes(result, marks or ())))
    parts = [
        # The last two classes keep a notebook from reading $…$ as mathematics.
        '<section class="hansieve tex2jax_ignore mathjax_ignore">',
        f"<h2>{escape(name)}</h2>" if name else "",
        f'<div class="legend">{"".join(_legend(result, marks))}</div>',
        f'<div class="text" lang="zh">{text}</div>',
        f'<div class="entities" lang="zh">{"".join(_entities(result))}</div>',
        "</section>\n",
    ]
    return "\n".join(filter(None, parts))


def _entity_attributes(number: int) -> str:
    return f'data-entity="{number}" style="--hue:{round(70 + number * _GOLDEN_ANGLE) % 360}"'


def _legend(result: Result, marks: Sequence[Mark] | None) -> Iterator[str]:
    sieves = Counter(
        mention.sieve for entity in result.entities for mention in entity.mentions if mention.sieve
    )
    for sieve, count in sieves.most_common():
        box = f'<input type="checkbox" value="{escape(sieve)}" autocomplete="off" checked>'
        yield f"<label>{box}{escape(sieve)} <small>{count}</small></label>"
    if not result.entities:
        yield "<span>No phrase here is mentioned twice.</span>"
    for kind in ("extra", "missing") if marks is not None else ():
        count = sum(mark.type == kind for mark in marks or ())
        yield f'<span class="{kind}">{kind} links <small>{count}</small></span>'


def _entities(result: Result) -> Iterator[str]:
    for number, entity in enumerate(result.entities, 1):
        facts = escape(f"{entity.type} ×{len(entity.mentions)}".strip())
        label = f"{number} {escape(entity.name)} <small>{facts}</small>"
        yield f'<span {_entity_attributes(number)} tabindex="0">{label}</span>'


def _boxes(result: Result, marks: Sequence[Mark]) -> dict[Span, _Box]:
    boxes: defaultdict[Span, _Box] = defaultdict(_Box)
    for number, entity in enumerate(result.entities, 1):
        for mention in entity.mentions:
            notes = [f"{number} {entity.name}", *_link_notes(mention, result.text)]
            boxes[mention.start, mention.end] = _Box(number, mention.sieve or "", [], notes)
    for span, kind, antecedent, cause in marks:
        boxes[span].errors.append(kind)
        boxes[span].notes.append(f"{kind} link to {result.text[slice(*antecedent)]} ({cause})")
        if antecedent not in boxes:
            boxes[antecedent].notes.append("a mention in the key only")
    return boxes


def _link_notes(mention: Mention, text: str) -> Iterator[str]:
    if mention.antecedent:
        yield f"→ {text[slice(*mention.antecedent)]}"
    if mention.rule:
        confidence = "" if mention.confidence is None else f", confidence {mention.confidence:.2f}"
        yield f"{mention.sieve}.{mention.rule}{confidence}"


def _marked_text(text: str, boxes: dict[Span, _Box]) -> Iterator[str]:
    """Elements must nest, so a span that crosses the end of another is closed there and opened again."""
    starting = defaultdict(list)
    for span in boxes:
        starting[span[0]].append(span)
    unclosed: list[Span] = []
    interrupted: list[Span] = []
    for start, end in pairwise(sorted({0, len(text), *(edge for span in boxes for edge in span)})):
        opened, interrupted = sorted([*interrupted, *starting[start]], key=lambda span: -span[1]), []
        unclosed += opened
        yield from (boxes[span].tag for span in opened)
        yield escape(text[start:end])
        while any(span[1] == end for span in unclosed):
            span = unclosed.pop()
            if span[1] > end:
                interrupted.append(span)
                yield "</span>"
            else:
                yield f'<sub data-number="{boxes[span].entity or ""}"></sub></span>'
