"""A light name tagger for text that has words and tags: a linear model over hashed features."""

import struct
from collections.abc import Sequence
from functools import lru_cache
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


@lru_cache(maxsize=1 << 16)
def _hash(part: str) -> bytes:
    return struct.pack("=I", crc32(part.encode("utf-8", "replace")))


@lru_cache(maxsize=1 << 16)
def _properties(word: str) -> bytes:
    """The hashes of all but its tag."""
    shape = f"{min(len(word), 6)}{word.isascii()}{word[0].isnumeric()}{listed('name_dot')[0] in word}"
    return b"".join(map(_hash, (word, word[0], word[-1], word[-2:], shape)))


def features(words: Sequence[str], tags: Sequence[str]) -> Array:
    """The buckets of each word's features, shaped (templates, words)."""
    of_words = b"".join(map(_properties, [*_EDGE_WORDS, *words, *_EDGE_WORDS]))
    of_tags = b"".join(map(_hash, [*_EDGE_TAGS, *tags, *_EDGE_TAGS]))
    properties = [
        *np.frombuffer(of_words, np.uint32).reshape(-1, _TAG).T.copy(),
        np.frombuffer(of_tags, np.uint32),
    ]
    hashes = np.arange(len(_TEMPLATES), dtype=np.uint32)[:, None].repeat(len(words), axis=1)
    for row, template in zip(hashes, _TEMPLATES, strict=True):
        for kind, offset in template:
            row += properties[kind][_REACH + offset : _REACH + offset + len(words)]
            row *= _MIXER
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
