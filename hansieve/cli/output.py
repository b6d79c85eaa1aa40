"""What the workbench's commands share: each prints for reading, or as JSON."""

import argparse
import json
from collections.abc import Iterable

from hansieve.formats.streams import write_text
from hansieve.formats.terminal import harmless


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, not a table")


def print_json(value: object) -> None:
    write_text(None, _encodable(json.dumps(value, ensure_ascii=False, indent=2)) + "\n")


def print_lines(lines: Iterable[str]) -> None:
    write_text(None, _encodable(harmless("\n".join(lines))) + "\n")


def _encodable(text: str) -> str:
    """A lone surrogate can only have come from a JSON escape, and goes out as one again."""
    return text.encode(errors="backslashreplace").decode()


def signed(share: float) -> str:
    return f"{100 * share:+z.2f}"


def several(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
