"""The `key` of a JSON record: the entities that a labeller found in its text."""

import msgspec

from hansieve.document import Span
from hansieve.formats.jsonl import JsonRecord
from hansieve.formats.record import Record


class LabelledEntity(msgspec.Struct):
    """Positions count code points. A name is given as text, or as the span of one of its occurrences."""

    mentions: list[Span] = []
    type: str = ""
    names: list[str | Span] = []
    dropped: list[int] = []  # where it is an unwritten subject
    quotes: list[int] = []  # the opening marks of what it says

    @property
    def positions(self) -> list[int]:
        return [*(edge for span in self.mentions for edge in span), *self.dropped, *self.quotes]

    def spelt_names(self, text: str) -> list[str]:
        return [name if isinstance(name, str) else text[slice(*name)] for name in self.names]


def key_of(record: Record, text: str) -> list[LabelledEntity] | None:
    if not (isinstance(record, JsonRecord) and "key" in record.fields):
        return None
    entities = record.field("key", list[LabelledEntity], "a list of labelled entities")
    for entity in entities:
        spans = [*entity.mentions, *(name for name in entity.names if not isinstance(name, str))]
        is_inside = all(0 <= position <= len(text) for position in entity.positions)
        if not is_inside or not all(0 <= start < end <= len(text) for start, end in spans):
            raise record.error('"key" has a span or a position that is not in the text; ends are exclusive')
    return entities
