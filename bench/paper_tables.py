"""Rebuilds Tables 2 to 5 of Chen & Ng (2012) on CoNLL-2012 dev, as Markdown beside the paper's figures.

The paper's are for the test set and an older scorer, so only MUC and the directions of effects compare.
"""

import argparse
import json
import tempfile
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from hansieve import HansieveError, Resolver
from hansieve.config.compiler import compile_rulebook
from hansieve.config.loader import load_config
from hansieve.document import Document
from hansieve.evaluation import variants
from hansieve.evaluation.ablation import ADDED, Outcome, ablate
from hansieve.evaluation.metrics import CONLL_METRICS, Scores, Tally
from hansieve.evaluation.oracles import Oracle, Trial, inputs_with_keys, trial_of
from hansieve.evaluation.significance import Comparison, compare, compare_with_mean
from hansieve.formats.record import Record

MENTIONS = {
    "system": "System",
    "perfect-pruning": "Perfect pruning",
    "gold-trees": "From gold trees",
    "gold": "Gold",
}
TREES = {"given": "System", "gold": "Gold"}
NAMES = {"system": "System", "gold": "Gold", "none": "None"}
ORDERS = 5
DEPARTURES = Path(__file__).with_name("departures.yaml")

# As printed in the paper. Table 2 has MUC F1 and the mean F1, for each kind of mention in the order above.
PAPER_TABLE_2 = [
    *((64.7, 63.5), (64.5, 63.4), (62.2, 62.2), (64.8, 63.5), (64.6, 63.4), (62.4, 62.3)),
    *((76.6, 70.3), (76.7, 70.3), (75.6, 69.4), (76.7, 70.3), (76.8, 70.4), (75.7, 69.5)),
    *((73.9, 70.0), (73.9, 70.0), (71.4, 68.5), (74.9, 70.8), (74.8, 70.7), (72.5, 69.4)),
    *((85.0, 79.0), (85.0, 79.0), (83.8, 77.8), (85.7, 79.8), (85.8, 79.9), (84.7, 78.8)),
]
PAPER_TABLE_3 = [
    *((86.1, 33.0, 47.7), (83.5, 43.7, 57.4), (86.1, 100, 92.5)),
    *((98.7, 36.6, 53.4), (96.3, 48.9, 64.8), (98.7, 100, 99.3)),
]
PAPER_TABLE_4 = [(64.7, 63.5), (63.1, 62.3), (64.1, 62.9)]
PAPER_TABLE_5 = [32.6, 39.0, 56.8, 58.2, 58.9, 59.7, 59.7, 59.8, 63.3, 63.5]

SCORE_HEADINGS = ["MUC R", "MUC P", "MUC F", "B³ F", "CEAF-e F", "CoNLL", "Paper MUC F", "Paper mean"]


def show(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (headings, ["---"] * len(headings), *rows)]
    print(f"## {title}\n", *lines, "", sep="\n", flush=True)


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def figures(runs: Sequence[Scores]) -> list[str]:
    """Each is a mean over the runs."""
    table = [
        [each["muc"].recall, each["muc"].precision, *(each[name].f1 for name in CONLL_METRICS), each.conll]
        for each in runs
    ]
    return [percent(sum(column) / len(runs)) for column in zip(*table, strict=True)]


def difference(found: Comparison) -> list[str]:
    interval = f"{100 * found.low:+z.1f} to {100 * found.high:+z.1f}"
    return [f"{100 * found.difference:+z.1f}", interval, "< 0.001" if found.p < 0.001 else f"{found.p:.3f}"]


def laid_over_paper(name: str, changes: dict[str, Any]) -> variants.Variant:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "changed.yaml")
        path.write_text(json.dumps({"extends": "paper", **changes}), encoding="utf-8")
        loaded = load_config(path)
    return variants.Variant(
        "changed", name, lambda analysis: compile_rulebook(loaded, analysis.document.genre)
    )


class Experiments:
    def __init__(self, resolver: Resolver, pairs: Sequence[tuple[Document, Record]]) -> None:
        self._resolver, self._pairs = resolver, pairs
        self._oracles: dict[tuple[str, str, str], Outcome] = {}
        self._orders: list[Outcome] = []
        self._reversed: Outcome
        self._unlearned: Outcome

    def _trials(self, oracle: Oracle) -> Iterable[Trial]:
        return (trial_of(self._resolver, document, key, oracle) for document, key in self._pairs)

    def table_2(self) -> None:
        rows = []
        for setting, paper in zip(product(MENTIONS, TREES, NAMES), PAPER_TABLE_2, strict=True):
            [whole] = ablate(self._trials(Oracle(*setting)))
            self._oracles[setting] = whole
            labels = [names[each] for names, each in zip((MENTIONS, TREES, NAMES), setting, strict=True)]
            rows.append([*labels, *figures([whole.scores]), *paper])
        show("Table 2: mentions, trees and names", ["Mentions", "Trees", "Names", *SCORE_HEADINGS], rows)

    def footnote_4(self) -> None:
        rows = []
        for trees, names in product(TREES, NAMES):
            [whole] = ablate(self._trials(Oracle("gold-boundaries", trees, names)))
            self._oracles["gold-boundaries", trees, names] = whole
            gain = whole.scores.conll - self._oracles["system", trees, names].scores.conll
            rows.append([TREES[trees], NAMES[names], *figures([whole.scores]), f"{100 * gain:+z.1f}"])
        headings = ["Trees", "Names", *SCORE_HEADINGS[:-2], "Gain over system mentions"]
        show("Footnote 4: gold mention boundaries", headings, rows)

    def table_3(self) -> None:
        found: dict[tuple[str, str], Tally] = {}
        for trees, mentions in (("System", "system"), ("Gold", "gold-trees")):
            for trial in self._trials(Oracle(mentions, names="system")):
                gold, extracted = (
                    {span for chain in trial.key for span in chain},
                    set(trial.extracted.mentions.text_spans),
                )
                kept = set(trial.pruned().mentions.text_spans)
                for pruning, spans in (("None", extracted), ("Ours", kept), ("Perfect", extracted & gold)):
                    right = len(spans & gold)
                    counts = Tally(right, len(gold), right, len(spans))
                    found[trees, pruning] = found.get((trees, pruning), Tally()) + counts
        rows = [
            [*labels, *map(percent, (counts.recall, counts.precision, counts.f1)), *paper]
            for (labels, counts), paper in zip(found.items(), PAPER_TABLE_3, strict=True)
        ]
        show(
            "Table 3: mention detection", ["Trees", "Pruning", *"RPF", "Paper R", "Paper P", "Paper F"], rows
        )

    def tables_4_and_5(self) -> None:
        resolver, sieves = self._resolver, self._resolver.loaded.config.pipeline
        changes = [
            *variants.random_orders(sieves, ORDERS, seed=0),
            laid_over_paper("reversed", {"pipeline": sieves[::-1]}),
            variants.without_learning(resolver),
        ]
        whole, *outcomes, self._reversed, self._unlearned = ablate(
            self._trials(Oracle(names="system")), changes, added=sieves
        )
        added = [each for each in outcomes if each.experiment == ADDED]
        self._orders = outcomes[len(added) :]
        runs = {
            "Whole": [whole],
            f"Random order, mean of {ORDERS}": self._orders,
            "Without learning": [self._unlearned],
        }
        rows = [
            [name, *figures([each.scores for each in its]), *paper]
            for (name, its), paper in zip(runs.items(), PAPER_TABLE_4, strict=True)
        ]
        show("Table 4: order and learning", ["System", *SCORE_HEADINGS], rows)

        ours = [0, *(100 * each.scores.conll for each in added)]
        rows = [
            [
                f"`{each.name}`",
                each.links,
                percent(each.precision or 0),
                *step(ours, n),
                *step([0, *PAPER_TABLE_5], n),
            ]
            for n, each in enumerate(added, 1)
        ]
        headings = ["Sieve", "Links", "Precision", "CoNLL", "Gain", "Paper mean", "Paper gain"]
        show("Table 5: sieves added one at a time", headings, rows)

    def tests(self) -> None:
        base = self._oracles["system", "given", "system"]
        changed = {
            "Perfect pruning": self._oracles["perfect-pruning", "given", "system"],
            "Mentions from gold trees": self._oracles["gold-trees", "given", "system"],
            "Gold boundaries": self._oracles["gold-boundaries", "given", "system"],
            "Gold mentions": self._oracles["gold", "given", "system"],
            "Features from gold trees": self._oracles["system", "gold", "system"],
            "Gold names": self._oracles["system", "given", "gold"],
            "Both": self._oracles["system", "gold", "gold"],
            "No names": self._oracles["system", "given", "none"],
            "Without learning": self._unlearned,
            "Reversed order": self._reversed,
        }
        rows = [
            [name, *difference(compare(base.documents, each.documents))] for name, each in changed.items()
        ]
        orders = compare_with_mean(base.documents, [each.documents for each in self._orders])
        rows.append([f"Random order, mean of {ORDERS}", *difference(orders)])
        show("Each change against the whole system", ["Change", "CoNLL F1", "95% interval", "p"], rows)

    def departures(self) -> None:
        undone = yaml.safe_load(DEPARTURES.read_text(encoding="utf-8"))
        undone["One set of thresholds for all genres"] = {
            "thresholds": self._resolver.loaded.config.thresholds
        }
        changes = [laid_over_paper(name, each) for name, each in undone.items()]
        whole, *outcomes = ablate(self._trials(Oracle(names="system")), changes)
        rows = [
            [
                each.name,
                f"{100 * (each.scores['muc'].f1 - whole.scores['muc'].f1):+z.1f}",
                *difference(compare(whole.documents, each.documents)),
            ]
            for each in outcomes
        ]
        show("Each departure undone", ["Change", "MUC F1", "CoNLL F1", "95% interval", "p"], rows)


def step(scores: Sequence[float], number: int) -> list[str]:
    return [f"{scores[number]:.1f}", f"{scores[number] - scores[number - 1]:+z.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key", type=Path, help="CoNLL-2012 with gold trees, names and chains")
    parser.add_argument("input", type=Path, help="the same documents with automatic trees")
    options = parser.parse_args()
    try:
        experiments = Experiments(
            Resolver("paper"), inputs_with_keys(options.key, options.input, "utf-8", print)
        )
        experiments.table_2()
        experiments.footnote_4()
        experiments.table_3()
        experiments.tables_4_and_5()
        experiments.tests()
        experiments.departures()
    except HansieveError as error:
        parser.exit(1, f"error: {error}\n")


if __name__ == "__main__":
    main()
