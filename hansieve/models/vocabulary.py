"""Characters and dictionary words with pretrained vectors, and the network's inputs made from them."""

from dataclasses import dataclass

import numpy as np

from hansieve.archive import Archive, Array

LONGEST_NGRAM = 6
_HASH_BASE = np.uint64(0x9E3779B97F4A7C15)
_BEYOND_UNICODE = 0x110000
_BUCKET_BITS = 20


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)


def ngram_hashes(codes: Array) -> Array:
    """Row n - 1 holds a hash of the n characters from each position; one that runs off the end is unique."""
    padded = np.concatenate([codes, _BEYOND_UNICODE + np.arange(LONGEST_NGRAM)]).astype(np.uint64)
    hashes = np.empty((LONGEST_NGRAM, len(codes)), dtype=np.uint64)
    hashes[0] = codes
    for n in range(1, LONGEST_NGRAM):
        hashes[n] = hashes[n - 1] * _HASH_BASE + padded[n : n + len(codes)]
    return hashes


def find(sorted_keys: Array, keys: Array) -> Array:
    """Each key's position counted from 1, or 0 where it is absent."""
    positions = sorted_keys.searchsorted(keys, "right")
    return np.where(sorted_keys[positions - 1] == keys, positions, 0) if len(sorted_keys) else positions


@dataclass(frozen=True)
class CharInputs:
    ids: Array  # (characters,)
    words: Array  # (characters, 4, width): the short and the long word that start, and that end, here
    repeats: Array  # (characters, 4, n): the n-gram from, or up to, here also occurs earlier, or later


class Vocabulary:
    """Row 0 of each table stands for the unknown."""

    def __init__(self, archive: Archive) -> None:
        self.chars = archive.arrays["chars"]
        self.char_vectors = archive.arrays["char_vectors"]
        self.word_hashes = archive.arrays["word_hashes"]
        self.word_vectors = archive.arrays["word_vectors"]
        self._has_word = np.zeros(1 << _BUCKET_BITS, dtype=bool)  # it spares most n-grams the search
        self._has_word[_buckets(self.word_hashes)] = True

    def inputs(self, chars: str, text_ends: Array) -> CharInputs:
        """For each character, `text_ends` has the end of its own text. Nothing beyond that counts."""
        codes = code_points(chars)
        hashes = ngram_hashes(codes)
        runs_off = np.arange(len(codes)) + np.arange(LONGEST_NGRAM)[:, None] >= text_ends
        hashes[runs_off] = _BEYOND_UNICODE + np.arange(runs_off.sum())
        order, ordered = _in_order(hashes.ravel())
        # Three facts about the n-gram from each position: seen earlier, seen later, its dictionary row.
        starting = np.zeros((3, hashes.size), dtype=np.int32)
        texts = text_ends.take(order, mode="wrap")
        is_repeat = (ordered[1:] == ordered[:-1]) & (texts[1:] == texts[:-1])
        starting[0, order[1:]] = starting[1, order[:-1]] = is_repeat
        (possible,) = self._has_word.take(_buckets(ordered)).nonzero()
        starting[2, order[possible]] = find(self.word_hashes, ordered[possible])
        starting = starting.reshape(3, *hashes.shape)
        ending = np.zeros_like(starting)
        for n in range(min(LONGEST_NGRAM, len(codes))):
            ending[:, n, n:] = starting[:, n, : len(codes) - n]
        words = [starting[2, 1], ending[2, 1], _longest(starting[2, 2:]), _longest(ending[2, 2:])]
        repeats = np.concatenate([starting[:2], ending[:2]]).transpose(2, 0, 1)
        return CharInputs(
            find(self.chars, codes),
            self.word_vectors.take(np.array(words).T, axis=0),
            np.ascontiguousarray(repeats, dtype=np.float32),
        )


def _buckets(hashes: Array) -> Array:
    buckets: Array = (hashes * _HASH_BASE >> np.uint64(64 - _BUCKET_BITS)).view(np.int64)
    return buckets


def _in_order(keys: Array) -> tuple[Array, Array]:
    """A stable argsort, and the sorted keys. NumPy's own takes four times as long as these two sorts."""
    order = keys.argsort()
    ordered = keys[order]
    order[1:] += (ordered[1:] != ordered[:-1]).cumsum() << 32
    return np.sort(order) & 0xFFFFFFFF, ordered


def _longest(words_by_length: Array) -> Array:
    longest: Array = words_by_length[0]
    for words in words_by_length[1:]:
        longest = np.where(words, words, longest)
    return longest
