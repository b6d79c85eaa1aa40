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
    """A mention over a document's words and empty nodes, with the fields of its opening bracket."""

    span: Span
    entity: str
    type: str
    head: int


class Entities(NamedTuple):
    chains: Chains
    heads: dict[Span, Span]  # of each mention; an empty node has no words


def read_entities(cells: Sequence[Cell], names: Sequence[str]) -> Entities:
    """There is a cell for each word and empty node, and `names` are those of a bracket's fields.

    A mention in pieces covers its gaps, and one of empty nodes alone is left out. A `BracketError` has the
    index of the faulty cell.
    """
    id_field = next((number for number, name in enumerate(names) if name in ("eid", "GRP")), 0)
    chains: dict[str, list[Span]] = {}
    heads: dict[Span, Span] = {}
    opened: defaultdict[str, list[tuple[int, list[str]]]] = defaultdict(list)
    unfinished: defaultdict[str, list[list[int]]] = defaultdict(list)  # the cells of mentions in pieces
    for number, (_, end, cell) in enumerate(cells):
        if _BRACKET.sub("", cell):
            raise BracketError(number, f"'Entity={cell}' is not CorefUD, such as (e1-person-1), (e1 or e1)")
        for opening, closes, closing in _BRACKET.findall(cell):
            fields = (opening or closing).split("-")
            key = fields[id_field] if len(fields) > id_field else fields[0]
            if opening:
                opened[key].append((number, fields))
            if closing or closes:
                if not opened[key]:
                    raise BracketError(number, f"unbalanced brackets: entity {key} closes but is not open")
                first, fields = opened[key].pop()
                nodes: Sequence[int] = range(first, number + 1)
                if piece := _PIECE.fullmatch(key):
                    key = piece[1]
                    nodes = [*(unfinished[key].pop() if piece[2] != "1" and unfinished[key] else ()), *nodes]
                    if piece[2] != piece[3]:
                        unfinished[key].append(nodes)
                        continue
                if (start := cells[nodes[0]].start) < end:
                    chains.setdefault(key, []).append((start, end))
                    head = cells[_head(nodes, dict(zip(names, fields, strict=False)).get("head", ""))]
                    heads.setdefault((start, end), (head.start, head.end))
    for key, starts in opened.items():
        if starts:
            raise BracketError(starts[-1][0], f"unbalanced brackets: this mention of {key} never closes")
    return Entities([sorted(set(spans)) for spans in chains.values()], heads)


def _head(nodes: Sequence[int], written: str) -> int:
    """As udapi reads it: the field counts the mention's own nodes from 1, and the first is the default."""
    position = int(written[:9]) if written.isdecimal() else 1
    return nodes[min(max(position, 1), len(nodes)) - 1]


def write_entities(mentions: Iterable[Described]) -> dict[int, str]:
    """By node: closings, then openings, then one-node mentions; but those go first where nothing opens."""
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
