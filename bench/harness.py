"""Runs the `hansieve` command as a user would, and measures the whole process."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import median

from hansieve import formats
from hansieve.cli.common import table

_COMMAND = ("-m", "hansieve")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def _median_cost(costs: list[Cost]) -> Cost:
    return Cost(median(each.seconds for each in costs), median(each.megabytes for each in costs))


def measure(*arguments: object, cores: int = 1, program: tuple[str, ...] = _COMMAND) -> Cost:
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


def cores_for(preset: str) -> int:
    return 2 if preset == "accurate" else 1


def measure_preset(preset: str, *arguments: object, program: tuple[str, ...] = _COMMAND) -> Cost:
    return measure(*arguments, "-c", preset, cores=cores_for(preset), program=program)


@dataclass(frozen=True)
class DevRun:
    key: Path
    response: Path
    cost: Cost
    yardstick: float  # the median of those taken before each run


@dataclass(frozen=True)
class Bench:
    """Sections that need the same figure share one measurement, with as many runs as the first asked for."""

    data: Path
    scratch: Path
    presets: list[str]
    _costs: dict[tuple[object, ...], Cost] = field(default_factory=dict)
    _dev_runs: dict[Path, DevRun] = field(default_factory=dict)

    def costs(
        self, preset: str, calls: list[tuple[object, ...]], runs: int = 1, program: tuple[str, ...] = _COMMAND
    ) -> list[Cost]:
        """Each call's median. The calls take turns, since a shared machine's speed drifts."""
        keys = {call: (preset, *program, *call) for call in calls}
        samples: dict[tuple[object, ...], list[Cost]] = {
            call: [] for call in calls if keys[call] not in self._costs
        }
        for _ in range(runs):
            for call, costs in samples.items():
                costs.append(measure_preset(preset, *call, program=program))
        self._costs.update({keys[call]: _median_cost(costs) for call, costs in samples.items()})
        return [self._costs[keys[call]] for call in calls]

    def cost(
        self, preset: str, *arguments: object, runs: int = 1, program: tuple[str, ...] = _COMMAND
    ) -> Cost:
        return self.costs(preset, [arguments], runs, program)[0]

    def on_dev(self, preset: str, *, as_text: bool, runs: int = 1) -> DevRun:
        key = self.dev_as_text if as_text else self.dev
        response = self.scratch / f"{preset}.{'jsonl' if as_text else 'conll'}"
        if response not in self._dev_runs:
            yardsticks, costs = [], []
            for _ in range(runs):
                yardsticks.append(self.yardstick())
                costs.append(measure_preset(preset, "resolve", key, "-o", response))
            self._dev_runs[response] = DevRun(key, response, _median_cost(costs), median(yardsticks))
        return self._dev_runs[response]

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
