"""Word lists: the bundled ones, overlaid with a config's."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import yaml

from hansieve.lexicon.folding import fold

WordLists = Mapping[str, frozenset[str]]


@cache
def _bundled() -> dict[str, frozenset[str]]:
    lists = yaml.load(Path(__file__).with_name("words.yaml").read_bytes(), yaml.CBaseLoader)
    return {name: frozenset(words.split()) for name, words in lists.items()}


def word_lists(own: Mapping[str, Iterable[str]]) -> WordLists:
    return _bundled() | {name: frozenset(map(fold, words)) for name, words in own.items()}
