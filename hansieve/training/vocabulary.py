"""Builds the vocabulary: a jieba-format dictionary's commonest words, as a pretrained encoder sees them."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

import numpy as np
import torch

from hansieve.archive import Archive, Array
from hansieve.lexicon.folding import fold
from hansieve.lexicon.tagsets import listed
from hansieve.models.encoder import Encoder
from hansieve.models.vocabulary import LONGEST_NGRAM, code_points, ngram_hashes
from hansieve.training.progress import progress

VOCABULARY_LAYERS = (0, 6)  # characters are read from the first, words from the second
WORDS = 100_000
CHAR_WIDTH, WORD_WIDTH = 96, 50
_TAGS = ("nr", "ns", "nt", "nz", "n", "v", "a", "m", "t", "r", "j", "d")
_UNIT = 32  # what one standard deviation is as a byte
_BATCH = 128


def build_vocabulary(dictionary: Iterable[str], encoder: Encoder) -> Archive:
    counts: Counter[str] = Counter()
    tags = {}
    for line in dictionary:
        spelling, count, tag = line.split()
        counts[fold(spelling)] += int(count)
        tags[fold(spelling)] = tag
    common = [word for word, _ in counts.most_common() if 1 < len(word) <= LONGEST_NGRAM][:WORDS]
    words = sorted(common, key=len)
    facts = [
        [math.log(counts[word]) / 4, len(word) / 3, *(2 * tags[word].startswith(tag) for tag in _TAGS)]
        for word in words
    ]
    vectors = np.hstack([_compress(_read(encoder, words, layer=1), WORD_WIDTH), facts])
    hashes = np.array([ngram_hashes(code_points(word))[len(word) - 1, 0] for word in words])
    order = np.argsort(hashes)
    chars = sorted({*"".join(words), *fold("".join(map(chr, range(33, 127)))), *listed("marks")})
    arrays = {
        "chars": code_points("".join(chars)),
        "char_vectors": _with_unknown(_compress(_read(encoder, chars, layer=0), CHAR_WIDTH)),
        "word_hashes": hashes[order],
        "word_vectors": _with_unknown(vectors[order]),
    }
    return Archive({}, arrays)


def _read(encoder: Encoder, words: list[str], layer: int) -> torch.Tensor:
    runs = [list(run) for _, run in groupby(words, len)]
    batches = [run[low : low + _BATCH] for run in runs for low in range(0, len(run), _BATCH)]
    batches_read = map(encoder.read_batch, progress(batches, "vocabulary"))
    return torch.cat([torch.from_numpy(vectors[:, :, layer]).mean(1) for vectors in batches_read])


def _compress(vectors: torch.Tensor, width: int) -> Array:
    """The principal components, partly whitened so that the first few do not drown the rest."""
    centred = vectors - vectors.mean(0)
    variances, axes = torch.linalg.eigh(centred.T @ centred)
    reduced: torch.Tensor = centred @ axes[:, -width:] / variances[-width:] ** 0.25
    return (reduced / reduced.std()).numpy()


def _with_unknown(vectors: Array) -> Array:
    rows = np.vstack([np.zeros(vectors.shape[1]), vectors])
    as_bytes: Array = np.rint(rows * _UNIT).clip(-127, 127).astype(np.int8)
    return as_bytes
