"""Writes a long run's output so that it appears whole or not at all, and can be resumed if it stops."""

import glob
import gzip
import hashlib
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import msgspec

from hansieve.batch.job import Job, Outcome
from hansieve.errors import HansieveError, located
from hansieve.files import prepare, put_in_place, reserved, scratch_beside
from hansieve.formats.folders import InputFile
from hansieve.formats.streams import is_stream

_NOTE_SECONDS = 0.25


class Progress(msgspec.Struct):
    fingerprint: str | None
    records: int = 0
    length: int = 0  # of the output that those records gave, in bytes
    failures: int = 0


def fingerprint(job: Job, files: Sequence[InputFile], settings: object) -> str | None:
    """A digest of all that decides the output; None if an input is a stream, which cannot be read twice."""
    if any(is_stream(file.path) for file in files):
        return None
    parts = [file.stat() for folder in job.config.model_folders for file in sorted(folder.glob("*.npz"))]
    models = [(part.st_size, part.st_mtime_ns) for part in parts]
    options = (
        job.rewrites,
        job.min_confidence,
        job.reannotate,
        job.encoder,
        job.convention,
        job.singletons,
        job.standalone,
        job.mentions_given,
        settings,
    )
    names = [file.name for file in files]  # they become ids
    digest = hashlib.sha256(repr((job.config.config, models, options, names)).encode())
    for file in files:
        with suppress(PermissionError), file.path.open("rb") as stream:  # reading it will report that
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


class Journal:
    """A hidden partial file beside the output, and a note of how much of it is sound."""

    def __init__(self, stream: IO[bytes], note: Path, progress: Progress, compressed: bool) -> None:
        self._stream, self._note, self._compressed = stream, note, compressed
        self._next_note = 0.0
        self.progress = progress

    def add(self, outcome: Outcome) -> None:
        if self.progress.length and not outcome.records:
            return
        # Gzip members may be concatenated, so each outcome can be one.
        self._stream.write(gzip.compress(outcome.output, 6, mtime=0) if self._compressed else outcome.output)
        self._stream.flush()
        self.progress.records += outcome.records
        self.progress.failures += len(outcome.failures)
        self.progress.length = self._stream.tell()
        if time.monotonic() >= self._next_note:
            scratch = self._note.with_suffix(".next")
            scratch.write_bytes(msgspec.json.encode(self.progress))
            scratch.replace(self._note)
            self._next_note = time.monotonic() + _NOTE_SECONDS


@contextmanager
def journalled(output: Path, fingerprint: str | None, resume: bool) -> Iterator[Journal]:
    with reserved(output):
        yield from _journalled(output, fingerprint, resume)


def _journalled(output: Path, fingerprint: str | None, resume: bool) -> Iterator[Journal]:
    target = output.resolve()
    partial, is_resumed = scratch_beside(target), False
    progress = Progress(fingerprint)
    if resume and fingerprint is None:
        raise HansieveError("--resume needs input files; a stream cannot be read again")
    if resume and (stopped := _stopped_runs(target)):
        partial, progress = _resumable(stopped, output, fingerprint)
        is_resumed = True
    try:
        prepare(partial, target)
        with partial.open("ab") as stream:
            stream.truncate(progress.length)
            stream.seek(progress.length)
            yield Journal(stream, partial.with_suffix(".progress"), progress, output.suffix.lower() == ".gz")
            os.fsync(stream.fileno())
        put_in_place(partial, target)
    except BaseException as error:
        # Bad input would stop a resumed run too, so it leaves nothing; but an earlier run's work stays.
        is_hopeless = isinstance(error, HansieveError) and not is_resumed
        can_resume = fingerprint is not None and progress.records and not is_hopeless
        if not can_resume:
            _discard(partial)
        if isinstance(error, OSError):
            advice = "; --resume goes on from here" if can_resume else ""
            raise located(output, None, f"cannot finish writing it: {error.strerror}{advice}") from error
        raise
    for finished in (partial, *_stopped_runs(target)):
        _discard(finished)


def _stopped_runs(target: Path) -> list[Path]:
    found = target.parent.glob(f".{glob.escape(target.name)}.*.partial")
    return [
        path
        for path in found
        if path.name.removeprefix(f".{target.name}.").removesuffix(".partial").isdigit()
    ]


def _resumable(stopped: list[Path], output: Path, fingerprint: str | None) -> tuple[Path, Progress]:
    """The run of this job that got furthest."""
    runs = []
    for partial in stopped:
        try:
            progress = msgspec.json.decode(partial.with_suffix(".progress").read_bytes(), type=Progress)
        except (FileNotFoundError, msgspec.DecodeError):
            progress = Progress(fingerprint)  # it stopped before its first note
        if progress.fingerprint == fingerprint:
            runs.append(
                (partial, progress if progress.length <= partial.stat().st_size else Progress(fingerprint))
            )
    if not runs:
        problem = "the input or its names, the config or the options changed since the run that stopped"
        raise HansieveError(f"{output}: {problem}; run without --resume to start again")
    return max(runs, key=lambda run: run[1].records)


def _discard(partial: Path) -> None:
    for suffix in (".partial", ".progress", ".next"):
        if (path := partial.with_suffix(suffix)).exists():
            path.unlink()
