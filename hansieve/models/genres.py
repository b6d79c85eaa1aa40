"""Guesses a document's genre from its text, since annotation conventions differ from genre to genre."""

import numpy as np

from hansieve.archive import Archive, Array
from hansieve.models.vocabulary import code_points, ngram_hashes

BUCKETS = 32_749  # a prime, so that every bit of a hash counts
_READ_CHARS = 2000
_SURE = 0.5


def features(folded: str) -> Array:
    """The buckets of the characters, and of their pairs and triples, that the text's opening has."""
    return np.unique(ngram_hashes(code_points(folded[:_READ_CHARS]))[:3] % np.uint64(BUCKETS)).astype(
        np.int64
    )


def probabilities(weights: Array, buckets: Array) -> Array:
    scores = weights[buckets].sum(axis=0, dtype=np.float32) / np.sqrt(len(buckets) + 100)
    odds: Array = np.exp(scores - scores.max())
    return odds / float(odds.sum())


class GenreGuesser:
    def __init__(self, archive: Archive) -> None:
        self.genres: list[str] = archive.header["genres"]
        self._weights = archive.arrays["weights"]

    def guess(self, folded: str) -> str:
        """The likeliest genre, or "" if none is likely."""
        chances = probabilities(self._weights, features(folded))
        return self.genres[chances.argmax()] if chances.max() > _SURE else ""
