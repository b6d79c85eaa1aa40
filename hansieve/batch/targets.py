"""Where output may go without costing the user an input."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG
from typing import TextIO

from hansieve.errors import located
from hansieve.formats import Source
from hansieve.formats.detection import format_by_name
from hansieve.formats.folders import InputFile
from hansieve.formats.record import Record
from hansieve.formats.streams import STANDARD_STREAM

_SUFFIXES = {"e2e": ".jsonlines", "brackets": ".txt", "text": ".txt"}  # the others are named as their formats


def check_in_place(target: Path | None, files: Sequence[InputFile], source: str, output: str) -> bool:
    """Whether `target` is the input. That is refused unless the output holds all that the input did."""
    target = target or Path(STANDARD_STREAM)
    identity = _identity(target, sys.stdout)
    file = next((file for file in files if identity and _identity(file.path, sys.stdin) == identity), None)
    if file is None:
        return False
    if str(target) == STANDARD_STREAM:
        raise located(file.path, None, "standard output goes to this input; write to another file")
    if len(files) > 1 or file.is_in_folder:
        raise located(target, None, "this is one of the inputs, and would be lost; write somewhere else")
    if source != output:
        problem = f"this is the input, and its {source} would be replaced with {output}"
        raise located(target, None, f"{problem}; write to another file")
    return True


def _identity(path: Path, standard: TextIO) -> tuple[int, int] | None:
    """The same for a regular file however it is reached: by a link, say, or by the shell's `<`."""
    with suppress(OSError):
        status = os.fstat(standard.fileno()) if str(path) == STANDARD_STREAM else path.stat()
        if S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def without_chains(records: Iterable[Record]) -> Iterator[Record]:
    """For resolving in place, in a format that has room for one set of chains."""
    for record in records:
        if record.has_chains and any(record.chains):
            problem = "this document has chains, which resolving in place would replace"
            raise located(record.source, record.line, f"{problem}; write to another file")
        yield record


def check_outside(target: Path, inputs: Iterable[Path]) -> None:
    """The next run over a folder would take an output in it for input, with no way to tell."""
    for folder in inputs:
        if folder.is_dir() and target.resolve().is_relative_to(folder.resolve()):
            below = target.resolve().relative_to(folder.resolve())
            if not any(part.startswith(".") for part in below.parts):
                problem = f"this is in the input folder {folder}, where a later run would read it"
                raise located(target, None, f"{problem}; write outside that folder")


def mirrored(folder: Path, plan: Sequence[tuple[Source, str]]) -> list[Path]:
    """A file in `folder` for each source, under its own name but for the suffix of a new format."""
    inputs = {_identity(source.file.path, sys.stdin) for source, _ in plan} - {None}
    targets: dict[Path, Path] = {}
    for source, output in plan:
        target = folder / source.file.name
        if output != source.format:
            packing = ".gz" if target.suffix.lower() == ".gz" else ""
            stem = target.with_suffix("") if packing else target
            target = stem.with_suffix(_SUFFIXES.get(output, f".{output}") + packing)
        if _identity(target, sys.stdout) in inputs:
            raise located(target, None, "this is one of the inputs, and would be lost; choose another folder")
        if target in targets:
            problem = f"both {targets[target]} and {source.file.path} would be written here; rename one"
            raise located(target, None, problem)
        targets[target] = source.file.path
    return list(targets)


def named_format(target: Path | None) -> str | None:
    """The format that an output's name asks for."""
    if target is None:
        return None
    if format_by_name(target) == "csv":
        raise located(
            target, None, "tables are read but not written; name a .jsonl file, which keeps each column"
        )
    return "html" if target.suffix.lower() in (".html", ".htm") else format_by_name(target)
