"""`entities`: who and what is in a book or a folder."""

from collections import abc
from contextlib import closing, nullcontext
from itertools import chain, islice
from pathlib import Path

import msgspec

from hansieve.batch import targets
from hansieve.batch.job import PROFILES, Job
from hansieve.batch.sources import chunks, sources
from hansieve.cli import common, jobs
from hansieve.cli.common import Commands, Options
from hansieve.collection.chapters import reading_order
from hansieve.collection.profiles import DocumentProfile
from hansieve.collection.register import Register
from hansieve.collection.rows import Collection, collection_of
from hansieve.config.writer import check_destination, write_config
from hansieve.document import PROPER_TYPES
from hansieve.errors import HansieveError, located
from hansieve.files import reserved
from hansieve.formats.detection import suffix_of
from hansieve.formats.streams import is_stream, write_text

_FORMS = {
    ".txt": "table",
    ".jsonl": "jsonl",
    ".csv": "csv",
    ".graphml": "graphml",
    ".yaml": "knowledge",
    ".yml": "knowledge",
}
_MOST_SHOWN = 3  # of a row's documents, in a table
_ADVICE = "Correct these names, remove any that are none, and give this file to -c."


def register(commands: Commands) -> None:
    parser = common.command(commands, entities)
    common.add_inputs(parser)
    common.add_text_field(parser)
    parser.add_argument(
        "--book", action="store_true", help="the documents are chapters of one text, so any name joins them"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: standard output")
    parser.add_argument(
        "--to", choices=dict.fromkeys(_FORMS.values()), help="default: told from OUT's name, or else table"
    )
    parser.add_argument(
        "--type",
        action="append",
        type=str.upper,
        choices=sorted(PROPER_TYPES),
        metavar="TYPE",
        help="list only these, such as PERSON or ORG; it may be given again",
    )
    parser.add_argument(
        "--min-mentions", type=common.positive, default=1, metavar="N", help="leave out rarer entities"
    )
    common.add_config(parser)
    jobs.add_workers(parser)


def entities(options: Options) -> int:
    """List the people, organisations and places of a book or a folder, across all its files."""
    output, form = options.output, options.to or _form_named_by(options.output)
    job = jobs.job_of(options, rewrites=False, singletons=True)
    check_destination(output, job.config)
    if is_file := output is not None and not is_stream(output):
        targets.check_outside(output, options.inputs)
    with reserved(output) if is_file else nullcontext():
        found = Register(job.resolver, book=options.book, ties=form == "graphml")
        failures = _fill(found, job, options, form)
        if failures and not found.ids:
            raise HansieveError("no record could be resolved, so nothing is written")
        collection = collection_of(found, options.min_mentions, frozenset(options.type or ()))
        if form == "knowledge":
            knowledge = {"knowledge": collection.knowledge()}
            write_config(output, job.config, knowledge, [_ADVICE])
        else:
            write_text(output, _written(collection, form))
    return jobs.exit_status(failures)


def _form_named_by(output: Path | None) -> str:
    if output is None or is_stream(output):
        return "table"
    if suffix_of(output) not in _FORMS:
        raise located(output, None, f"end this name in one of {', '.join(_FORMS)}, or give --to")
    return _FORMS[suffix_of(output)]


def _fill(found: Register, job: Job, options: Options, form: str) -> int:
    """Return the number of bad records."""
    files = common.files_of(options)
    if options.book:
        files.sort(key=lambda file: reading_order(str(file.path)))
    targets.check_in_place(options.output, files, "text", f"a list of entities ({form})")
    records = chain.from_iterable(each.records for each in sources(files, common.reading_of(options)))
    failures, decoder = 0, msgspec.json.Decoder(DocumentProfile)
    with closing(jobs.outcomes(job, options, chunks(records, PROFILES))) as outcomes:
        for outcome in outcomes:
            failures += len(outcome.failures)
            for profile in decoder.decode_lines(outcome.output):
                found.add(profile)
    return failures


def _written(collection: Collection, form: str) -> str:
    from hansieve.collection import writers

    if form == "table":
        return common.table(list(_table_rows(collection)), left=5) + "\n"
    return {"jsonl": writers.as_jsonl, "csv": writers.as_csv, "graphml": writers.as_graphml}[form](collection)


def _table_rows(collection: Collection) -> abc.Iterator[list[object]]:
    yield ["Name", "Type", "Gender", "Aliases", "Where", "Documents", "Mentions", "Quotations"]
    for row in collection.entities:
        names = row.name, row.type, row.gender, _some(row.aliases)
        yield [*names, _some(row.documents), len(row.documents), row.mentions, row.quotations]


def _some(items: abc.Collection[str]) -> str:
    return " ".join([*" ".join(islice(items, _MOST_SHOWN)).split(), *["…"] * (len(items) > _MOST_SHOWN)])
