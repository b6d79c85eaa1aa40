"""Trains every baseline on train, tunes and scores it on dev, and writes one table beside the presets."""

import json
import sys
import tempfile
import time
from argparse import Namespace
from functools import cached_property
from pathlib import Path

from baseline_runs import arguments, cases_of, markdown, records_of, resolved

from hansieve import Resolver
from hansieve.baselines.decoders.generative import SWEEPS
from hansieve.baselines.features import FIXED
from hansieve.baselines.features.flags import packed
from hansieve.baselines.learners.tree_kernel import MOST_INSTANCES
from hansieve.baselines.resolver import BaselineResolver
from hansieve.baselines.schema import SEMI_SUPERVISED, System
from hansieve.baselines.system_files import SYSTEMS, read_system
from hansieve.baselines.trainer import Trainer, write_folder
from hansieve.cli.common import percent
from hansieve.evaluation.metrics import Scores
from hansieve.formats.streams import write_text

GROUPS = {
    "Presets": "tuned_sieves fast accurate",
    "No learning": "string_match",
    "Classic systems": "soon ng_cardie pair_atomic pair_atomic_vetoes pair_rules pair_rules_vetoes",
    "Learners": "log_linear decision_tree svm tree_kernel twin_candidate ranker supervised_clustering",
    "Features": "basic_features relatedness semantic_classes case_frames anaphoricity_filter "
    "anaphoricity_feature coreferentiality",
    "Decoders": "closest_first entity_mention bell_tree agglomerative correlation best_cut laso meta",
    "Less supervision": "few_labels self_training co_training one_view_co_training em "
    "partially_supervised haghighi_klein",
}
HEADER = (
    "System",
    "Reads `rule_tests`",
    "Training documents",
    "Threshold",
    "MUC",
    "CoNLL F1",
    "Training, s",
    "Tokens/s",
)
TIMED_DOCUMENTS = 40


class Bench:
    def __init__(self, options: Namespace, work: Path) -> None:
        self._options, self._work = options, work
        self._dev = records_of(options, "dev")

    @cached_property
    def _trainer(self) -> Trainer:
        sieves, start = Resolver(System().mentions), time.process_time()
        trainer = Trainer(
            sieves, cases_of(sieves, records_of(self._options, "train")), cases_of(sieves, self._dev)
        )
        print(f"mentions and pairs: {time.process_time() - start:.0f} s", file=sys.stderr)
        return trainer

    def _speed(self, resolver: Resolver) -> str:
        """From documents to results with nothing shared, once the models are loaded."""
        documents = [record.document for record in self._dev[:TIMED_DOCUMENTS]]
        for document in {each.genre: each for each in documents}.values():
            resolver(document)
        start = time.process_time()
        tokens = sum(len(resolver(document).document.words) for document in documents)
        return f"{round(tokens / (time.process_time() - start), -2):,.0f}"

    def preset(self, name: str) -> list[str]:
        resolver = Resolver(name)
        return ["", "", *_figures(resolved(resolver, self._dev)), "", self._speed(resolver)]

    def system(self, name: str) -> list[str]:
        file, trainer = read_system(name), self._trainer
        system = file.system
        corpus = trainer.corpus[: system.documents]
        for each in corpus:  # ahead, or the first system to use a shared feature would be charged for it
            for feature in FIXED.keys() & system.features:
                packed(each.case, FIXED[feature])
        model = trainer.train(system, file.members)
        return [
            "" if name == "string_match" else _sample(system, len(corpus), len(trainer.corpus)),
            "" if name in ("string_match", "meta") else f"{model.system.threshold:.2f}",
            *_figures(trainer.scores(model)),
            f"{sum(trainer.seconds.values()):.1f}",
            self._speed(BaselineResolver(write_folder(model, file, self._work / name))),
        ]

    def row(self, name: str) -> list[str]:
        checkpoint = self._work / f"{name}.json"
        if name in self._options.again or not checkpoint.exists():
            start = time.process_time()
            cells = self.system(name) if name in SYSTEMS else self.preset(name)
            write_text(checkpoint, json.dumps(cells))
            print(name, *cells, f"({time.process_time() - start:.0f} s)", sep="  ", file=sys.stderr)
        return [f"`{name}`", _reads_rule_tests(name), *json.loads(checkpoint.read_text())]


def _reads_rule_tests(name: str) -> str:
    """That feature is ours, so a system that reads it has more to go on than its authors gave it."""
    if name not in SYSTEMS:
        return ""
    file = read_system(name)
    if "rule_tests" in file.system.features:
        return "Yes"
    return "Its members do" if any("rule_tests" in each.features for each in file.members) else "No"


def _sample(system: System, used: int, available: int) -> str:
    """What a system was trained on."""
    documents = f"all {used:,}" if used == available else f"{used:,}"
    if system.learner in SEMI_SUPERVISED:
        return f"{documents}, {system.shown(used)} labelled"
    if system.learner == "partially_supervised":
        return f"{documents}, {system.labelled:.0%} of mentions"
    if system.learner == "tree_kernel":
        return f"{documents}, up to {MOST_INSTANCES:,} pronoun pairs"
    if system.decoder == "haghighi_klein":
        return f"{documents}, no chains, {SWEEPS} sweeps"
    return f"{documents} + members'" if system.members else documents


def _figures(scores: list[Scores]) -> list[str]:
    total = sum(scores, Scores())
    return [percent(total["muc"].f1), percent(total.conll)]


def main() -> None:
    names = " ".join(GROUPS.values()).split()
    assert set(names) >= SYSTEMS.keys(), "every system belongs in the table"
    parser = arguments(__doc__)
    parser.add_argument("-o", "--output", type=Path, help="default: standard output")
    parser.add_argument("--work", type=Path, help="keep models and finished rows here, and reuse the rows")
    parser.add_argument(
        "--again", nargs="+", default=[], choices=names, metavar="NAME", help="redo these rows"
    )
    parser.add_argument("--only", nargs="+", choices=names, metavar="NAME", help="leave the other rows out")
    parser.add_argument(
        "--accurate", action="store_true", help="include that preset, which needs its encoder"
    )
    options = parser.parse_args()
    wanted = options.only or [name for name in names if name != "accurate" or options.accurate]
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        if options.limit:  # or a full run would reuse a trial's rows
            work /= f"limit-{options.limit}"
        work.mkdir(parents=True, exist_ok=True)
        bench = Bench(options, work)
        for title, group in GROUPS.items():
            if found := [bench.row(name) for name in group.split() if name in wanted]:
                rows += [[f"**{title}**", *[""] * (len(HEADER) - 1)], *found]
    write_text(options.output, markdown(HEADER, rows, left=2) + "\n")


if __name__ == "__main__":
    main()
