"""`convert`: annotated documents from one format to another."""

from pathlib import Path

from hansieve import formats
from hansieve.cli import common
from hansieve.cli.common import Commands, Options
from hansieve.formats.streams import open_output
from hansieve.formats.terminal import harmless


def register(commands: Commands) -> None:
    parser = common.command(commands, convert)
    common.add_inputs(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: standard output")
    parser.add_argument("--to", choices=formats.READERS, help="default: told from OUT's name, or else jsonl")


def convert(options: Options) -> None:
    """Write documents and their chains in another format, and say what that cannot hold."""
    from hansieve.conversion import Converter

    converter = Converter(
        options.to or (options.output and formats.format_by_name(options.output)) or "jsonl"
    )
    files = list(formats.input_files(options.inputs, skipped=options.output))
    with open_output(options.output) as stream:
        for path in files:
            source = formats.open_source(path, options.source_format, options.encoding)
            for record in common.counted(source.records):
                text = converter(record, source.format)
                stream.write((harmless(text) if stream.isatty() else text).encode(errors="backslashreplace"))
    if converter.segmented:
        common.report(f"{converter.target} needs words, so the embedded annotator segmented the text")
    if converter.losses:
        common.report(f"{converter.target} cannot hold, and so lacks: {'; '.join(sorted(converter.losses))}")
