"""An ablation as an SVG chart: a panel for each experiment, with a bar and an interval for each row."""

from collections.abc import Sequence
from itertools import count
from math import ceil, floor
from xml.etree.ElementTree import Element, SubElement, tostring

from hansieve.evaluation.ablation import ADDED, WHOLE
from hansieve.evaluation.reports import Row, labelled
from hansieve.formats.terminal import harmless

_LINE, _NAMES, _BARS, _FIGURES = 20, 330, 380, 70  # in pixels
_WIDTH = _NAMES + _BARS + _FIGURES
_MOST_STEPS = 6  # of an axis
_GAIN, _LOSS, _INK, _GRID = "#6aa5c4", "#e08a76", "#222", "#ddd"


def as_svg(rows: Sequence[Row]) -> str:
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", style="font: 13px sans-serif; background: white")
    top = 0
    for experiment, group in labelled(rows).items():
        top = _panel(svg, top + _LINE, experiment, group)
    svg.attrib |= {"width": str(_WIDTH), "height": str(top), "viewBox": f"0 0 {_WIDTH} {top}"}
    return tostring(svg, encoding="unicode") + "\n"


def _panel(svg: Element, top: int, experiment: str, rows: Sequence[tuple[str, Row]]) -> int:
    """A bar is the score where sieves are added, and otherwise the change in it. Returns the lower edge."""
    is_score = experiment in (WHOLE, ADDED)
    bars = [_bar(row, "conll" if is_score else "change") for _, row in rows]
    ticks = _ticks([0, *(value for bar in bars for value in bar)])
    axis = top + _LINE * len(rows) + _LINE // 2

    def x(value: float) -> float:
        return round(_NAMES + _BARS * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    _draw(svg, "text", experiment.capitalize(), x=10, y=top, font_weight="bold")
    for tick in ticks:
        _draw(svg, "path", d=f"M {x(tick)} {top + 4}V{axis + 4}", stroke=_GRID if tick else _INK)
        _draw(svg, "text", f"{tick:g}", x=x(tick), y=axis + 17, text_anchor="middle", class_="tick")
    _draw(svg, "path", d=f"M {_NAMES} {axis}h{_BARS}", stroke=_INK)
    title = "CoNLL F1" if is_score else "Change in CoNLL F1"
    _draw(svg, "text", title, x=_NAMES + _BARS // 2, y=axis + 34, text_anchor="middle")

    for y, (name, _), (value, *interval) in zip(count(top + _LINE, _LINE), rows, bars):
        left, right = sorted([x(0), x(value)])
        fill = _LOSS if value < 0 else _GAIN
        _draw(svg, "text", harmless(name), x=_NAMES - 10, y=y, text_anchor="end")
        _draw(svg, "rect", x=left, y=y - 12, width=round(right - left, 1), height=16, fill=fill)
        if interval:
            low, high = map(x, interval)
            outline = f"M {low} {y - 8}v8m0 -4H{high}m0 -4v8"
            _draw(svg, "path", d=outline, stroke=_INK, fill="none", class_="interval")
        figure = f"{value:.2f}" if is_score else f"{value:+z.2f}"
        _draw(svg, "text", figure, x=_WIDTH - 10, y=y, text_anchor="end")
    return axis + 2 * _LINE + 4


def _bar(row: Row, column: str) -> list[float]:
    """Its length and then its interval, in points. An interval is of the change, so it starts from before."""
    before = row[column] - row["change"]
    interval = [before + row[end] for end in ("low", "high") if row[end] is not None]
    return [round(100 * value, 6) for value in (row[column], *interval)]


def _ticks(values: Sequence[float]) -> list[float]:
    """Round numbers, at least two, that take in these values."""
    low, high = min(values), max(values)
    steps = (digit * 10.0**power for power in count(-2) for digit in (1, 2, 5))
    step = next(step for step in steps if high - low <= _MOST_STEPS * step)
    first = floor(low / step)
    return [number * step for number in range(first, max(ceil(high / step), first + 1) + 1)]


def _draw(svg: Element, tag: str, text: str | None = None, **attributes: object) -> None:
    written = {key.rstrip("_").replace("_", "-"): str(value) for key, value in attributes.items()}
    SubElement(svg, tag, written).text = text
