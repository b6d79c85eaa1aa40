"""An ablation as plain rows, as CSV and as a chart."""

import csv
import io
from collections.abc import Sequence
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from hansieve.evaluation.ablation import ADDED, WHOLE, Outcome
from hansieve.evaluation.metrics import CONLL_METRICS
from hansieve.evaluation.variants import RANDOM_ORDER
from hansieve.formats.terminal import harmless

Row = dict[str, Any]
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_LINE, _NAMES, _BARS, _FIGURES = 20, 330, 380, 60  # the chart's measures, in pixels


def rows_of(outcomes: Sequence[Outcome]) -> list[Row]:
    """`change` is in CoNLL F1: from the row before where sieves are added, and otherwise from the whole."""
    rows, before = list[Row](), 0.0
    for experiment, group in groupby(outcomes, lambda outcome: outcome.experiment):
        first = len(rows)
        for outcome in group:
            scores = outcome.scores
            figures = {
                f"{name}_{figure}": value
                for name in CONLL_METRICS
                for figure, value in scores.figures(name).items()
            }
            base = before if experiment == ADDED else rows[0]["conll"] if rows else scores.conll
            before = scores.conll if experiment == ADDED else before
            named = {"experiment": experiment, "name": outcome.name}
            links = {"links": outcome.links, "link_precision": outcome.precision}
            rows.append(named | links | figures | {"conll": scores.conll, "change": scores.conll - base})
        if experiment == RANDOM_ORDER:
            rows.append(_mean(rows[first:]))
    return rows


def _mean(rows: Sequence[Row]) -> Row:
    figures = [column for column, value in rows[0].items() if isinstance(value, float)]
    return rows[0] | {"name": "mean"} | {each: sum(row[each] for row in rows) / len(rows) for each in figures}


def labels(rows: Sequence[Row]) -> list[str]:
    """Short names for one experiment's rows: a whole order of sieves is too long to read."""
    return [
        f"order {number}" if row["experiment"] == RANDOM_ORDER and number < len(rows) else row["name"]
        for number, row in enumerate(rows, 1)
    ]


def as_csv(rows: Sequence[Row]) -> str:
    """With a byte-order mark, without which spreadsheets misread Chinese names."""
    stream = io.StringIO()
    csv.writer(stream).writerows([list(rows[0]), *(map(_cell, row.values()) for row in rows)])
    return "\ufeff" + stream.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):  # the names come from a config, and must not be run as formulas
        return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value
    return round(value, 6) if isinstance(value, float) else value


def as_svg(rows: Sequence[Row]) -> str:
    """A bar for each row: the score where sieves are added, and otherwise the change in it."""
    width = _NAMES + _BARS + _FIGURES
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", style="font: 13px sans-serif; background: white")
    top = 0
    for experiment, group in groupby(rows, lambda row: row["experiment"]):
        top = _panel(svg, top, experiment, list(group))
    svg.attrib |= {"width": str(width), "height": str(top), "viewBox": f"0 0 {width} {top}"}
    return tostring(svg, encoding="unicode") + "\n"


def _panel(svg: Element, top: int, experiment: str, rows: Sequence[Row]) -> int:
    def draw(tag: str, text: str | None = None, **attributes: object) -> None:
        SubElement(
            svg, tag, {key.replace("_", "-"): str(value) for key, value in attributes.items()}
        ).text = text

    is_score = experiment in (WHOLE, ADDED)
    values = [100 * row["conll" if is_score else "change"] for row in rows]
    low, high = min(0, *values), 100 if is_score else max(0, *values)
    scale = _BARS / max(high - low, 1)
    top += _LINE
    draw("text", f"{experiment}: {'' if is_score else 'change in '}CoNLL F1", x=10, y=top, font_weight="bold")
    for name, value in zip(labels(rows), values, strict=True):
        top += _LINE
        left, length = round(_NAMES + (min(value, 0) - low) * scale, 1), round(max(abs(value) * scale, 1), 1)
        draw("text", harmless(name), x=_NAMES - 10, y=top, text_anchor="end")
        draw("rect", x=left, y=top - 12, width=length, height=15, fill="#c8553d" if value < 0 else "#3b7ea1")
        figure = f"{value:.2f}" if is_score else f"{value:+.2f}"
        draw("text", figure, x=_NAMES + _BARS + _FIGURES - 10, y=top, text_anchor="end")
    return top + _LINE // 2
