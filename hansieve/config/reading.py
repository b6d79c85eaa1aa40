"""YAML to plain data, with the line of every value, and none of YAML's silent surprises.

Every scalar stays a string, so the tag `ON` is not a boolean; the schema converts those that are numbers.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from hansieve.errors import located
from hansieve.formats.streams import Lines

KeyPath = tuple[str | int, ...]
MAX_CHARS = 5_000_000
MAX_VALUES = 500_000  # with aliases expanded
MAX_DEPTH = 20
_FULL_WIDTH_ADVICE = "use ASCII commas and colons, or quote the value if it is meant as one"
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
    text = ""
    for line in Lines(path, advice="save it as UTF-8"):
        text += line
        if len(text) > MAX_CHARS:
            raise located(path, None, f"a config may have at most {MAX_CHARS:,} characters")
    try:
        _check_depth(text, path)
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


def _check_depth(text: str, path: Path) -> None:
    """Before composing, which recurses."""
    depth = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH and event.start_mark:
            raise located(path, event.start_mark.line + 1, f"nested over {MAX_DEPTH} levels deep")


class _Converter:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: dict[KeyPath, int] = {}

    def convert(self, node: yaml.Node, where: KeyPath) -> Any:
        line = self.lines.setdefault(where, node.start_mark.line + 1)
        if len(self.lines) > MAX_VALUES or len(where) > MAX_DEPTH:
            raise located(self.path, line, "the aliases here expand too far; write the values out")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, where)
        if isinstance(node, yaml.SequenceNode):
            for item in node.value:
                if _is_plain(item) and len(item.value) > 1 and not set("，、").isdisjoint(item.value):
                    problem = f"'{item.value}' would be read as one item; {_FULL_WIDTH_ADVICE}"
                    raise located(self.path, item.start_mark.line + 1, problem)
            return [self.convert(item, (*where, number)) for number, item in enumerate(node.value)]
        return None if node.tag.endswith(":null") else node.value

    def _mapping(self, node: yaml.MappingNode, where: KeyPath) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise located(self.path, line, "a key must be a plain name")
            if _is_plain(key) and not set("，：").isdisjoint(key.value):
                raise located(
                    self.path, line, f"'{key.value}' would be read as one key; {_FULL_WIDTH_ADVICE}"
                )
            if key.value in mapping:
                first = self.lines[*where, key.value]
                raise located(self.path, line, f"'{key.value}' is also set on line {first}; keep one of them")
            self.lines[*where, key.value] = line
            mapping[key.value] = self.convert(value, (*where, key.value))
        return mapping


def _is_plain(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style
