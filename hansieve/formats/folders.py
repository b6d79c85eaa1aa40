"""Turns the paths that a user gives into the files to read, each with the name that is its id."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from hansieve.errors import located
from hansieve.formats.detection import format_by_name, suffix_of

_PROSE_SUFFIXES = (".md", ".markdown", ".html", ".htm", "")
_CORPUS_FORMATS = ("conll", "conllu", "e2e")


class InputFile(NamedTuple):
    path: Path
    name: str  # its path below the folder that was given, or else its own name
    is_in_folder: bool = False


def input_files(
    paths: Sequence[Path], *, prose: bool, on_skip: Callable[[Path], None] = lambda _: None
) -> list[InputFile]:
    """A folder stands for its files, in order of name. Those that cannot hold chains need `prose`."""
    files = [
        file
        for path in paths
        for file in (_in_folder(path, prose, on_skip) if path.is_dir() else [InputFile(path, path.name)])
    ]
    if len({file.name for file in files}) == len(files):
        return files
    # Namesakes are told apart by their paths below the folder that holds them all.
    parts = [Path(os.path.normpath(file.path.absolute())).parts for file in files]
    levels = zip(*(each[:-1] for each in parts), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    names = [Path(*each[max(shared, 1) :]).as_posix() for each in parts]  # never with a drive or a root
    return [file._replace(name=name) for file, name in zip(files, names, strict=True)]


def _in_folder(folder: Path, prose: bool, on_skip: Callable[[Path], None]) -> list[InputFile]:
    found = {path: format_by_name(path) for path in sorted(_walk(folder, on_skip))}
    # Beside a corpus, such files are its README, licence and metadata.
    prose = prose and not any(name in _CORPUS_FORMATS for name in found.values())
    files = []
    for path, name in found.items():
        is_prose = name == "csv" or suffix_of(path) in _PROSE_SUFFIXES
        if prose if is_prose else name:
            files.append(InputFile(path, path.relative_to(folder).as_posix(), is_in_folder=True))
        else:
            on_skip(path)
    if not files:
        problem = "this folder has no .txt, .jsonl, .conll or other file of a kind that is read"
        raise located(folder, None, f"{problem}; name the files themselves")
    return files


def _walk(folder: Path, on_skip: Callable[[Path], None]) -> Iterator[Path]:
    """The files in and below a folder. Hidden ones are not the user's, and links to folders may loop."""
    for path in folder.glob("[!.]*"):
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink() and os.access(path, os.R_OK | os.X_OK):
            yield from _walk(path, on_skip)
        else:
            on_skip(path)
