"""All that hansieve knows of Chinese without learning it: word lists, tag classes and patterns."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import yaml

from hansieve.lexicon.lists import word_lists


@cache
def bundled_patterns() -> dict[str, str]:
    patterns: dict[str, str] = yaml.load(
        Path(__file__).with_name("patterns.yaml").read_bytes(), yaml.CBaseLoader
    )
    return patterns


class Lexicon:
    """The bundled data, overlaid with a config's."""

    def __init__(
        self, lists: Mapping[str, Iterable[str]] | None = None, patterns: Mapping[str, str] | None = None
    ) -> None:
        self.lists = word_lists(lists or {})
        self.patterns = bundled_patterns() | dict(patterns or {})
        self._compiled: dict[str, re.Pattern[str]] = {}

    def pattern(self, name: str) -> re.Pattern[str]:
        if name not in self._compiled:
            self._compiled[name] = re.compile(self.patterns[name])
        return self._compiled[name]
