"""Plain text: one document a file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from hansieve.document import MAX_CHARS, Chains, Document
from hansieve.errors import located
from hansieve.formats.record import Record


class TextRecord(Record):
    def __init__(self, source: str, text: str) -> None:
        super().__init__(source, 1, len(text))
        self._document = Document(text, Path(source).name)

    @property
    def document(self) -> Document:
        return self._document

    @property
    def chains(self) -> Chains:
        raise self.error("plain text has no coreference chains; give a CoNLL or JSON-lines file")


def read(lines: Iterable[str], source: str) -> Iterator[TextRecord]:
    parts, length = [], 0
    for line in lines:
        parts.append(line)
        length += len(line)
        if length > MAX_CHARS:
            problem = f"a document may have at most {MAX_CHARS:,} characters; split it, or use JSON lines"
            raise located(source, len(parts), problem)
    yield TextRecord(source, "".join(parts))
