"""Runs a small learned scorer over the features of mentions, and perhaps of pairs of them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from hansieve.archive import Archive, Array
from hansieve.models.graphs import Graph

Columns = Callable[[str], Sequence[Any]]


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
        codes = [[table.get(value, 0) for value in column(name)] for name, table in self._codes.items()]
        numbers = np.array([column(name) for name in self.numbers], dtype=np.float32)
        return {
            "categories": np.ascontiguousarray(np.array(codes, dtype=np.int64).T),
            "numbers": np.ascontiguousarray(np.nan_to_num(numbers, nan=-1).T),
        }


class Scorer:
    def __init__(self, archive: Archive) -> None:
        self.space = FeatureSpace(archive.header["categories"], archive.header["numbers"])
        self.rules: list[str] = archive.header["rules"]  # the written rules whose firing it sees
        self._graph = Graph(archive.arrays["graph"])

    def logits(self, inputs: Mapping[str, Array]) -> Array:
        return self._graph(inputs)[0]


def sigmoid(logits: Array) -> Array:
    probabilities: Array = 0.5 + 0.5 * np.tanh(0.5 * logits.astype(np.float64))
    return probabilities
