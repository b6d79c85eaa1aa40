"""`convert`: annotated documents from one format to another."""

from contextlib import nullcontext
from functools import cache
from itertools import chain
from pathlib import Path

from hansieve import formats
from hansieve.batch import targets
from hansieve.batch.sources import Namesakes
from hansieve.cli import common
from hansieve.cli.common import Commands, Options
from hansieve.files import reserved
from hansieve.formats import html
from hansieve.formats.streams import is_stream, open_output
from hansieve.formats.terminal import harmless

_TARGETS = ("text", "conll", "conllu", "jsonl", "e2e", "segmented", "html")


def register(commands: Commands) -> None:
    parser = common.command(commands, convert)
    common.add_inputs(parser)
    common.add_text_field(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: standard output")
    parser.add_argument("--to", choices=_TARGETS, help="default: told from OUT's name, or else jsonl")


def convert(options: Options) -> None:
    """Write documents and their chains in another format, or as a page, and say what is lost."""
    from hansieve.conversion import Converter

    output, reading, files = options.output, common.reading_of(options), common.files_of(options)
    asked = options.to or targets.named_format(output)
    converter, warn_once = Converter(asked if asked in _TARGETS else "jsonl"), cache(common.warn)
    sources = (formats.open_source(file, reading) for file in files)
    first = next(sources)
    targets.check_in_place(output, files, first.format, converter.target)
    if is_file := output is not None and not is_stream(output):
        targets.check_outside(output, options.inputs)
    names = Namesakes(converter.target)
    with reserved(output) if is_file else nullcontext(), open_output(output) as stream:
        if converter.target == "html":
            stream.write(html.opening().encode())
        for source in chain([first], sources):
            for record in common.counted(map(names.counted, source.records)):
                text = converter(record, source.format)
                stream.write((harmless(text) if stream.isatty() else text).encode(errors="backslashreplace"))
                for warning in record.warnings:
                    warn_once(warning)
    if converter.segmented:
        common.report(f"{converter.target} needs words, so the embedded annotator segmented the text")
    if converter.losses:
        common.report(f"{converter.target} cannot hold, and so lacks: {'; '.join(sorted(converter.losses))}")
