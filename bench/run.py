"""Prints the figures that docs/results.md and the model card report."""

import argparse
import tempfile
from pathlib import Path

import accuracy
import everyday
import gender
import speed
from harness import Bench

SECTIONS = {
    section.__name__: section
    for section in (
        speed.floors,
        *(accuracy.presets, accuracy.elsewhere, accuracy.confidence, accuracy.text, accuracy.parts),
        *(everyday.everyday, everyday.rewriting, everyday.novel),
        gender.gender,
        *(speed.interfaces, speed.cores, speed.scale),
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument(
        "--presets", nargs="+", default=["paper", "fast"], help="`interfaces` and `scale` time only the last"
    )
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    options = parser.parse_args()
    if not options.data.is_dir():
        parser.error(f"there are no corpora in {options.data}; set DATA to their folder")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.data, Path(scratch), options.presets)
        for name in options.only:
            SECTIONS[name](bench)
