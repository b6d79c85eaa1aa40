"""CSV and TSV: a header, then a document a row."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import chain, dropwhile
from typing import Any, NamedTuple

from hansieve.errors import located
from hansieve.formats.jsonl import TEXT_FIELD, JsonRecord
from hansieve.formats.streams import MAX_LINE_CHARS

_DELIMITERS = ",\t;"


class RowRecord(JsonRecord):
    def __init__(self, source: str, line: int, columns: list[str], cells: list[str], text_field: str) -> None:
        super().__init__(source, line, "".join(cells), text_field)
        self._columns, self._cells = columns, cells

    @cached_property
    def content(self) -> Mapping[str, Any]:
        self._check_encoding()
        if len(self._cells) != len(self._columns):
            problem = f"this row has {len(self._cells)} cells, and the header {len(self._columns)}"
            raise self.error(f"{problem}; put quotes around a cell that holds a separator or a line break")
        return dict(zip(self._columns, self._cells, strict=True))


class Header(NamedTuple):
    columns: list[str]
    text_column: str
    delimiter: str
    is_spaced: bool  # whether a space follows each delimiter, and so belongs to no cell


def header_of(line: str, text_field: str) -> Header | None:
    """Read with the delimiter that makes `text_field` a column, in upper or lower case, if one does."""
    for delimiter in _DELIMITERS if text_field.lower() in line.lower() else "":
        is_spaced = f"{delimiter} " in line
        with suppress(csv.Error):
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=is_spaced))
            columns = [cell.strip() or f"column_{number}" for number, cell in enumerate(cells, 1)]
            if alike := [name for name in columns if name.lower() == text_field.lower()]:
                return Header(columns, text_field if text_field in alike else alike[0], delimiter, is_spaced)
    return None


def read(lines: Iterable[str], source: str, text_field: str = TEXT_FIELD) -> Iterator[RowRecord]:
    numbered = dropwhile(lambda pair: not pair[1].strip(), enumerate(lines, 1))
    top, first = next(numbered, (0, ""))
    if not first:
        return
    if (header := header_of(first, text_field)) is None:
        problem = f'the header ({first.strip()[:80]}) has no column "{text_field}"'
        advice = "the first row must name the columns, and --text-field says which holds the text"
        raise located(source, top, f"{problem}; {advice}")
    if len(set(header.columns)) < len(header.columns):
        raise located(source, top, "two columns have the same name; rename one")
    csv.field_size_limit(MAX_LINE_CHARS)
    body = chain([first], (line for _, line in numbered))
    rows = csv.reader(body, delimiter=header.delimiter, skipinitialspace=header.is_spaced, strict=True)
    line = top
    try:
        for cells in rows:
            if line > top and any(map(str.strip, cells)):
                yield RowRecord(source, line, header.columns, cells, header.text_column)
            line = top + rows.line_num
    except csv.Error as error:
        advice = 'put quotes around a cell that holds a quote, and write that quote as ""'
        raise located(source, line, f"not valid CSV ({error}); {advice}") from None
