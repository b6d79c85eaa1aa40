"""The formats by name, and how a file's format is told."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from hansieve.document import Result
from hansieve.errors import located
from hansieve.formats import conll, conllu, e2e, html, jsonl, terminal, text
from hansieve.formats.record import Record
from hansieve.formats.streams import Lines

Reader = Callable[[Iterable[str], str], Iterator[Record]]
Writer = Callable[[Record, Result], str]

READERS: dict[str, Reader] = {
    "text": text.read,
    "conll": conll.read,
    "conllu": conllu.read,
    "jsonl": jsonl.read,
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
_SUFFIXES = {
    ".txt": "text",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".conllu": "conllu",
    ".jsonlines": "e2e",
    ".e2e": "e2e",
    ".seg": "segmented",
}
_E2E_KEY, _TEXT_KEY = re.compile(r'"sentences"\s*:\s*\[\s*[\[\]]'), re.compile(r'"text"\s*:')
_MOST_LEADING_LINES = 200


def format_by_name(path: Path) -> str | None:
    suffix = Path(path.name.lower().removesuffix(".gz").replace(".e2e.jsonl", ".e2e")).suffix
    # OntoNotes' own files end in .v4_gold_conll and the like.
    return "conll" if suffix.endswith("conll") else _SUFFIXES.get(suffix)


def format_by_content(leading: Sequence[str]) -> str:
    if any(conll.BEGIN.match(line) for line in leading):
        return "conll"
    line = "".join(leading[-1:])
    if conllu.WORD_LINE.match(line):
        return "conllu"
    if not line.replace(" ", "").lstrip().startswith('{"'):
        return "text"
    # The quotes inside a JSON string are escaped, so these can only be keys.
    return "e2e" if _E2E_KEY.search(line) and not _TEXT_KEY.search(line) else "jsonl"


def _format_of(path: Path, leading: Sequence[str]) -> str:
    named, shown = format_by_name(path), format_by_content(leading)
    # Tools write every kind of content to .txt files, and each of these pairs shares its suffixes.
    is_twin = {named, shown} in ({"conll", "conllu"}, {"jsonl", "e2e"})
    if named == "e2e" and not _TEXT_KEY.search("".join(leading)):
        return named
    return shown if named is None or named == "text" or is_twin else named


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
    format_name = format_name or _format_of(path, leading)
    lines.is_strict = format_name not in ("jsonl", "e2e")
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
                path,
                None,
                "this folder has no .txt, .jsonl, .conll or .conllu file; name the files themselves",
            )
        yield from files


def read(paths: Iterable[Path], format_name: str | None = None, encoding: str = "utf-8") -> Iterator[Record]:
    for path in input_files(paths):
        yield from open_source(path, format_name, encoding).records
