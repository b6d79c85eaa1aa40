"""Runs a job's chunks in other processes, and returns their outcomes in input order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from dataclasses import replace

from hansieve.batch.job import Job, Outcome
from hansieve.formats.record import Record

Chunk = Sequence[Record]
_AHEAD = 4  # chunks in flight for each worker: enough to keep it busy, few enough to bound memory
_job: Job | None = None


def in_order(
    executor: Executor, work: Callable[[Chunk], Outcome], chunks: Iterable[Chunk], workers: int
) -> Iterator[Outcome]:
    pending: deque[Future[Outcome]] = deque()
    try:
        for chunk in chunks:
            pending.append(executor.submit(work, chunk))
            if len(pending) >= _AHEAD * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def on_cores(job: Job, chunks: Iterable[Chunk], cores: int) -> Iterator[Outcome]:
    with ProcessPoolExecutor(cores, initializer=_start, initargs=(replace(job),)) as executor:
        try:
            yield from in_order(executor, _work, chunks, cores)
        except BrokenExecutor:
            raise InterruptedError(
                0, "a worker process died, perhaps out of memory; try a smaller -j"
            ) from None


def _start(job: Job) -> None:
    global _job
    _job = job
    os.environ["OMP_NUM_THREADS"] = "1"  # PyTorch, if it is loaded later, must not fight the other workers
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(chunk: Chunk) -> Outcome:
    assert _job is not None
    return _job(chunk)
