"""Tells a file's format from its name and its first lines."""

import re
from collections.abc import Sequence
from pathlib import Path

from hansieve.formats import conll, conllu, tables

_SUFFIXES = {
    ".txt": "text",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
    ".conllu": "conllu",
    ".jsonlines": "e2e",
    ".e2e": "e2e",
    ".seg": "segmented",
}
_SHARING_SUFFIXES = ({"conll", "conllu"}, {"jsonl", "e2e"}, {"jsonl", "json"})
_E2E_KEY = re.compile(r'"sentences"\s*:\s*\[\s*[\[\]]')
# Prose may open with a bracket too, but not with one that a quoted string or nothing follows.
_JSON_OPENING = re.compile(r'\s*(?:\{\s*$|\[\s*(?:\{\s*)?(?:"|$)|\[\s*\]\s*$)')


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz").replace(".e2e.jsonl", ".e2e")).suffix


def format_by_name(path: Path) -> str | None:
    # OntoNotes' own files end in .v4_gold_conll and the like.
    return "conll" if suffix_of(path).endswith("conll") else _SUFFIXES.get(suffix_of(path))


def format_of(path: Path, leading: Sequence[str], text_field: str) -> str:
    """`leading` runs up to the first line that is neither blank nor a comment."""
    has_text = bool(re.search(rf'"{re.escape(text_field)}"\s*:', "".join(leading[-1:])))
    named, shown = format_by_name(path), _format_by_content(leading, text_field, has_text)
    if named == "e2e" and not has_text:
        return named
    # Tools write every kind of content to .txt files.
    return shown if named is None or named == "text" or {named, shown} in _SHARING_SUFFIXES else named


def _format_by_content(leading: Sequence[str], text_field: str, has_text: bool) -> str:
    if any(conll.BEGIN.match(line) for line in leading):
        return "conll"
    line = "".join(leading[-1:])
    if conllu.WORD_LINE.match(line):
        return "conllu"
    if line.replace(" ", "").lstrip().startswith('{"'):
        # The quotes inside a JSON string are escaped, so these can only be keys.
        return "e2e" if _E2E_KEY.search(line) and not has_text else "jsonl"
    if any(map(str.strip, leading[:-1])):  # neither of the next two has comments
        return "text"
    if _JSON_OPENING.match(line):
        return "json"
    header = tables.header_of(line, text_field)
    return "csv" if header and len(header.columns) > 1 else "text"
