"""The formats by name, and the reading of files into records."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from hansieve.document import Result
from hansieve.formats import arrays, conll, conllu, e2e, html, jsonl, tables, terminal, text
from hansieve.formats.detection import format_of
from hansieve.formats.folders import InputFile, input_files
from hansieve.formats.record import Record
from hansieve.formats.streams import STANDARD_STREAM, Lines

Reader = Callable[[Iterable[str], str], Iterator[Record]]
Writer = Callable[[Record, Result], str]

# In these a document is a set of fields, of which one holds its text.
_FIELD_READERS = {"jsonl": jsonl.read, "json": arrays.read, "csv": tables.read}
READERS: dict[str, Reader] = {
    "text": text.read,
    "conll": conll.read,
    "conllu": conllu.read,
    **_FIELD_READERS,
    "e2e": e2e.read,
    "segmented": text.read_segmented,
}
WRITERS: dict[str, Writer] = {
    "conll": conll.write,
    "conllu": conllu.write,
    "jsonl": jsonl.write,
    "e2e": e2e.write,
    "brackets": terminal.write_plain,
    "html": html.write,
}
_MOST_LEADING_LINES = 200
_FILE_CHARS_PER_CHAR = 200  # more than annotation takes, so that only a bloated record weighs extra


@dataclass(frozen=True)
class Reading:
    """How the user says that the input is to be read."""

    format: str | None = None
    encoding: str = "utf-8"
    text_field: str = jsonl.TEXT_FIELD


@dataclass(frozen=True)
class Source:
    file: InputFile
    format: str
    records: Iterator[Record]


def open_source(file: InputFile, reading: Reading) -> Source:
    """The format is the one given, or else the name's, or else the one that the first lines show."""
    lines = Lines(file.path, reading.encoding)
    leading: list[str] = []
    for line in lines:
        leading.append(line)
        if (line.strip() and not line.lstrip().startswith("#")) or len(leading) == _MOST_LEADING_LINES:
            break
    name = reading.format or format_of(file.path, leading, reading.text_field)
    lines.is_strict = name not in ("jsonl", "e2e", "csv")
    reader = READERS[name]
    if name in _FIELD_READERS:
        reader = partial(_FIELD_READERS[name], text_field=reading.text_field)
    return Source(file, name, _placed(reader(chain(leading, lines), lines.source), file, lines))


def _placed(records: Iterator[Record], file: InputFile, lines: Lines) -> Iterator[Record]:
    """Tell each record what only its file knows."""
    for record in records:
        record.file_name = lines.source if str(file.path) == STANDARD_STREAM else file.name
        record.is_last_ready = lines.is_drained
        record.size = max(record.size, lines.end_document() // _FILE_CHARS_PER_CHAR)
        yield record


def read(paths: Iterable[Path], format_name: str | None = None, encoding: str = "utf-8") -> Iterator[Record]:
    for file in input_files(list(paths), prose=False):
        yield from open_source(file, Reading(format_name, encoding)).records
