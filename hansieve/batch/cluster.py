"""Runs a job on a Dask cluster. The config and the user's models go to each worker once."""

import logging
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from uuid import uuid4

from distributed import Client, KilledWorker, Worker, WorkerPlugin, get_worker

from hansieve.batch.job import Job, Outcome, Outcomes
from hansieve.batch.sources import Chunk
from hansieve.batch.workers import submitted
from hansieve.errors import HansieveError
from hansieve.models.store import BUNDLED

_CONNECT_SECONDS = 10
_PATIENCE_SECONDS = 2
_RELEASE = "hansieve:__version__"


class _JobPlugin(WorkerPlugin):
    """The scheduler also sets it up on any worker that joins, or restarts, in mid-run."""

    def __init__(self, job: Job) -> None:
        self.name = f"hansieve-{uuid4().hex}"
        self.job = replace(job)  # without its resolver, which does not travel
        # A worker has the bundled models, though perhaps under another path.
        self._models = [
            folder.name
            if folder.parent == BUNDLED
            else {file.name: file.read_bytes() for file in folder.glob("*.npz")}
            for folder in job.config.model_folders
        ]

    def setup(self, worker: Worker) -> None:
        self._scratch = Path(tempfile.mkdtemp(dir=worker.local_directory))
        folders = []
        for number, model in enumerate(self._models):
            folders.append(BUNDLED / model if isinstance(model, str) else self._scratch / str(number))
            if not isinstance(model, str):
                folders[-1].mkdir()
                for name, content in model.items():
                    (folders[-1] / name).write_bytes(content)
        self.job = replace(self.job, config=replace(self.job.config, model_folders=folders))

    def teardown(self, worker: Worker) -> None:
        shutil.rmtree(self._scratch)


def on_cluster(job: Job, chunks: Iterable[Chunk], address: str, warn: Callable[[str], None]) -> Outcomes:
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # it logs tracebacks of what we report
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise HansieveError(f"no Dask scheduler answers at {address}; check the address ({error})") from None
    with client:
        try:
            _check_releases(client)
            yield from _outcomes(client, _JobPlugin(job), chunks, warn)
        except KilledWorker:
            raise InterruptedError(
                0, "workers keep dying on one part of the input; give them more memory"
            ) from None
        except Exception as error:
            # A closed client raises errors of many kinds.
            if client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise InterruptedError(0, f"the Dask scheduler at {address} was lost; start it again") from None


def _check_releases(client: Client) -> None:
    """The scheduler unpickles each task, so it needs hansieve as the workers do."""
    ours = resolve_name(_RELEASE)
    try:
        scheduler = client.run_on_scheduler(resolve_name, _RELEASE)
    except ImportError as error:
        scheduler = error
    releases = {"the scheduler": scheduler, **client.run(resolve_name, _RELEASE, on_error="return")}
    if lacking := [place for place, release in releases.items() if release != ours]:
        raise HansieveError(f"hansieve {ours} is missing on {', '.join(lacking)}; install it there")


def _outcomes(
    client: Client, plugin: _JobPlugin, chunks: Iterable[Chunk], warn: Callable[[str], None]
) -> Iterator[Outcome]:
    client.register_plugin(plugin)
    try:
        threads = max(sum(client.nthreads().values()), 2)
        for future in submitted(
            client.get_executor(pure=False), partial(_work, plugin.name), chunks, threads
        ):
            yield _awaited(future, client, warn)
    finally:
        with suppress(Exception):  # the scheduler may be gone
            client.unregister_worker_plugin(plugin.name)


def _awaited(future: Future[Outcome], client: Client, warn: Callable[[str], None]) -> Outcome:
    """Having no workers is no error, since a cluster may start them only when it has work."""
    while wait([future], _PATIENCE_SECONDS).not_done:
        if not client.nthreads():
            warn("the Dask cluster has no workers; waiting for one to join")
    return future.result()


def _work(plugin_name: str, chunk: Chunk) -> Outcome:
    plugin = get_worker().plugins[plugin_name]
    assert isinstance(plugin, _JobPlugin)
    return plugin.job(chunk)
