"""How `score`, `compare` and `ablate` give their figures: for reading, or as JSON, LaTeX or CSV."""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

from hansieve.cli import common
from hansieve.cli.common import Options
from hansieve.cli.output import print_json, print_lines, several, signed
from hansieve.evaluation.significance import RESAMPLES
from hansieve.evaluation.tables import Cells, as_csv, as_latex
from hansieve.formats.streams import write_text

CHANGE_HEADINGS = ("95% interval", "p")


def add_options(parser: argparse.ArgumentParser) -> None:
    common.add_scoring(parser).add_argument("--latex", action="store_true", help="print the tables as LaTeX")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also write the figures here")


def give(
    options: Options,
    *,
    tables: Sequence[Cells],
    notes: Sequence[str],
    as_json: object,
    csv_rows: Sequence[Mapping[str, object]],
) -> None:
    if options.json:
        print_json(as_json)
    elif options.latex:
        print_lines(["\n\n".join(map(as_latex, tables)), "", *(f"% {note}" for note in notes)])
    else:
        print_lines(["\n\n".join(map(common.table, tables)), "", *notes])
    if options.csv:
        write_text(options.csv, as_csv(csv_rows))


def change_cells(change: float, low: float, high: float, p: float) -> list[str]:
    return [signed(change), f"{signed(low)} to {signed(high)}", f"{p:.3g}"]


def method(documents: int, seed: int) -> str:
    resamples = f"{RESAMPLES} resamples of {several(documents, 'document')}, seed {seed}"
    return f"Interval: {resamples}. p: two-sided paired t-test on the documents' scores."
