"""Pieces of a text that make sense without the rest: a retrieved chunk, or the last turn of a chat."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hansieve.chat import Chat
from hansieve.config.loader import DEFAULT_PRESET
from hansieve.document import Entity, Result, Span
from hansieve.errors import HansieveError
from hansieve.resolver import Resolver, resolve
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
) -> list[Passage]:
    """A passage for each "sentence" or "paragraph", or for each of the caller's chunks: spans or strings."""
    editor = Editor(result, min_confidence)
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
    """Strings are looked for in order. Each may overlap the one before, but must reach further."""
    start, end = -1, 0
    for chunk in chunks:
        if isinstance(chunk, str):
            start = text.find(chunk, max(start + 1, end + 1 - len(chunk)) if chunk else end)
            if start < 0:
                raise HansieveError(
                    f"the chunk {chunk[:30]!r} is not in the text after the one before it; give spans"
                )
            end = start + len(chunk)
        else:
            start, end = chunk
            if not 0 <= start <= end <= len(text):
                raise HansieveError(f"the chunk {chunk} is not a span of this text of {len(text)} characters")
        yield start, end


def rewrite_last_turn(
    messages: Sequence[Mapping[str, Any]],
    config: str | Path | Resolver = DEFAULT_PRESET,
    min_confidence: float = DEFAULT_CONFIDENCE,
) -> str:
    """The last message's content, with names for what it takes from the earlier ones."""
    chat = Chat.of(messages)
    result = config.resolve(chat.text) if isinstance(config, Resolver) else resolve(chat.text, config)
    return last_turn(chat, Editor(result, min_confidence).edits())


def last_turn(chat: Chat, edits: Iterable[Edit]) -> str:
    return edited(chat.text, [edit for edit in edits if edit.start >= chat.last], chat.last)
