"""The formats by name, and how a file's format is told."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from hansieve.document import Result
from hansieve.errors import located
from hansieve.formats import conll, html, jsonl, terminal, text
from hansieve.formats.record import Record
from hansieve.formats.streams import Lines

Reader = Callable[[Iterable[str], str], Iterator[Record]]
Writer = Callable[[Record, Result], str]

READERS: dict[str, Reader] = {"text": text.read, "conll": conll.read, "jsonl": jsonl.read}
WRITERS: dict[str, Writer] = {
    "conll": conll.write,
    "jsonl": jsonl.write,
    "brackets": terminal.write_plain,
    "html": html.write,
}
_SUFFIXES = {".txt": "text", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}
_MOST_LEADING_LINES = 200


def format_by_name(path: Path) -> str | None:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    # OntoNotes' own files end in .v4_gold_conll and the like.
    return "conll" if suffix.endswith("conll") else _SUFFIXES.get(suffix)


def format_by_content(leading: Sequence[str]) -> str:
    if any(conll.BEGIN.match(line) for line in leading):
        return "conll"
    return "jsonl" if "".join(leading[-1:]).replace(" ", "").lstrip().startswith('{"') else "text"


@dataclass(frozen=True)
class Source:
    path: Path
    format: str
    records: Iterator[Record]


def open_source(path: Path, format_name: str | None = None, encoding: str = "utf-8") -> Source:
    """The format is the one given, or else the name's, or else the one that the first lines show."""
    lines = Lines(path, encoding)
    leading: list[str] = []
    for line in lines:
        leading.append(line)
        if (line.strip() and not line.lstrip().startswith("#")) or len(leading) == _MOST_LEADING_LINES:
            break
    if format_name is None:
        named = format_by_name(path)
        # Tools write every kind of content to .txt files.
        format_name = format_by_content(leading) if named in (None, "text") else named
    lines.is_strict = format_name != "jsonl"
    return Source(path, format_name, READERS[format_name](chain(leading, lines), lines.source))


def input_files(paths: Iterable[Path], skipped: Path | None = None) -> Iterator[Path]:
    """A folder stands for the files in and below it whose names show a known format, in order of name."""
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        files = sorted(
            file
            for file in path.rglob("*")
            if file.is_file()
            and format_by_name(file)
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
            and not (skipped and skipped.exists() and file.samefile(skipped))
        )
        if not files:
            raise located(
                path, None, "this folder has no .txt, .jsonl or .conll file; name the files themselves"
            )
        yield from files


def read(paths: Iterable[Path], format_name: str | None = None, encoding: str = "utf-8") -> Iterator[Record]:
    for path in input_files(paths):
        yield from open_source(path, format_name, encoding).records
