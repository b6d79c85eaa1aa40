"""A collection as JSON lines, CSV or GraphML."""

import csv
import io
import re
from collections.abc import Iterable
from xml.etree import ElementTree

from hansieve.collection.profiles import MEETS
from hansieve.collection.rows import Collection
from hansieve.formats.jsonl import line_of
from hansieve.formats.terminal import harmless

_FORMULA = re.compile(r"\s*[-=+@－＝＋＠]")
_CELL_CHARS = 30_000  # Excel holds 32,767, and spills the rest over the rows below
_NOT_IN_XML = re.compile("[\ufffe\uffff]")
_NODE_KEYS = {
    **dict.fromkeys(["label", "type", "gender", "aliases"], "string"),
    **dict.fromkeys(["mentions", "quotations", "documents"], "int"),
}
_EDGE_KEYS = {"kind": "string", "weight": "double"}


def as_jsonl(collection: Collection) -> str:
    return "".join(line_of(row._asdict()) for row in collection.entities)


def as_csv(collection: Collection) -> str:
    """It opens with the mark by which Excel knows UTF-8."""
    stream = io.StringIO()
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["name", "type", "gender", "aliases", "mentions", "quotations", "documents"])
    for row in collection.entities:
        names = _cell([row.name]), row.type, row.gender, _cell(row.aliases)
        writer.writerow([*names, row.mentions, row.quotations, _cell(row.documents)])
    return "\ufeff" + stream.getvalue()


def _cell(items: Iterable[str]) -> str:
    """A spreadsheet would run what looks like a formula, unless an apostrophe comes first."""
    text = harmless("|".join(items))
    text = text if len(text) <= _CELL_CHARS else text[:_CELL_CHARS] + "…"
    return "'" + text if _FORMULA.match(text) else text


def as_graphml(collection: Collection) -> str:
    """Few tools read directed and undirected edges in one graph, so a meeting is an edge each way."""
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, keys in (("node", _NODE_KEYS), ("edge", _EDGE_KEYS)):
        for key, kind in keys.items():
            ElementTree.SubElement(
                root, "key", {"id": key, "for": owner, "attr.name": key, "attr.type": kind}
            )
    graph = ElementTree.SubElement(root, "graph", edgedefault="directed")
    for number, row in enumerate(collection.entities):
        node = ElementTree.SubElement(graph, "node", id=f"n{number}")
        names = row.name, row.type, row.gender, "|".join(row.aliases)
        _describe(node, _NODE_KEYS, [*names, row.mentions, row.quotations, len(row.documents)])
    for kind, one, other, weight in collection.ties:
        for source, target in [(one, other), *[(other, one)] * (kind == MEETS)]:
            edge = ElementTree.SubElement(graph, "edge", source=f"n{source}", target=f"n{target}")
            _describe(edge, _EDGE_KEYS, [kind, weight])
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True).decode() + "\n"  # type: ignore[no-any-return]


def _describe(element: ElementTree.Element, keys: Iterable[str], values: Iterable[object]) -> None:
    for key, value in zip(keys, values, strict=True):
        ElementTree.SubElement(element, "data", key=key).text = _NOT_IN_XML.sub("", harmless(str(value)))
