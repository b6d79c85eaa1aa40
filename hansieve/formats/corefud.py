"""CorefUD's `Entity=` brackets, over the indices of a document's words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hansieve.document import Chains, Span
from hansieve.formats.brackets import BracketError

FIELDS = "eid-etype-head-other"
TYPES = {
    "PERSON": "person",
    "ORG": "organization",
    "EVENT": "event",
    "PRODUCT": "object",
    **dict.fromkeys(("GPE", "LOC", "FAC"), "place"),
    **dict.fromkeys(("DATE", "TIME"), "time"),
}
_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PIECE = re.compile(r"(.+)\[(\d+)/(\d+)\]")


class Cell(NamedTuple):
    """The value of `Entity=` on words `start` to `end`, which are none for an empty node."""

    start: int
    end: int
    brackets: str


class Described(NamedTuple):
    """A mention, with the fields of its opening bracket."""

    span: Span
    entity: str
    type: str
    head: int  # a word of the document


def read_entities(cells: Sequence[Cell], id_field: int) -> Chains:
    """A mention in pieces covers its gaps, and one of empty nodes alone is left out.

    A `BracketError` has the index of the faulty cell.
    """
    chains: dict[str, list[Span]] = {}
    opened: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    unfinished: defaultdict[str, list[int]] = defaultdict(list)  # the starts of mentions in pieces
    for number, (first, end, cell) in enumerate(cells):
        if _BRACKET.sub("", cell):
            raise BracketError(number, f"'Entity={cell}' is not CorefUD, such as (e1-person-1), (e1 or e1)")
        for opening, closes, closing in _BRACKET.findall(cell):
            fields = (opening or closing).split("-")
            key = fields[id_field] if len(fields) > id_field else fields[0]
            if opening:
                opened[key].append((first, number))
            if closing or closes:
                if not opened[key]:
                    raise BracketError(number, f"unbalanced brackets: entity {key} closes but is not open")
                start = opened[key].pop()[0]
                if piece := _PIECE.fullmatch(key):
                    key = piece[1]
                    if piece[2] == "1":
                        unfinished[key].append(start)
                    if piece[2] != piece[3]:
                        continue
                    start = unfinished[key].pop() if unfinished[key] else start
                if start < end:
                    chains.setdefault(key, []).append((start, end))
    for key, starts in opened.items():
        if starts:
            raise BracketError(starts[-1][1], f"unbalanced brackets: this mention of {key} never closes")
    return [sorted(set(spans)) for spans in chains.values()]


def write_entities(mentions: Iterable[Described]) -> dict[int, str]:
    """By word: closings, then openings, then one-word mentions; but those go first where nothing opens."""
    opening, closing, single = (defaultdict[int, str](str) for _ in range(3))
    for (start, end), entity, kind, head in sorted(mentions, key=lambda each: (each.span[0], -each.span[1])):
        bracket = f"({entity}-{kind}-{head - start + 1}"
        if end - start == 1:
            single[start] += f"{bracket})"
        else:
            opening[start] += bracket
            closing[end - 1] = f"{entity}){closing[end - 1]}"
    return {
        word: closing[word] + opening[word] + single[word] if opening[word] else single[word] + closing[word]
        for word in {*opening, *closing, *single}
    }
