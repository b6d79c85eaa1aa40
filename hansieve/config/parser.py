"""YAML to plain data, with the line of every value, and none of YAML's silent surprises.

Every scalar stays a string, so the tag `ON` is not a boolean; the schema converts those that are numbers.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from hansieve.errors import HansieveError, located
from hansieve.formats.streams import Lines

KeyPath = tuple[str | int, ...]
MAX_CHARS = 5_000_000  # in the file, and in its values with aliases expanded
MAX_VALUES = 500_000
MAX_DEPTH = 20
_TOO_FAR = "the aliases here expand too far; write the values out"
_TOO_MANY = f"a config may have at most {MAX_VALUES:,} values, with its aliases expanded"
_MERGE = "tag:yaml.org,2002:merge"
# What people take for punctuation, and YAML for part of a value. A slash or a space may be part of AC/DC.
_RUN_TOGETHER = {
    "item": re.compile(r"[，、；]|[^\x00-\u024f](?:\s*[;/／|｜]\s*|\s+)[^\x00-\u024f]"),
    "key": re.compile(r"[，：；]"),
}
_FALSELY_QUOTED = re.compile(r"[“”‘’「『＂][^“”‘’」』＂]+[“”‘’」』＂]")
_LOOKALIKES = {
    "\t": "indent with spaces, not tabs",
    "\xa0": "use plain spaces, not no-break ones",
    "\u3000": "use plain spaces, not full-width ones",
}


@dataclass(frozen=True)
class Parsed:
    data: dict[str, Any]
    lines: dict[KeyPath, int]


def parse_file(path: Path) -> Parsed:
    text = _read(path)
    try:
        _check_size(text, path)
        root = yaml.compose(text, yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        found = (advice for char, advice in _LOOKALIKES.items() if char in text)
        advice = next(found, "check its indents, quotes and brackets")
        raise located(
            path, mark.line + 1 if mark else None, f"not valid YAML: {error.problem}; {advice}"
        ) from error
    except yaml.YAMLError as error:
        raise located(path, None, f"not valid YAML: {str(error).splitlines()[0]}") from error
    if not isinstance(root, yaml.MappingNode):
        raise located(path, 1, "a config is a mapping, such as `extends: fast`, with ASCII colons")
    converter = _Converter(path)
    return Parsed(converter.convert(root, ()), converter.lines)


def _read(path: Path) -> str:
    lines, size = [], 0
    for line in Lines(path, advice="save it as UTF-8"):
        lines.append(line)
        if (size := size + len(line)) > MAX_CHARS:
            raise located(path, None, f"a config may have at most {MAX_CHARS:,} characters")
    return "".join(lines)


def _check_size(text: str, path: Path) -> None:
    """Before composing, which recurses and makes an object of every value."""
    depth = values = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        values += isinstance(event, yaml.NodeEvent)
        if depth > MAX_DEPTH and event.start_mark:
            raise located(path, event.start_mark.line + 1, f"nested over {MAX_DEPTH} levels deep")
        if values > 2 * MAX_VALUES:  # each may have a key
            raise located(path, None, _TOO_MANY)


class _Converter:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: dict[KeyPath, int] = {}
        self._values = self._chars = 0

    def convert(self, node: yaml.Node, where: KeyPath, role: str = "value") -> Any:
        self.lines.setdefault(where, node.start_mark.line + 1)
        self._count(node, len(where))
        if isinstance(node, yaml.MappingNode):
            mapping = {}
            for name, (key, value) in self._entries(node, len(where)).items():
                self.lines[*where, name] = key.start_mark.line + 1
                mapping[name] = self.convert(value, (*where, name))
            return mapping
        if isinstance(node, yaml.SequenceNode):
            return [self.convert(item, (*where, number), "item") for number, item in enumerate(node.value)]
        return None if node.tag.endswith(":null") else self._text(node, role)

    def _entries(self, node: yaml.MappingNode, depth: int) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        """By name. A mapping's own entries win over those that `<<` merges in, and those over later ones."""
        own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(key, "a key must be a plain name")
            if (name := self._text(key, "key")) in own:
                first = own[name][0].start_mark.line + 1
                raise self._error(key, f"'{name}' is also set on line {first}; keep one of them")
            own[name] = key, value
        if "<<" not in own or own["<<"][0].tag != _MERGE:
            return own
        key, value = own.pop("<<")
        merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for other in value.value if isinstance(value, yaml.SequenceNode) else [value]:
            if not isinstance(other, yaml.MappingNode):
                raise self._error(key, "`<<` takes a mapping or a list of them, as in `<<: *name`")
            self._count(other, depth)
            for name, entry in self._entries(other, depth + 1).items():
                merged.setdefault(name, entry)
        return merged | own

    def _text(self, node: yaml.Node, role: str) -> str:
        text: str = node.value
        self._chars += len(text)
        if self._chars > MAX_CHARS:
            raise self._error(node, _TOO_FAR)
        if isinstance(node, yaml.ScalarNode) and not node.style and len(text) > 1:
            if role in _RUN_TOGETHER and _RUN_TOGETHER[role].search(text):
                advice = "use ASCII commas and colons, or quote the value if it is meant as one"
                raise self._error(node, f"'{text}' would be read as one {role}; {advice}")
            if _FALSELY_QUOTED.fullmatch(text):
                advice = 'remove them, or put ASCII quotes (") around them if they are meant'
                raise self._error(
                    node, f"the quotation marks of {text} would be part of the {role}; {advice}"
                )
        return text

    def _count(self, node: yaml.Node, depth: int) -> None:
        self._values += 1
        if depth > MAX_DEPTH:
            raise self._error(node, _TOO_FAR)
        if self._values > MAX_VALUES:
            raise self._error(node, _TOO_MANY)

    def _error(self, node: yaml.Node, problem: str) -> HansieveError:
        return located(self.path, node.start_mark.line + 1, problem)
