"""What several subcommands share."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from itertools import starmap
from pathlib import Path
from typing import TypeAlias, TypeVar, get_args
from unicodedata import east_asian_width

from hansieve import formats
from hansieve.cli.output import several
from hansieve.config.loader import DEFAULT_PRESET, LoadedConfig, load_config
from hansieve.config.schema import Annotator
from hansieve.document import CONVENTIONS
from hansieve.errors import located
from hansieve.formats.folders import InputFile, input_files
from hansieve.formats.streams import STANDARD_STREAM, codec_of
from hansieve.formats.terminal import harmless
from hansieve.resolver import Resolver

T = TypeVar("T")
Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Options = argparse.Namespace
_MOST_LISTED = 10


def command(commands: Commands, run: Callable[[Options], int | None]) -> argparse.ArgumentParser:
    """A subcommand named and described by its function."""
    summary = (run.__doc__ or "").splitlines()[0]
    parser = commands.add_parser(run.__name__, help=summary, description=run.__doc__)
    parser.set_defaults(run=run)
    return parser


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", default="utf-8", help="of the input (default: utf-8); output is always UTF-8"
    )


def add_inputs(parser: argparse.ArgumentParser, metavar: str = "INPUT") -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        type=Path,
        metavar=metavar,
        help="a file, a .gz, a folder, or - for standard input",
    )
    add_source_format(parser)
    add_encoding(parser)


def add_source_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="source_format",
        choices=formats.READERS,
        help="default: told from the name, or the first lines",
    )


def add_text_field(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--text-field",
        default=formats.Reading.text_field,
        metavar="NAME",
        help="the JSON key or CSV column that holds the text (default: %(default)s)",
    )


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-c",
        "--config",
        default=DEFAULT_PRESET,
        metavar="PRESET|FILE",
        help="paper, fast (the default), accurate, or a YAML file",
    )
    parser.add_argument(
        "--encoder", metavar="NAME|FOLDER", help="where the pretrained encoder of `accurate` comes from"
    )
    parser.add_argument("--device", default="cpu", choices=("cpu", "cuda"), help="where that encoder runs")
    parser.add_argument(
        "--convention",
        choices=CONVENTIONS,
        help="which phrases and links count (default: everyday for text, ontonotes for a corpus)",
    )
    parser.add_argument("--reannotate", action="store_true", help="ignore the input's own tags and trees")
    parser.add_argument(
        "--annotator", choices=get_args(Annotator), help="what annotates raw text (default: embedded)"
    )
    parser.add_argument(
        "--user-dict",
        action="append",
        metavar="FILE",
        help="a jieba user dictionary: its words stay whole, and nr, ns and nt make names",
    )


def add_scoring(parser: argparse.ArgumentParser) -> argparse._MutuallyExclusiveGroup:
    """Returns the ways of printing, of which a user may choose one."""
    parser.add_argument(
        "--longest-only",
        action="store_true",
        help="ignore mentions that end where a longer one of their entity ends, as results on plain text do",
    )
    add_encoding(parser)
    styles = parser.add_mutually_exclusive_group()
    styles.add_argument("--json", action="store_true", help="print JSON, not a table")
    return styles


def amended(config: LoadedConfig, options: Options) -> LoadedConfig:
    knowledge = {"dictionaries": options.user_dict} if options.user_dict else None
    return config.amended(knowledge, options.annotator)


def resolver_of(options: Options, config: LoadedConfig | None = None) -> Resolver:
    return Resolver(
        amended(config or load_config(options.config), options),
        reannotate=options.reannotate,
        encoder=options.encoder,
        device=options.device,
        convention=options.convention,
    )


def reading_of(options: Options) -> formats.Reading:
    codec_of(options.encoding)  # an unknown one is the fault of no file
    return formats.Reading(options.source_format, options.encoding, options.text_field)


def files_of(options: Options) -> list[InputFile]:
    """The files to read, with a warning of those in a folder that are not."""
    for path in options.inputs:
        if str(path) != STANDARD_STREAM and not path.exists():
            raise located(path, None, "cannot read it: No such file or directory")
    skipped: list[Path] = []
    try:
        return input_files(options.inputs, prose=True, on_skip=skipped.append)
    finally:
        if skipped:
            shown = ", ".join([*map(str, skipped[:_MOST_LISTED]), *["…"] * (len(skipped) > _MOST_LISTED)])
            warn(f"skipped {several(len(skipped), 'file')} of other kinds: {shown}")


def probability(text: str) -> float:
    if not 0 <= (value := float(text)) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not between 0 and 1")
    return value


def positive(text: str) -> int:
    if (value := int(text)) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not 1 or more")
    return value


def report(message: str) -> None:
    print(f"hansieve: {harmless(message)}", file=sys.stderr)


def warn(message: str) -> None:
    report(f"warning: {message}")


def counted(items: Iterable[T], documents: Callable[[T], int] = lambda _: 1) -> Iterator[T]:
    """Show progress on a terminal, once a run has lasted long enough to need it."""
    if not sys.stderr.isatty():
        yield from items
        return
    from tqdm import tqdm

    with tqdm(
        total=len(items) if isinstance(items, Sized) else None, unit=" documents", delay=0.2, leave=False
    ) as bar:
        for item in items:
            yield item
            bar.update(documents(item))


def table(rows: Sequence[Sequence[object]], left: int = 1) -> str:
    """Aligned columns: the first `left` of them to the left, the others to the right."""
    cells = [[harmless(str(cell)) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - _width(cell))
        return cell + padding if column < left else padding + cell

    return "\n".join("  ".join(starmap(padded, enumerate(row))).rstrip() for row in cells)


def _width(text: str) -> int:
    """On a terminal, where a Chinese character takes two columns."""
    return sum(1 + (east_asian_width(char) in "WF") for char in text)


def percent(share: float) -> str:
    return f"{100 * share:.2f}"
