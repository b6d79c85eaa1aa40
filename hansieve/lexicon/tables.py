"""Probabilities and majority labels counted from a training corpus."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import count, repeat

import numpy as np

from hansieve.archive import Archive, Array, pack

GENERAL = ""  # the genre that stands behind all others
LIKELY = 0.3  # pairs at least this likely are indexed


class Table:
    """P(event) for a string or an unordered pair of strings, by genre."""

    def __init__(self, strings: list[str], genres: Mapping[str, tuple[Array, Array]]) -> None:
        self._genres = genres
        self._keys = genres[GENERAL][0]  # in order; each genre has some of them
        self._ids = dict(zip(strings, count(1))) if len(self._keys) else {}
        self._merged: dict[str, Sequence[float]] = {}

    def ids(self, strings: Iterable[str]) -> list[int]:
        """0 for a string that was never counted."""
        return list(map(self._ids.get, strings, repeat(0)))

    def _rates(self, genre: str) -> Sequence[float]:
        """For each key, the genre's own probability or else the general one."""
        genre = genre if genre in self._genres else GENERAL
        if genre not in self._merged:
            rates, (keys, own) = self._genres[GENERAL][1].astype(float), self._genres[genre]
            rates[self._keys.searchsorted(keys)] = own
            self._merged[genre] = rates.data  # a view yields plain numbers, and costs nothing to make
        return self._merged[genre]

    def singles(self, genre: str, strings: Iterable[str]) -> list[float | None]:
        rates = self._rates(genre)
        return [rates[number - 1] if number else None for number in map(self._ids.get, strings)]

    @cached_property
    def _firsts(self) -> list[int]:
        """For each id, where the pairs begin in which it is the lower."""
        firsts: list[int] = self._keys.searchsorted(np.arange(len(self._ids) + 2) << 32).tolist()
        return firsts

    def pairs(self, genre: str, ids: list[int]) -> Callable[[int, int], float | None]:
        """A function from two positions in `ids` to their pair's probability, or None if it is unseen."""
        rates, keys, firsts = self._rates(genre), self._keys.data, self._firsts

        def probability(first: int, second: int) -> float | None:
            low, high = ids[first], ids[second]
            if low > high:
                low, high = high, low
            if not low:
                return None
            key, end = low << 32 | high, firsts[low + 1]
            place = bisect_left(keys, key, firsts[low], end)
            return rates[place] if place < end and keys[place] == key else None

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
