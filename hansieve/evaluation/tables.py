"""Tables for a spreadsheet and for a paper."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

Cells = Sequence[Sequence[object]]  # the headings, and then the rows
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_MINUS = re.compile(r"(?<!\S)-(?=[\d ])")
_TINY = re.compile(r"([\d.]+)e-0*(\d+)")  # as Python writes a small p
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {char: f"{{{char}}}" for char in "[*"}  # at the start of a row, the \\ before would take them
    | {char: f"${char}$" for char in "<>|"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "³": "$^3$"}
)


def as_csv(rows: Sequence[Mapping[str, object]]) -> str:
    """With a byte-order mark, without which spreadsheets misread Chinese names."""
    stream = io.StringIO()
    csv.writer(stream).writerows([list(rows[0]), *(map(_csv_cell, row.values()) for row in rows)])
    return "\ufeff" + stream.getvalue()


def _csv_cell(value: object) -> object:
    if isinstance(value, str):  # the names come from the user's files, and must not be run as formulas
        return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value
    return float(f"{value:.6g}") if isinstance(value, float) else value  # a small p keeps its digits


def as_latex(cells: Cells) -> str:
    """A `tabular` with the rules of the booktabs package."""
    heading, *rows = (" & ".join(map(_latex_cell, row)) + r" \\" for row in cells)
    opening = rf"\begin{{tabular}}{{l{'r' * (len(cells[0]) - 1)}}}"
    return "\n".join([opening, r"\toprule", heading, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"])


def _latex_cell(value: object) -> str:
    if tiny := _TINY.fullmatch(str(value)):
        return rf"${tiny[1]} \times 10^{{-{tiny[2]}}}$"
    return _MINUS.sub("$-$", " ".join(str(value).split()).translate(_LATEX))
