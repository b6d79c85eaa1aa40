"""What the commands that run a batch share: its options, its workers, and its reports."""

import argparse
from collections.abc import Iterable
from contextlib import closing
from functools import cache
from typing import Any

from hansieve.batch.job import Job, Outcomes
from hansieve.batch.sources import Chunk
from hansieve.cli import baselines, common
from hansieve.cli.common import Options
from hansieve.cli.output import several
from hansieve.errors import requiring

SOME_RECORDS_FAILED = 3


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-j", "--jobs", type=common.positive, default=1, metavar="N", help="use N cores")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def job_of(options: Options, **settings: Any) -> Job:
    loaded, kind = baselines.load(options.config)
    job = Job(
        common.amended(loaded, options),
        reannotate=options.reannotate,
        encoder=options.encoder,
        device=options.device,
        kind=kind,
        convention=options.convention,
        **settings,
    )
    job.resolver  # a faulty config is refused before anything is read or started  # noqa: B018
    return job


def exit_status(failures: int) -> int:
    if failures:
        common.report(f"skipped {several(failures, 'bad record')}; any others were resolved")
    return SOME_RECORDS_FAILED if failures else 0


def outcomes(job: Job, options: Options, chunks: Iterable[Chunk]) -> Outcomes:
    warn_once = cache(common.warn)
    if options.scheduler:
        with requiring("dask"):
            from hansieve.batch.cluster import on_cluster
        work = on_cluster(job, chunks, options.scheduler, warn_once)
    elif options.jobs > 1:
        from hansieve.batch.workers import on_cores

        work = on_cores(job, chunks, options.jobs)
    else:
        work = (job(chunk) for chunk in chunks)
    with closing(work):
        for outcome in common.counted(work, lambda outcome: outcome.records):
            for warning in outcome.warnings:
                warn_once(warning)
            for failure in outcome.failures:
                common.report(f"error: {failure}")
            yield outcome
