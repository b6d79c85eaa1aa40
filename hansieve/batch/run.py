"""A batch from start to end: its files are read, worked on, and written to one output or a folder."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice
from pathlib import Path

from hansieve import formats
from hansieve.batch import targets
from hansieve.batch.job import TERMINAL, TEXT, TEXTS, Job, Outcome, Outcomes
from hansieve.batch.journal import fingerprint, journalled
from hansieve.batch.sources import Chunk, Namesakes, chunks, sources
from hansieve.errors import HansieveError, located
from hansieve.formats import Reading, html
from hansieve.formats.detection import format_by_name
from hansieve.formats.folders import InputFile
from hansieve.formats.record import Record
from hansieve.formats.streams import is_stream, open_output
from hansieve.formats.terminal import harmless

_PROSE = ("text", "segmented")
_TALLY = ".hansieve"  # the journal of a folder, which holds no output and counts finished files


@dataclass(frozen=True)
class Run:
    """`work` turns chunks into outcomes, in order. Each way of writing returns the number of failures."""

    job: Job
    inputs: Sequence[Path]
    files: Sequence[InputFile]
    reading: Reading
    to: str | None
    resume: bool
    work: Callable[[Iterable[Chunk]], Outcomes]

    def to_file(self, target: Path | None) -> int:
        """Everything in one file, or on standard output."""
        opened = sources(self.files, self.reading)
        first = next(opened)
        output = self._output(first.format, self.to or targets.named_format(target), self.files[1:])
        if output == "jsonl" and not (self.job.rewrites or self.to or target) and sys.stdout.isatty():
            output = TERMINAL
        records: Iterator[Record] = chain.from_iterable(each.records for each in chain([first], opened))
        in_place = targets.check_in_place(target, self.files, first.format, output)
        if in_place and output not in ("jsonl", TEXT):
            records = targets.without_chains(records)
        records = map(Namesakes(output).counted, records)
        if target is None or is_stream(target):
            return self._streamed(records, output, target)
        if output != "jsonl":  # a later run can tell JSON lines of ours from its input
            targets.check_outside(target, self.inputs)
        return self._journalled(records, output, target, in_place)

    def to_folder(self, folder: Path) -> int:
        """A file for each input file, each of which appears as soon as it is whole."""
        if any(is_stream(file.path) for file in self.files):
            raise located(folder, None, "a stream has no name to take in this folder; name a file with -o")
        targets.check_outside(folder, self.inputs)
        plan = [
            (replace(source, records=iter(())), self._output(source.format, self.to))  # which closes it
            for source in sources(self.files, self.reading)
        ]
        paths, outputs = targets.mirrored(folder, plan), [output for _, output in plan]
        folder.mkdir(parents=True, exist_ok=True)
        identity = fingerprint(self.job, self.files, (self.reading, outputs))
        with journalled(folder / _TALLY, identity, self.resume) as journal:
            work = chain.from_iterable(
                chunks(map(Namesakes(outputs[part]).counted, source.records), outputs[part], part)
                for part, source in islice(
                    enumerate(sources(self.files, self.reading)), journal.progress.records, None
                )
            )
            with closing(self.work(work)) as outcomes:
                for part, of_file in groupby(outcomes, lambda outcome: outcome.part):
                    journal.add(Outcome(1, b"", _write_file(paths[part], of_file, outputs[part])))
        (folder / _TALLY).unlink()
        return journal.progress.failures

    def _output(self, source: str, asked: str | None, others: Sequence[InputFile] = ()) -> str:
        if not self.job.rewrites:
            return next(name for name in (asked, source, "jsonl") if name and name in formats.WRITERS)
        kinds = {source, *(self.reading.format or format_by_name(file.path) or source for file in others)}
        if asked == "jsonl" or not kinds.issubset(_PROSE):
            return "jsonl"
        return TEXTS if others else TEXT

    def _streamed(self, records: Iterable[Record], output: str, target: Path | None) -> int:
        if self.resume:
            raise HansieveError("--resume needs -o with the file that the stopped run was writing")
        failures = 0
        with open_output(target) as stream, closing(self.work(chunks(records, output))) as outcomes:
            is_watched = stream.isatty() and output != TERMINAL
            for outcome in _opened(outcomes, output):
                stream.write(harmless(outcome.output.decode()).encode() if is_watched else outcome.output)
                stream.flush()
                failures += len(outcome.failures)
        return failures

    def _journalled(self, records: Iterable[Record], output: str, target: Path, in_place: bool) -> int:
        identity = fingerprint(self.job, self.files, (self.reading, output))
        with journalled(target, identity, self.resume) as journal:
            progress = journal.progress
            with closing(self.work(chunks(islice(records, progress.records, None), output))) as outcomes:
                for outcome in outcomes if progress.length else _opened(outcomes, output):
                    if outcome.failures and in_place:
                        problem = f"{target} is also the input and would lose that record"
                        raise HansieveError(f"{problem}; it is unchanged")
                    journal.add(outcome)
            if progress.failures and progress.failures == progress.records:
                raise HansieveError(f"no record could be resolved; {target} is unchanged")
        return progress.failures


def _opened(outcomes: Iterable[Outcome], output: str) -> Iterator[Outcome]:
    """With what the format needs at the top of a file."""
    for number, outcome in enumerate(outcomes):
        is_top = number == 0 and output == "html"
        yield replace(outcome, output=html.opening().encode() + outcome.output) if is_top else outcome


def _write_file(path: Path, outcomes: Iterator[Outcome], output: str) -> list[str]:
    """Return the failures. An input that gives nothing else leaves its file as it was."""
    failures: list[str] = []
    for outcome in outcomes:
        if outcome.records == len(outcome.failures) and (failures or outcome.failures):
            failures += outcome.failures
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        with open_output(path) as stream:
            for written in _opened(chain([outcome], outcomes), output):
                failures += written.failures
                stream.write(written.output)
    return failures
