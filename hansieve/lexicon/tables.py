"""Probabilities and majority labels counted from a training corpus."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

import numpy as np

from hansieve.archive import Archive, Array, pack

GENERAL = ""  # the genre that stands behind all others
LIKELY = 0.3  # pairs at least this likely are indexed


class Table:
    """P(event) for a string or an unordered pair of strings, by genre."""

    def __init__(self, strings: list[str], genres: Mapping[str, tuple[Array, Array]]) -> None:
        self._ids = dict(zip(strings, range(1, len(strings) + 1), strict=True))
        self._genres = genres
        self._loaded: dict[str, dict[int, float]] = {}

    def ids(self, strings: Iterable[str]) -> list[int]:
        """0 for a string that was never counted."""
        get = self._ids.get
        return [get(string, 0) for string in strings]

    def _entries(self, genre: str) -> dict[int, float]:
        if genre not in self._loaded:
            keys, probabilities = self._genres[genre]
            self._loaded[genre] = dict(zip(keys.tolist(), probabilities.tolist(), strict=True))
        return self._loaded[genre]

    def singles(self, genre: str, strings: Iterable[str]) -> list[float | None]:
        general, special = self._entries(GENERAL), self._entries(genre if genre in self._genres else GENERAL)
        return [special.get(number) or general.get(number) for number in self.ids(strings)]

    def pairs(self, genre: str, ids: list[int]) -> Callable[[int, int], float | None]:
        """A function from two positions in `ids` to their pair's probability, or None if it is unseen."""
        general, special = self._entries(GENERAL), self._entries(genre if genre in self._genres else GENERAL)

        def probability(first: int, second: int) -> float | None:
            low, high = ids[first], ids[second]
            key = low << 32 | high if low < high else high << 32 | low
            return special.get(key, general[key]) if key in general else None

        return probability

    @cached_property
    def partners(self) -> dict[int, set[int]]:
        """For each string, those that it is at all likely to pair with, in any genre."""
        partners = defaultdict(set)
        for key in set(
            np.concatenate([keys[values >= LIKELY] for keys, values in self._genres.values()]).tolist()
        ):
            low, high = divmod(key, 1 << 32)
            partners[low].add(high)
            partners[high].add(low)
        return dict(partners)

    @staticmethod
    def arrays(name: str, genres: Mapping[str, Mapping[tuple[str, ...], float]]) -> dict[str, Array]:
        """The stored form of a table whose keys are one string or two."""
        strings = sorted({string for key in genres[GENERAL] for string in key})
        ids = {string: number for number, string in enumerate(strings, 1)}
        arrays = {f"{name}/strings": pack("\n".join(strings).encode())}
        for genre, entries in genres.items():
            numbers = [sorted(ids[string] for string in key) for key in entries]
            keys = np.array([key[0] if len(key) == 1 else key[0] << 32 | key[1] for key in numbers], np.int64)
            order = np.argsort(keys)
            arrays[f"{name}/keys/{genre}"] = keys[order]
            arrays[f"{name}/values/{genre}"] = np.array(list(entries.values()), dtype=np.float16)[order]
        return arrays


class Counts:
    """Every table of one corpus. Each is unpacked when it is first used."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._tables: dict[str, Table] = {}
        self.labels: dict[str, dict[str, str]] = archive.header["labels"]

    def table(self, name: str) -> Table:
        if name not in self._tables:
            arrays = self._archive.arrays
            genres = {
                genre: (arrays[f"{name}/keys/{genre}"], arrays[f"{name}/values/{genre}"])
                for genre in self._archive.header["genres"]
            }
            self._tables[name] = Table(arrays[f"{name}/strings"].tobytes().decode().split("\n"), genres)
        return self._tables[name]
