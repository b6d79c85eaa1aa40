"""`compare`: whether responses are better than a first one."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from hansieve.cli import common, figures
from hansieve.cli.common import Commands, Options, percent
from hansieve.cli.score import TITLES, add_protocol, protocol_of, settings_lines
from hansieve.evaluation import significance
from hansieve.evaluation.alignment import matched_files
from hansieve.evaluation.metrics import CONLL_METRICS
from hansieve.evaluation.significance import Comparison
from hansieve.evaluation.tables import Cells

_MEASURES = {name: [name] for name in CONLL_METRICS} | {"conll": list(CONLL_METRICS)}
Measured = dict[str, Comparison]


def register(commands: Commands) -> None:
    parser = common.command(commands, compare)
    parser.add_argument("key", type=Path, metavar="KEY", help="the right answer")
    parser.add_argument("first", type=Path, metavar="A", help="one system's answer")
    parser.add_argument("others", type=Path, nargs="+", metavar="B", help="others', each compared with A")
    parser.add_argument("--seed", type=int, default=0, help="of the bootstrap")
    add_protocol(parser)
    figures.add_options(parser)


def compare(options: Options) -> None:
    """Test how responses differ from the first, with a bootstrap interval and a paired t-test."""
    paths = [options.first, *options.others]
    matched = [matched_files(options.key, path, options.encoding, common.warn) for path in paths]
    every_pair = [pair for pairs in matched for pair in pairs]
    protocol = protocol_of(options, every_pair)
    first, *others = ([pair.scores(protocol) for pair in pairs] for pairs in matched)
    found = [
        {name: significance.compare(first, other, of, seed=options.seed) for name, of in _MEASURES.items()}
        for other in others
    ]
    named = [(str(path), each) for path, each in zip(options.others, found, strict=True)]
    systems = [{"system": name, **_plain(each)} for name, each in named]
    figures.give(
        options,
        tables=[_by_metric(found[0]) if len(found) == 1 else _by_system(options.first, named)],
        notes=[figures.method(len(first), options.seed), *settings_lines(protocol, every_pair)],
        as_json={**_plain(found[0]), "systems": systems, "settings": asdict(protocol)},
        csv_rows=[
            {"baseline": str(options.first), "system": name, "metric": metric, **asdict(comparison)}
            for name, each in named
            for metric, comparison in each.items()
        ],
    )


def _plain(found: Measured) -> dict[str, object]:
    return {name: asdict(each) for name, each in found.items()}


def _change(found: Comparison) -> list[str]:
    return figures.change_cells(found.difference, found.low, found.high, found.p)


def _by_metric(found: Measured) -> Cells:
    rows = [
        [TITLES[name], percent(each.first), percent(each.second), *_change(each)]
        for name, each in found.items()
    ]
    return [["F1", "A", "B", "B - A", *figures.CHANGE_HEADINGS], *rows]


def _by_system(first: Path, named: Sequence[tuple[str, Measured]]) -> Cells:
    rows = [
        [name, *(percent(each.second) for each in found.values()), *_change(found["conll"])]
        for name, found in named
    ]
    return [
        ["F1", *(TITLES[name] for name in _MEASURES), "Change", *figures.CHANGE_HEADINGS],
        [first, *(percent(each.first) for each in named[0][1].values()), "", "", ""],
        *rows,
    ]
