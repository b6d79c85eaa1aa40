"""Makes an exported chat read like a typed one, in which a name and a colon open each turn."""

import re

from hansieve.layout.markup import BLANK
from hansieve.lexicon import Lexicon


def with_typed_turns(prose: str, lexicon: Lexicon) -> str:
    """Of each message's header, only the name and one mark stay. Every character keeps its offset."""
    pattern = lexicon.pattern("message_header")
    names = [header[header.lastindex or 0] for header in pattern.finditer(prose)]
    # A timetable has such lines too, but in a chat somebody speaks again.
    return pattern.sub(_as_label, prose) if len(set(names)) < len(names) else prose


def _as_label(header: re.Match[str]) -> str:
    """The colon takes the place of the header's last character, since no word may stand for white space."""
    start, end = header.span(header.lastindex or 0)
    rest = header.string[end : header.end()].rstrip()
    label = (
        BLANK * (start - header.start()) + header.string[start:end] + (rest and ":".rjust(len(rest), BLANK))
    )
    return label.ljust(len(header[0]), BLANK)
