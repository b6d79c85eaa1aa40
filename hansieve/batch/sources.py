"""Reads a batch's files, so that a bad one among several costs only itself, and cuts them into chunks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from hansieve.document import Document
from hansieve.errors import HansieveError, RecordError
from hansieve.formats import Reading, Source, identifiers, jsonl, open_source
from hansieve.formats.conll import ConllRecord
from hansieve.formats.conllu import ConlluRecord
from hansieve.formats.detection import format_by_name
from hansieve.formats.folders import InputFile
from hansieve.formats.record import Record
from hansieve.formats.text import TextRecord
from hansieve.resolver import BATCH_CHARS

_NAMED_ONCE: dict[str, type[Record]] = {"conll": ConllRecord, "conllu": ConlluRecord}


@dataclass(frozen=True)
class Chunk:
    """Consecutive records that are ready together, and what to write them as."""

    records: Sequence[Record]
    output: str
    part: int = 0  # which of several output files they go to


class _Unreadable(TextRecord):
    """Stands for the rest of a file, so that its fault is counted and reported in its turn."""

    def __init__(self, file: InputFile, error: HansieveError) -> None:
        super().__init__(str(file.path), "")
        self._problem = str(error)

    @property
    def document(self) -> Document:
        raise RecordError(self._problem)


def sources(files: Sequence[InputFile], reading: Reading) -> Iterator[Source]:
    for file in files:
        if len(files) == 1 and not file.is_in_folder:
            yield open_source(file, reading)
            continue
        try:
            source = open_source(file, reading)
        except HansieveError as error:
            name = reading.format or format_by_name(file.path) or "text"
            yield Source(file, name, iter([_Unreadable(file, error)]))
        else:
            yield replace(source, records=_skippable(source))


def _skippable(source: Source) -> Iterator[Record]:
    try:
        for number, record in enumerate(source.records):
            record.is_skippable = True
            if number == 0 and source.file.is_in_folder and _is_earlier_output(record):
                record.warnings.append(f"{record.source} is an earlier result, and is read as input")
            yield record
    except HansieveError as error:
        yield _Unreadable(source.file, error)


def _is_earlier_output(record: Record) -> bool:
    with suppress(RecordError):
        if isinstance(record, jsonl.JsonRecord):
            return jsonl.is_result(record.content) or "rewritten" in record.content
    return False


class Namesakes:
    """Counts repeated names, where an output needs them distinct. A file in its format keeps its own."""

    def __init__(self, output: str) -> None:
        self._own_kind = _NAMED_ONCE.get(output, Record)
        self._seen: Counter[tuple[str, int]] = Counter()

    def counted(self, record: Record) -> Record:
        if not isinstance(record, self._own_kind):
            with suppress(RecordError):  # whoever writes the record reports it
                name = identifiers.source_and_part(record.document.name, record.line)
                record.namesakes = self._seen[name]
                self._seen[name] += 1
        return record


def chunks(records: Iterable[Record], output: str, part: int = 0) -> Iterator[Chunk]:
    """Each is worth sending to a worker, but none waits for a record that has not come yet.

    The last may be empty, so that even an empty input has an output.
    """
    ready, size = [], 0
    for record in records:
        ready.append(record)
        size += record.size
        if size >= BATCH_CHARS or record.is_last_ready:
            yield Chunk(ready, output, part)
            ready, size = [], 0
    yield Chunk(ready, output, part)
