"""Runs a small learned scorer over the features of mentions, and perhaps of pairs of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from hansieve.archive import Archive, Array
from hansieve.models.graphs import Graph

_BLOCK = 4096
Columns = Callable[[str], Sequence[Any]]
FeatureNames = Mapping[str, Sequence[str]]  # for each input of a ranker, the features in its columns


class FeatureSpace:
    """Which attributes a scorer reads, and the number of each categorical value; 0 is any other value."""

    def __init__(self, categories: Mapping[str, Sequence[str]], numbers: Sequence[str]) -> None:
        self.categories = categories
        self.numbers = numbers
        self._codes: dict[str, dict[str, int]] = {}
        self.size = 1
        for name, values in categories.items():
            self._codes[name] = {value: self.size + number for number, value in enumerate(values)}
            self.size += len(values)
        self.key = hash((*numbers, *((name, *values) for name, values in categories.items())))

    def encode(self, column: Columns) -> dict[str, Array]:
        codes = [map(table.get, column(name), repeat(0)) for name, table in self._codes.items()]
        numbers = _table(list(map(column, self.numbers)), np.float32)
        numbers[np.isnan(numbers)] = -1  # for None
        return {"categories": _table(codes, np.int32), "numbers": numbers}


def _table(columns: Sequence[Iterable[Any]], dtype: type[np.generic]) -> Array:
    return np.fromiter(chain(*columns), dtype).reshape(len(columns), -1).T.copy()


class Scorer:
    def __init__(self, archive: Archive) -> None:
        self.space = FeatureSpace(archive.header["categories"], archive.header["numbers"])
        self.rules: list[str] = archive.header["rules"]  # the written rules whose firing it sees
        self.hopeless: float = archive.header.get("hopeless", -np.inf)  # a prior that it would leave too low
        self.inputs = feature_names(archive.header)
        self._graph = Graph(archive.arrays["graph"])

    def logits(self, inputs: Mapping[str, Array]) -> Array:
        return self._graph(inputs)[0]


def feature_names(header: Mapping[str, Any]) -> FeatureNames:
    """Release 0.1.0 stored no names, and always used the same features."""
    if "inputs" in header:
        stored: FeatureNames = header["inputs"]
        return stored
    first = yaml.load(Path(__file__).with_name("first_features.yaml").read_bytes(), yaml.CBaseLoader)
    rules = [f"holds:{rule}" for rule in header["rules"]]
    return {
        "entities": first["entities"].split(),
        "features": [*first["before_rules"].split(), *rules, *first["after_rules"].split()],
    }


def blocks(length: int) -> Iterator[slice]:
    """Rows in portions, so that a long document needs no more working memory than a short one."""
    return (slice(start, start + _BLOCK) for start in range(0, length, _BLOCK))


def sigmoid(logits: Array) -> Array:
    probabilities: Array = 0.5 + 0.5 * np.tanh(0.5 * logits.astype(np.float64))
    return probabilities
