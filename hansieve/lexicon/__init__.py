"""All that hansieve knows of Chinese without learning it: word lists, tag classes and patterns."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import yaml

WordLists = Mapping[str, frozenset[str]]


@cache
def bundled(part: str) -> dict[str, str]:
    """The entries of `words`, `tags` or `patterns`, as their file has them."""
    entries: dict[str, str] = yaml.load(
        Path(__file__).with_name(f"{part}.yaml").read_bytes(), yaml.CBaseLoader
    )
    return entries


@cache
def _lists() -> WordLists:
    return {name: frozenset(words.split()) for name, words in bundled("words").items()}


@cache
def _tags() -> Mapping[str, tuple[str, ...]]:
    return {name: tuple(tags.split()) for name, tags in bundled("tags").items()}


@dataclass(frozen=True)
class Lexicon:
    """By default, the bundled data."""

    lists: WordLists = field(default_factory=_lists)
    tags: Mapping[str, tuple[str, ...]] = field(default_factory=_tags)
    compiled: dict[str, re.Pattern[str]] = field(
        default_factory=dict
    )  # a config's own, and those used so far

    def pattern(self, name: str) -> re.Pattern[str]:
        if name not in self.compiled:
            self.compiled[name] = re.compile(bundled("patterns")[name])
        return self.compiled[name]

    def pairs(self, name: str) -> dict[str, str]:
        """A list whose items are two halves, joined by a colon."""
        return dict(pair.partition(":")[::2] for pair in sorted(self.lists[name]))
