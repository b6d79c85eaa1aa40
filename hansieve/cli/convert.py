"""`convert`: annotated documents from one format to another."""

from pathlib import Path

from hansieve import formats
from hansieve.cli import common
from hansieve.cli.common import Commands, Options
from hansieve.formats import jsonl
from hansieve.formats.streams import open_output


def register(commands: Commands) -> None:
    parser = common.command(commands, convert)
    common.add_inputs(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: standard output")


def convert(options: Options) -> None:
    """Write documents and their chains as JSON lines of plain text."""
    with open_output(options.output) as stream:
        for record in formats.read(options.inputs, options.source_format, options.encoding):
            stream.write(jsonl.line_of({**record.fields, "clusters": record.chains}).encode())
