"""Runs a job on a Dask cluster. The config and the user's models go to each worker once."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from uuid import uuid4

from distributed import Client, KilledWorker, Worker, WorkerPlugin, get_worker

from hansieve.batch.job import Job, Outcome
from hansieve.batch.workers import Chunk, in_order
from hansieve.errors import HansieveError
from hansieve.models.store import BUNDLED

_CONNECT_SECONDS = 10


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


def on_cluster(job: Job, chunks: Iterable[Chunk], address: str) -> Iterator[Outcome]:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise HansieveError(f"no Dask scheduler answers at {address}; check the address ({error})") from None
    with client:
        plugin = _JobPlugin(job)
        client.register_plugin(plugin)
        try:
            threads = max(sum(client.nthreads().values()), 2)
            yield from in_order(client.get_executor(pure=False), partial(_work, plugin.name), chunks, threads)
        except KilledWorker:
            raise InterruptedError(
                0, "workers keep dying on one part of the input; give them more memory"
            ) from None
        finally:
            client.unregister_worker_plugin(plugin.name)


def _work(plugin_name: str, chunk: Chunk) -> Outcome:
    plugin = get_worker().plugins[plugin_name]
    assert isinstance(plugin, _JobPlugin)
    return plugin.job(chunk)
