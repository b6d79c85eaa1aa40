"""Document names. CoNLL-2012 writes `(bc/show_01); part 003` where other formats write `bc/show_01_3`."""

import re

_TITLE = re.compile(r"\((.*)\);\s*part\s+(\d{1,9})")
_PART_KEY = re.compile(r"([a-z]+/\S+)_(0|[1-9]\d{0,2})")
_GENRE = re.compile(r"\(?([a-z]+)/", re.IGNORECASE)
_FILLERS = re.compile(r"^line_\d+(?:_0)*$|(?:_0)+$")
_NAMESAKE = re.compile(r"~\d+(?=(?:_\d+)*$)")


def genre_of(name: str) -> str:
    """OntoNotes names its documents `genre/source/…`."""
    match = _GENRE.match(name)
    return match[1].lower() if match else ""


def key_of(name: str, line: int) -> str:
    """The name as one word, as a `doc_key` or a `newdoc id`."""
    if match := _TITLE.fullmatch(name):
        name = f"{match[1]}_{int(match[2])}"
    return "_".join(name.split()) or f"line_{line}"


def name_of(key: str) -> str:
    """An OntoNotes key gets its part back, so that training can keep a source's parts together."""
    match = _PART_KEY.fullmatch(key)
    return f"({match[1]}); part {int(match[2]):03}" if match else key


def source_and_part(name: str, line: int) -> tuple[str, int]:
    match = _TITLE.fullmatch(name)
    return (key_of(match[1], line), int(match[2])) if match else (key_of(name, line), 0)


def numbered(key: str, namesakes: int) -> str:
    """Scorers know a document by its name, so a second `nw` is written `nw~2`."""
    return f"{key}~{namesakes + 1}" if namesakes else key


def identity(name: str) -> str:
    """The same for a document in every format, whatever the writers had to add to its name."""
    return _FILLERS.sub("", _NAMESAKE.sub("", key_of(name, 0)))
