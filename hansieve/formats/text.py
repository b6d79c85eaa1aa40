"""Plain text: one document a file, perhaps with spaces between its words."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from hansieve.document import MAX_CHARS, Chains, Document
from hansieve.errors import located
from hansieve.formats.record import Record, sentence_words


class TextRecord(Record):
    def __init__(self, source: str, text: str) -> None:
        super().__init__(source, 1, len(text))
        self._text = text

    @property
    def document(self) -> Document:
        return Document(self._text, self.file_name)

    @property
    def verbatim(self) -> str:
        return self._text

    @property
    def has_chains(self) -> bool:
        return False

    @property
    def chains(self) -> Chains:
        raise self.error("plain text has no coreference chains; give a CoNLL or JSON-lines file")


class SegmentedRecord(TextRecord):
    @cached_property
    def document(self) -> Document:
        return Document.from_segmented(self._text, self.file_name)


def read(lines: Iterable[str], source: str) -> Iterator[TextRecord]:
    yield TextRecord(source, _whole(lines, source))


def read_segmented(lines: Iterable[str], source: str) -> Iterator[SegmentedRecord]:
    yield SegmentedRecord(source, _whole(lines, source))


def segmented(document: Document) -> str:
    """A sentence a line, with a space between its words."""
    return "".join(" ".join(form for _, form in words) + "\n" for words in sentence_words(document))


def _whole(lines: Iterable[str], source: str) -> str:
    parts, length = [], 0
    for line in lines:
        parts.append(line)
        length += len(line)
        if length > MAX_CHARS:
            problem = f"a document may have at most {MAX_CHARS:,} characters; split it, or use JSON lines"
            raise located(source, len(parts), problem)
    return "".join(parts)
