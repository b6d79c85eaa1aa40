"""Pieces of a text that make sense without the rest: a retrieved chunk, or the last turn of a chat."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import index
from pathlib import Path
from typing import Any

from hansieve.chat import Chat
from hansieve.config.loader import DEFAULT_PRESET
from hansieve.document import Entity, Result, Span
from hansieve.errors import HansieveError
from hansieve.lexicon import Lexicon
from hansieve.resolver import Resolver, resolver_for
from hansieve.rewriting import DEFAULT_CONFIDENCE, Edit, Editor, edited


@dataclass(frozen=True, slots=True)
class Passage:
    """`text` is `original[start:end]` with the `edits` made. `entities` are all that it refers to."""

    text: str
    start: int
    end: int
    entities: tuple[Entity, ...]
    edits: tuple[Edit, ...]

    def original_span(self, start: int, end: int) -> Span:
        """Where `text[start:end]` came from. Any part of a written name stands for all that it replaced."""
        if not 0 <= start <= end <= len(self.text):
            raise HansieveError(
                f"({start}, {end}) is not a span of this passage of {len(self.text)} characters"
            )
        first = self._original(start, is_end=False)
        return first, max(first, self._original(end, is_end=True))

    def _original(self, position: int, is_end: bool) -> int:
        position += self.start
        for edit in self.edits:
            if position < edit.start + is_end:
                break
            if position < edit.start + len(edit.replacement) + is_end:
                return edit.end if is_end else edit.start
            position -= len(edit.replacement) - (edit.end - edit.start)
        return position


def standalone(
    result: Result,
    units: str | Iterable[Span] | Iterable[str] = "paragraph",
    min_confidence: float = DEFAULT_CONFIDENCE,
    *,
    lexicon: Lexicon | None = None,
) -> list[Passage]:
    """A passage for each "sentence" or "paragraph", or for each of the caller's chunks: spans or strings."""
    editor = Editor(result, min_confidence, lexicon)
    spans = editor.units(units if isinstance(units, str) else list(_located(units, result.text)))
    references = [(mention.start, entity) for entity in result.entities for mention in entity.mentions]
    references += [(each.at, each.entity) for each in result.dropped]
    references.sort(key=_position)
    passages = []
    for (start, end), edits in zip(spans, editor.standalone(spans), strict=True):
        first, last = (bisect_left(references, edge, key=_position) for edge in (start, end))
        entities = {id(entity): entity for _, entity in references[first:last]}
        text = edited(result.text, edits, start, end)
        passages.append(Passage(text, start, end, tuple(entities.values()), tuple(edits)))
    return passages


def _position(reference: tuple[int, Entity]) -> int:
    return reference[0]


def _located(chunks: Iterable[Span | str], text: str) -> Iterator[Span]:
    """Strings are looked for without their white space, which splitters trim and respace."""
    solid = "".join(text.split())
    offsets = array("q", (found.start() for found in re.finditer(r"\S", text)))
    reached = end = 0  # where the chunk before ends, in `solid` and in `text`
    for chunk in chunks:
        if not isinstance(chunk, str):
            start, end = _checked(chunk, text)
        elif wanted := "".join(chunk.split()):
            first = _find(wanted, solid, reached)
            start, end = offsets[first], offsets[first + len(wanted) - 1] + 1
            margin = len(chunk) - len(chunk.lstrip())
            if start >= margin and text.startswith(chunk, start - margin):  # its white space is the text's
                start, end = start - margin, start - margin + len(chunk)
        else:
            start, end = end, end + len(chunk) * text.startswith(chunk, end)
        reached = bisect_left(offsets, end)
        yield start, end


def _find(chunk: str, text: str, reached: int) -> int:
    """Where it goes on from the chunk before with the least overlap; or else further on; or else before."""
    start = text.rfind(chunk, max(reached + 1 - len(chunk), 0), reached + len(chunk))
    start = start if start >= 0 else text.find(chunk, reached)
    start = start if start >= 0 else text.rfind(chunk, 0, reached)
    if start < 0:
        raise HansieveError(
            f"the chunk {chunk[:30]!r} is not in the text; use a splitter that changes only white space"
        )
    return start


def _checked(span: Span, text: str) -> Span:
    try:
        start, end = map(index, span)
    except (TypeError, ValueError):
        raise HansieveError(f"a chunk is a string or a (start, end), and not {span!r:.80}") from None
    if not 0 <= start <= end <= len(text):
        raise HansieveError(f"the chunk {span} is not a span of this text of {len(text)} characters")
    return start, end


def rewrite_last_turn(
    messages: Sequence[Mapping[str, Any]],
    config: str | Path | Resolver = DEFAULT_PRESET,
    min_confidence: float = DEFAULT_CONFIDENCE,
) -> str:
    """The last message's content, with names for what it takes from the earlier ones."""
    chat, resolver = Chat.of(messages), resolver_for(config)
    return last_turn(chat, Editor(resolver.resolve(chat.text), min_confidence, resolver.lexicon).edits())[0]


def last_turn(chat: Chat, edits: Iterable[Edit]) -> tuple[str, list[Edit]]:
    """Its content as edited, and those of the edits that lie in it."""
    own = [edit for edit in edits if edit.start >= chat.last]
    return edited(chat.text, own, chat.last), own
