"""Runs the `hansieve` command as a user would, and measures the whole process."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hansieve import formats
from hansieve.cli.common import table


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(*arguments: object, cores: int = 1, program: tuple[str, ...] = ("-m", "hansieve")) -> Cost:
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    # GNU time forks from a small process; a child of this one would inherit its peak memory.
    command = ["time", "-f", "%M", sys.executable, *program, *map(str, arguments)]
    start = time.perf_counter()
    run = subprocess.run(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"OMP_NUM_THREADS": str(cores)},
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    if run.returncode:
        raise SystemExit(run.stderr)
    return Cost(time.perf_counter() - start, int(run.stderr.split()[-1]) / 1024)


def score(key: Path, response: Path, *options: str) -> dict:
    command = [sys.executable, "-m", "hansieve", "score", key, response, "--json", *options]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def show(title: str, rows: list[list[object]]) -> None:
    print(f"\n{title}\n{table(rows)}", flush=True)


@dataclass(frozen=True)
class Bench:
    data: Path
    scratch: Path
    presets: list[str]

    @property
    def dev(self) -> Path:
        return self.data / "conll2012-zh/dev.auto.conll.gz"

    @cached_property
    def records(self) -> list:
        return list(formats.read([self.dev]))

    @cached_property
    def dev_as_text(self) -> Path:
        measure("convert", self.dev, "-o", self.scratch / "dev.jsonl")
        return self.scratch / "dev.jsonl"

    def write(self, name: str, text: str) -> Path:
        (self.scratch / name).write_text(text, encoding="utf-8")
        return self.scratch / name

    def yardstick(self) -> float:
        """An estimate of the seconds that CoreNLP's sieves would take on dev, on this machine, now."""
        return float(subprocess.check_output([sys.executable, self.data.parent / "yardstick.py"]))
