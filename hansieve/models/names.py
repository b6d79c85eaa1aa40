"""A light name tagger for text that has words and tags: a linear model over hashed features."""

import struct
from collections.abc import Sequence
from functools import cache, lru_cache
from zlib import crc32

import numpy as np

from hansieve.archive import Archive, Array
from hansieve.lexicon.tagsets import listed

BUCKETS = 1 << 17
_WORD, _FIRST, _LAST, _LAST_TWO, _SHAPE, _TAG = range(6)
# Each feature joins one or more (property, offset from the word).
_TEMPLATES = [
    *([(_WORD, offset)] for offset in (-2, -1, 0, 1, 2)),
    *([(_LAST, offset), (_TAG, 0)] for offset in (-1, 0, 1, 2)),
    [(_LAST_TWO, 0)],
    [(_FIRST, 0), (_TAG, 0)],
    [(_FIRST, 0), (_SHAPE, 0)],
    [(_SHAPE, 0), (_TAG, 0)],
    [(_TAG, -1), (_TAG, 0), (_TAG, 1)],
    [(_TAG, -2), (_TAG, -1), (_TAG, 0)],
    [(_TAG, -1), (_WORD, 0)],
    [(_WORD, -1), (_WORD, 0)],
    [(_WORD, 0), (_WORD, 1)],
]
_BLOCK = 2000  # words scored at once
_REACH = 2
_EDGE_WORDS, _EDGE_TAGS = [" "] * _REACH, [""] * _REACH
_MIXER = np.uint32(0x9E3779B1)
# The templates by their first terms, their second and their third: which have one, its kind and its shift.
_ROUNDS = [
    np.array(
        [(row, terms[n][0], _REACH + terms[n][1]) for row, terms in enumerate(_TEMPLATES) if terms[n:]]
    ).T
    for n in range(max(map(len, _TEMPLATES)))
]


def _hash(part: str) -> int:
    return crc32(part.encode("utf-8", "replace"))


@lru_cache(maxsize=1 << 10)
def _tag_hash(tag: str) -> int:
    return _hash(tag)


@cache
def _shape_hash(length: int, *flags: bool) -> int:
    return _hash("".join(map(str, (length, *flags))))


@lru_cache(maxsize=1 << 16)
def _properties(word: str) -> bytes:
    """The hashes of all but its tag."""
    shape = _shape_hash(min(len(word), 6), word.isascii(), word[0].isnumeric(), listed("name_dot")[0] in word)
    return struct.pack("=5I", _hash(word), _hash(word[0]), _hash(word[-1]), _hash(word[-2:]), shape)


def features(words: Sequence[str], tags: Sequence[str]) -> Array:
    """The buckets of each word's features, shaped (templates, words)."""
    properties = np.empty((_TAG + 1, len(words) + 2 * _REACH), dtype=np.uint32)
    packed = b"".join(map(_properties, [*_EDGE_WORDS, *words, *_EDGE_WORDS]))
    properties[:_TAG] = np.frombuffer(packed, np.uint32).reshape(-1, _TAG).T
    properties[_TAG] = np.fromiter(map(_tag_hash, [*_EDGE_TAGS, *tags, *_EDGE_TAGS]), np.uint32)
    shifted = np.array([properties[:, shift : shift + len(words)] for shift in range(2 * _REACH + 1)])
    hashes = np.arange(len(_TEMPLATES), dtype=np.uint32)[:, None].repeat(len(words), axis=1)
    for rows, kinds, shifts in _ROUNDS:
        hashes[rows] = (hashes[rows] + shifted[shifts, kinds]) * _MIXER
    return hashes >> (32 - BUCKETS.bit_length() + 1)


class NameTagger:
    def __init__(self, archive: Archive) -> None:
        self._labels: list[str] = archive.header["labels"]
        self._weights = archive.arrays["weights"]

    def tag(self, words: Sequence[str], tags: Sequence[str]) -> list[str]:
        closed = set(listed("never_in_names"))
        eligible = np.flatnonzero([tag not in closed for tag in tags])
        buckets = features(words, tags)[:, eligible]
        best = np.zeros(len(words), dtype=np.int64)  # the first label is "outside"
        for low in range(0, len(eligible), _BLOCK):
            scores = self._weights.take(buckets[:, low : low + _BLOCK], axis=0).sum(axis=0, dtype=np.int16)
            best[eligible[low : low + _BLOCK]] = scores.argmax(axis=1)
        return [self._labels[label] for label in best.tolist()]
