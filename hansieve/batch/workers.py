"""Runs a job's chunks in other processes, and returns their outcomes in input order."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from dataclasses import replace
from itertools import islice
from queue import Queue

from hansieve.batch.job import Job, Outcome, Outcomes
from hansieve.batch.sources import Chunk

_AHEAD = 4  # chunks in flight for each worker: enough to keep it busy, few enough to bound memory
_job: Job | None = None


def submitted(
    executor: Executor, work: Callable[[Chunk], Outcome], chunks: Iterable[Chunk], workers: int
) -> Iterator[Future[Outcome]]:
    """In input order. A thread reads ahead, so that waiting for more input holds back no answer."""
    futures = (executor.submit(work, chunk) for chunk in chunks)
    first = list(islice(futures, 1))  # this forks the workers, which is safe only before the thread starts
    pending: Queue[Future[Outcome] | Exception | None] = Queue(_AHEAD * workers)

    def read_ahead() -> None:
        try:
            for future in futures:
                pending.put(future)
        except Exception as error:
            pending.put(error)
        pending.put(None)

    threading.Thread(target=read_ahead, daemon=True).start()
    yield from first
    for item in iter(pending.get, None):
        if isinstance(item, Exception):
            raise item
        yield item


def on_cores(job: Job, chunks: Iterable[Chunk], cores: int) -> Outcomes:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(cores, initializer=_start, initargs=(replace(job),)) as executor:
        try:
            for future in submitted(executor, _work, chunks, cores):
                yield future.result()
        except BrokenExecutor:
            raise InterruptedError(
                0, "a worker process died, perhaps out of memory; try a smaller -j"
            ) from None
        except BaseException:
            # Otherwise the pool would first finish all that it has been given.
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _start(job: Job) -> None:
    global _job
    _job = job
    os.environ["OMP_NUM_THREADS"] = "1"  # an encoder, if it is loaded later, must not fight the other workers
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(chunk: Chunk) -> Outcome:
    assert _job is not None
    return _job(chunk)
