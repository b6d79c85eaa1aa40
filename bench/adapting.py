"""Trains on half of MMC's Chinese dialogues and scores the other half: python bench/adapting.py --data DIR.

Both halves are only text and chains. They take alternate episodes, so no episode is in both.
The models are made in a scratch folder and are not kept.
"""

import argparse
import tempfile
from pathlib import Path

from hansieve import Resolver, formats
from hansieve.cli import main as hansieve
from hansieve.document import longest_only
from hansieve.evaluation.metrics import Scores
from hansieve.formats.jsonl import line_of
from hansieve.formats.record import Record

WAYS = {"adapt": ["--adapt"], "keep": ["--network", "keep"], "nothing": ["--epochs", "20", "-j", "1"]}
EPISODE = slice(1, 7)  # of a name such as (s07e01c00t)


def halves(data: Path) -> tuple[list[Record], list[Record]]:
    records = list(formats.read([data / "mmc-zh/dev.conll.gz"]))
    first = sorted({record.document.name[EPISODE] for record in records})[::2]
    return (
        [record for record in records if record.document.name[EPISODE] in first],
        [record for record in records if record.document.name[EPISODE] not in first],
    )


def conll_f1(config: str | Path, records: list[Record]) -> float:
    resolver, total = Resolver(config), Scores()
    for record in records:
        total += Scores.of(longest_only(record.chains), longest_only(resolver(record.document.text).clusters))
    return 100 * total.conll


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    options = parser.parse_args()
    taught, held_out = halves(options.data)
    for name, half in (("train", taught), ("score", held_out)):
        print(f"{name} on {len(half)} scenes, {sum(len(each.document.text) for each in half):,} characters")
    print(f"{'bundled':8}{conll_f1('fast', held_out):6.2f}")
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "train.jsonl")
        corpus.write_text(
            "".join(line_of({**each.fields, "clusters": each.chains}) for each in taught), "utf-8"
        )
        for way in options.ways:
            model = Path(scratch, way)
            if hansieve(["train", str(corpus), "-o", str(model), *WAYS[way]]):
                raise SystemExit(1)
            print(f"{way:8}{conll_f1(model / 'config.yaml', held_out):6.2f}", flush=True)


if __name__ == "__main__":
    main()
