"""JSON lines: an object a document, with its `text`. Spans count code points and are end-exclusive."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, TypeVar

import msgspec

from hansieve.chat import Chat
from hansieve.document import CONVENTIONS, MAX_CHARS, Chains, Document, Entity, Result
from hansieve.errors import HansieveError
from hansieve.formats.record import Record
from hansieve.formats.streams import is_decoded

T = TypeVar("T")
TEXT_FIELD = "text"
_OF_A_LINK = ("sieve", "rule", "confidence")
_KEPT_PREFIX = "input_"


class JsonRecord(Record):
    is_skippable = True

    def __init__(self, source: str, line: int, content: str, text_field: str = TEXT_FIELD) -> None:
        super().__init__(source, line, len(content))
        self._line = content
        self.text_field = text_field

    @property
    def verbatim(self) -> str:
        return self._line.rstrip() + "\n"

    @property
    def has_chains(self) -> bool:
        return "clusters" in self.content

    @property
    def fields(self) -> Mapping[str, Any]:
        return self.content

    @property
    def knowledge(self) -> Mapping[str, Any] | None:
        """A field of this name that is no object is the user's own, and only passes through."""
        return found if isinstance(found := self.content.get("knowledge"), dict) else None

    def _check_encoding(self) -> None:
        if not is_decoded(self._line):
            raise self.error("this line is not in the file's encoding; mend it, or give the right --encoding")

    @cached_property
    def content(self) -> Mapping[str, Any]:
        self._check_encoding()
        try:
            fields = json.loads(self._line)
        except (ValueError, RecursionError) as error:
            cause = (
                error.msg
                if isinstance(error, json.JSONDecodeError)
                else "it is nested too deeply or too long"
            )
            raise self.error(
                f'not valid JSON ({cause}); write one object a line, like {{"text": "…"}}'
            ) from None
        if not isinstance(fields, dict):
            raise self.error('each record must be a JSON object, like {"text": "…"}')
        return fields

    def field(self, name: str, expected: type[T], description: str) -> T:
        if name not in self.content:
            found = ", ".join(list(self.content)[:10]) or "none"
            advice = f"add one that is {description}"
            if name == self.text_field:
                advice = "name the one that holds the text with --text-field"
            raise self.error(f'the record has no "{name}" field (it has: {found}); {advice}')
        try:
            return msgspec.convert(self.content[name], expected)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise self.error(f'"{name}" must be {description}: {error}') from None

    @cached_property
    def chat(self) -> Chat | None:
        """A record may hold `messages` in place of a text."""
        if "messages" not in self.content or self.text_field in self.content:
            return None
        try:
            return Chat.of(self.content["messages"])
        except HansieveError as error:
            raise self.error(str(error)) from None

    @cached_property
    def document(self) -> Document:
        text = self.chat.text if self.chat else self.field(self.text_field, str, "a string")
        if len(text) > MAX_CHARS:
            raise self.error(f"a document may have at most {MAX_CHARS:,} characters; split it")
        convention = found if (found := self.content.get("convention")) in CONVENTIONS else ""
        return Document(
            text, str(self.content.get("id", "")), knowledge=self.knowledge, convention=convention
        )

    @cached_property
    def chains(self) -> Chains:
        chains = self.field("clusters", Chains, "a list of lists of [start, end]")
        for start, end in (span for spans in chains for span in spans):
            if not 0 <= start < end <= len(self.document.text):
                raise self.error(
                    f'[{start}, {end}] in "clusters" is not a span of the text; ends are exclusive'
                )
        return chains


def read(lines: Iterable[str], source: str, text_field: str = TEXT_FIELD) -> Iterator[JsonRecord]:
    numbered = enumerate(lines, 1)
    return (JsonRecord(source, number, line, text_field) for number, line in numbered if line.strip())


def write(record: Record, result: Result) -> str:
    added: dict[str, Any] = {"clusters": result.clusters, "clusters_strings": result.clusters_strings}
    added |= {
        "entities": list(map(_entity, result.entities)),
        "dropped": [_named(each, "at", "name", "antecedent", *_OF_A_LINK) for each in result.dropped],
        "quotes": [
            _named(each, "start", "end", "speaker", "speaker_span", "addressee", *_OF_A_LINK)
            for each in result.quotes
        ],
    }
    return line_with(record, added)


def line_with(record: Record, added: Mapping[str, Any]) -> str:
    """The record's fields and ours. One of the user's that is in the way is kept under another name."""
    fields = dict(record.fields)
    if isinstance(record, JsonRecord) and record.chat:  # the text that our offsets count
        added = {"transcript": record.chat.text, **added}
    earlier = {name: fields[name] for name in added if name in fields}
    is_repeat = is_result(earlier) or (len(earlier) == len(added) and line_of(earlier) == line_of(added))
    for name in () if is_repeat else earlier:
        kept = name
        while kept in fields:
            kept = _KEPT_PREFIX + kept
        fields[kept] = fields.pop(name)
        record.warnings.append(f'the input has its own "{name}" field; the output keeps it as "{kept}"')
    return line_of({**fields, **added})


def is_result(fields: Mapping[str, Any]) -> bool:
    """Whether `write` made these fields: no other tool's `entities` would spell out its `clusters` so."""
    try:
        spans = [
            [[each["start"], each["end"]] for each in entity["mentions"]] for entity in fields["entities"]
        ]
        return "clusters_strings" in fields and bool(spans == fields["clusters"])
    except (KeyError, TypeError):
        return False


def line_of(fields: Mapping[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False) + "\n"


def _entity(entity: Entity) -> dict[str, Any]:
    mentions = [
        _named(each, "start", "end", "text", "kind", "antecedent", *_OF_A_LINK) for each in entity.mentions
    ]
    return _named(entity, "name", "type", "aliases", "gender", "confidence") | {"mentions": mentions}


def _named(found: object, *fields: str) -> dict[str, Any]:
    return {name: getattr(found, name) for name in fields}
