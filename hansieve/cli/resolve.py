"""`resolve` and `rewrite`: documents in, and each out again with what was found."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from hansieve import formats, rewriting
from hansieve.batch.job import REWRITE, TERMINAL, Job, Outcome, chunks
from hansieve.batch.journal import fingerprint, journalled
from hansieve.cli import baselines, common
from hansieve.cli.common import Commands, Options
from hansieve.errors import HansieveError, requiring
from hansieve.formats import html
from hansieve.formats.record import Record
from hansieve.formats.streams import is_replaceable, open_output
from hansieve.formats.terminal import harmless

SOME_RECORDS_FAILED = 3


def register(commands: Commands) -> None:
    resolving, rewriter = common.command(commands, resolve), common.command(commands, rewrite)
    for parser in (resolving, rewriter):
        common.add_inputs(parser)
        common.add_config(parser)
        parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: standard output")
        parser.add_argument("-j", "--jobs", type=common.positive, default=1, metavar="N", help="use N cores")
        parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
        parser.add_argument(
            "--resume", action="store_true", help="go on from where a run writing OUT stopped"
        )
    resolving.add_argument(
        "--to", choices=formats.WRITERS, help="default: told from OUT's name, or else from the input"
    )
    resolving.add_argument(
        "--min-confidence", type=common.probability, default=0, metavar="P", help="cut less confident links"
    )
    rewriter.add_argument(
        "--min-confidence",
        type=common.probability,
        default=rewriting.DEFAULT_CONFIDENCE,
        metavar="P",
        help="make only edits that are at least this likely to be right (default: %(default)s)",
    )


def resolve(options: Options) -> int:
    """Find the entities in text, JSON lines or CoNLL files."""
    files, source_format, records = _open_inputs(options)
    output = options.to or (options.output and formats.format_by_name(options.output))
    if output is None and options.output and options.output.suffix.lower() in (".html", ".htm"):
        output = "html"
    if output not in formats.WRITERS:
        output = source_format if source_format in formats.WRITERS else "jsonl"
        if output == "jsonl" and options.output is None and sys.stdout.isatty():
            output = TERMINAL
    return _run(options, output, files, records)


def rewrite(options: Options) -> int:
    """Replace pronouns and short references with the names that they stand for."""
    files, _, records = _open_inputs(options)
    return _run(options, REWRITE, files, records)


def _open_inputs(options: Options) -> tuple[list[Path], str, Iterator[Record]]:
    """The files, the format of the first, and all their records."""
    files = list(formats.input_files(options.inputs, skipped=options.output))
    first = formats.open_source(files[0], options.source_format, options.encoding)
    return (
        files,
        first.format,
        chain(first.records, formats.read(files[1:], options.source_format, options.encoding)),
    )


def _run(options: Options, output: str, files: list[Path], records: Iterator[Record]) -> int:
    loaded, kind = baselines.load(options.config)
    config = common.amended(loaded, options)
    job = Job(
        config, output, options.min_confidence, options.reannotate, options.encoder, options.device, kind
    )
    job.resolver  # a faulty config is refused before anything is read or started  # noqa: B018
    if options.output and is_replaceable(options.output):
        identity = fingerprint(job, files, (options.source_format, options.encoding))
        with journalled(options.output, identity, options.resume) as journal:
            done = journal.progress.records
            for outcome in _outcomes(job, islice(records, done, None), options, is_resumed=done > 0):
                if outcome.failures and any(file.resolve() == options.output.resolve() for file in files):
                    raise HansieveError(
                        f"{options.output} is also the input and would lose that record; it is unchanged"
                    )
                journal.add(outcome)
            failures, total = journal.progress.failures, journal.progress.records
            if failures and failures == total:
                raise HansieveError(f"no record could be resolved; {options.output} is unchanged")
    elif options.resume:
        raise HansieveError("--resume needs -o with the file that the stopped run was writing")
    else:
        failures = 0
        with open_output(options.output) as stream:
            for outcome in _outcomes(job, records, options):
                is_watched = stream.isatty()
                stream.write(
                    harmless(outcome.output.decode()).encode()
                    if is_watched and output != TERMINAL
                    else outcome.output
                )
                stream.flush()
                failures += len(outcome.failures)
    if failures:
        common.report(f"skipped {failures} bad record{'s' * (failures > 1)}; all the others were resolved")
    return SOME_RECORDS_FAILED if failures else 0


def _outcomes(
    job: Job, records: Iterable[Record], options: Options, is_resumed: bool = False
) -> Iterator[Outcome]:
    work = chunks(common.counted(records))
    if options.scheduler:
        with requiring("dask"):
            from hansieve.batch.cluster import on_cluster
        outcomes = on_cluster(job, work, options.scheduler)
    elif options.jobs > 1:
        from hansieve.batch.workers import on_cores

        outcomes = on_cores(job, work, options.jobs)
    else:
        outcomes = map(job, work)
    opening = html.opening().encode() if job.output == "html" and not is_resumed else b""
    for outcome in outcomes:
        for failure in outcome.failures:
            common.report(f"error: {failure}")
        yield replace(outcome, output=opening + outcome.output)
        opening = b""
