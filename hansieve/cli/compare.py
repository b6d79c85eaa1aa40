"""`compare`: whether one response is better than another."""

from dataclasses import asdict
from pathlib import Path

from hansieve.cli import common
from hansieve.cli.common import Commands, Options, percent
from hansieve.cli.output import print_json, print_lines, several, signed
from hansieve.cli.score import TITLES, add_protocol, protocol_of, settings_lines
from hansieve.evaluation.alignment import matched_files
from hansieve.evaluation.metrics import CONLL_METRICS


def register(commands: Commands) -> None:
    parser = common.command(commands, compare)
    parser.add_argument("key", type=Path, metavar="KEY", help="the right answer")
    parser.add_argument("first", type=Path, metavar="A", help="one system's answer")
    parser.add_argument("second", type=Path, metavar="B", help="another's")
    parser.add_argument("--seed", type=int, default=0, help="of the bootstrap")
    add_protocol(parser)
    common.add_scoring(parser)


def compare(options: Options) -> None:
    """Test the difference between two responses, with a bootstrap interval and a paired t-test."""
    from hansieve.evaluation import significance

    pairs_a, pairs_b = (
        matched_files(options.key, path, options.encoding, common.warn)
        for path in (options.first, options.second)
    )
    protocol = protocol_of(options, pairs_a + pairs_b)
    first, second = ([pair.scores(protocol) for pair in pairs] for pairs in (pairs_a, pairs_b))
    measures = {name: [name] for name in CONLL_METRICS} | {"conll": list(CONLL_METRICS)}
    found = {
        name: significance.compare(first, second, metrics, seed=abs(options.seed))
        for name, metrics in measures.items()
    }
    if options.json:
        print_json({name: asdict(each) for name, each in found.items()} | {"settings": asdict(protocol)})
        return
    rows = [
        [
            TITLES.get(name, "CoNLL"),
            *map(percent, (each.first, each.second)),
            signed(each.difference),
            f"{signed(each.low)} to {signed(each.high)}",
            f"{each.p:.3g}",
        ]
        for name, each in found.items()
    ]
    method = f"{significance.RESAMPLES} resamples of {several(len(first), 'document')}, seed {options.seed}"
    print_lines(
        [
            common.table([["F1", "A", "B", "B - A", "95% interval", "p"], *rows]),
            "",
            f"Interval: {method}. p: two-sided paired t-test on the documents' scores.",
            *settings_lines(protocol, pairs_a + pairs_b),
        ]
    )
