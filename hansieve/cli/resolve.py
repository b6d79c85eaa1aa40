"""`resolve` and `rewrite`: documents in, and each out again with what was found."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from hansieve import formats, rewriting
from hansieve.batch.run import Run
from hansieve.cli import common, jobs
from hansieve.cli.common import Commands, Options
from hansieve.formats.streams import STANDARD_STREAM


def register(commands: Commands) -> None:
    resolving, rewriter = common.command(commands, resolve), common.command(commands, rewrite)
    for parser in (resolving, rewriter):
        common.add_inputs(parser)
        common.add_text_field(parser)
        common.add_config(parser)
        parser.add_argument(
            "-o",
            "--output",
            metavar="OUT",
            help="a file, or a folder/ to mirror the inputs in (default: standard output)",
        )
        jobs.add_workers(parser)
        parser.add_argument(
            "--resume", action="store_true", help="go on from where a run writing OUT stopped"
        )
    resolving.add_argument(
        "--to", choices=formats.WRITERS, help="default: told from OUT's name, or else from the input"
    )
    resolving.add_argument(
        "--min-confidence", type=common.probability, default=0, metavar="P", help="cut less confident links"
    )
    resolving.add_argument("--singletons", action="store_true", help="also give what is mentioned only once")
    resolving.add_argument(
        "--mentions",
        choices=("system", "given"),
        default="system",
        help="find them (the default), or link exactly those that the input marks",
    )
    rewriter.add_argument(
        "--standalone",
        choices=rewriting.UNITS,
        help="name each entity once in each such unit, dropped subjects included, and leave the rest",
    )
    rewriter.add_argument(
        "--min-confidence",
        type=common.probability,
        default=rewriting.DEFAULT_CONFIDENCE,
        metavar="P",
        help="make only edits that are at least this likely to be right (default: %(default)s)",
    )


def resolve(options: Options) -> int:
    """Find the entities in text, JSON, CSV or CoNLL files."""
    return _run(options, rewrites=False, to=options.to)


def rewrite(options: Options) -> int:
    """Replace pronouns and short references with the names that they stand for."""
    return _run(options, rewrites=True, to=None)


def _run(options: Options, *, rewrites: bool, to: str | None) -> int:
    reading, files = common.reading_of(options), common.files_of(options)
    job = jobs.job_of(
        options,
        rewrites=rewrites,
        min_confidence=options.min_confidence,
        singletons=not rewrites and options.singletons,
        standalone=options.standalone if rewrites else None,
        mentions_given=not rewrites and options.mentions == "given",
    )
    run = Run(job, options.inputs, files, reading, to, options.resume, partial(jobs.outcomes, job, options))
    if options.output and _names_folder(options.output, options.inputs):
        failures = run.to_folder(Path(options.output))
    else:
        failures = run.to_file(Path(options.output) if options.output else None)
    return jobs.exit_status(failures)


def _names_folder(output: str, inputs: Iterable[Path]) -> bool:
    """It is one or ends in a slash; or it is new, has no suffix, and is to hold a folder's results."""
    path = Path(output)
    is_bare = output != STANDARD_STREAM and not path.exists() and not path.suffix
    return path.is_dir() or output.endswith(("/", os.sep)) or (is_bare and any(map(Path.is_dir, inputs)))
