"""What the two tables of baselines share: the corpora, read once, and Markdown."""

import argparse
import gc
import sys
from collections.abc import Sequence
from pathlib import Path

from hansieve import Resolver, formats
from hansieve.baselines.cases import Labelled
from hansieve.baselines.trainer import labelled, shuffled
from hansieve.evaluation.metrics import CONLL_METRICS, Scores
from hansieve.formats.record import Record


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="holds conll2012-zh/")
    parser.add_argument("--limit", type=int, metavar="N", help="a quick trial on N documents of each split")
    gc.set_threshold(200_000, 10, 10)  # as the command line does
    return parser


def records_of(options: argparse.Namespace, split: str) -> list[Record]:
    path = options.data / "conll2012-zh" / f"{split}.auto.conll.gz"
    if not path.is_file():
        sys.exit(f"there is no {path}; name the folder of the corpora with --data")
    return shuffled(formats.read([path]))[: options.limit]


def cases_of(resolver: Resolver, records: Sequence[Record]) -> list[Labelled]:
    cases = labelled(resolver, records)
    gc.freeze()  # they stay for the whole run
    return cases


def resolved(resolver: Resolver, records: Sequence[Record]) -> list[Scores]:
    return [Scores.of(each.chains, resolver(each.document).clusters, CONLL_METRICS) for each in records]


def markdown(header: Sequence[str], rows: Sequence[Sequence[str]], left: int = 1) -> str:
    rule = ["---"] * left + ["--:"] * (len(header) - left)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
