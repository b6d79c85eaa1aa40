"""Which spans a network scores and links. Training and resolving search alike, through these functions."""

import numpy as np

from hansieve.archive import Array
from hansieve.models.characters import Characters
from hansieve.models.vocabulary import Vocabulary, code_points

IMPOSSIBLE = -1e4  # the logit of a choice that does not exist
LONGEST_SPAN = 48
EDGE_LOGIT = -3.5  # a position less likely than this to start, or to end, a noun phrase is not tried
MENTION_LOGIT = -4.6
MENTIONS_PER_CHAR = 0.25


def encoder_inputs(passage: Characters, vocabulary: Vocabulary) -> dict[str, Array]:
    inputs = vocabulary.inputs(passage.chars, passage.text_ends(np.arange(len(passage))))
    cuts = passage.sentence_cuts()
    edges = np.zeros((len(passage), 2), dtype=np.float32)
    edges[cuts[:-1], 0] = edges[cuts[1:] - 1, 1] = 1
    return {"ids": inputs.ids, "words": inputs.words, "repeats": inputs.repeats, "sentence_edges": edges}


def ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Every number in every range, and before it the index of its range."""
    lengths = np.maximum(ends - starts, 0)
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(lengths) + lengths)[owners]


def places_in_runs(sorted_keys: Array) -> Array:
    """0 for the first of equal keys, 1 for the second, and so on."""
    places: Array = np.arange(len(sorted_keys)) - np.searchsorted(sorted_keys, sorted_keys)
    return places


def roots(parents: Array) -> Array:
    """The root above each node of a forest, in which a root is its own parent."""
    while not np.array_equal(parents, ancestors := parents[parents]):
        parents = ancestors
    return parents


def spans_between(passage: Characters, may_start: Array, may_end: Array) -> Array:
    """Every span within a sentence whose first and last characters are allowed, by start and then end."""
    starts, ends = np.flatnonzero(may_start), np.flatnonzero(may_end) + 1
    sentence_ends = np.searchsorted(passage.sentences, passage.sentences[starts], side="right")
    limits = np.minimum(sentence_ends, starts + LONGEST_SPAN)
    owners, chosen = ranges(np.searchsorted(ends, starts, "right"), np.searchsorted(ends, limits, "right"))
    return np.stack([starts[owners], ends[chosen]], axis=1)


def likeliest(passage: Characters, spans: Array, logits: Array, least: float = MENTION_LOGIT) -> Array:
    """Indices of the spans worth linking, in text order with the longer of two that start together first."""
    best = np.flatnonzero(logits > least)
    texts = passage.texts[spans[best, 0]]
    order = np.lexsort((-logits[best], texts))
    best, texts = best[order], texts[order]
    quotas = (np.bincount(passage.texts) * MENTIONS_PER_CHAR).astype(int) + 6
    best = best[places_in_runs(texts) < quotas[texts]]
    ordered: Array = best[np.lexsort((-spans[best, 1], spans[best, 0]))]
    return ordered


def linker_inputs(passage: Characters, spans: Array) -> dict[str, Array]:
    """What the linker compares: keys that two mentions may share, and their bags of characters."""
    starts, lasts = spans[:, 0], spans[:, 1] - 1
    codes = code_points(passage.chars).astype(np.int64)
    numbers: dict[str, int] = {}
    strings = [numbers.setdefault(passage.chars[start:end], len(numbers)) for start, end in spans.tolist()]
    opening = codes[starts] << 21 | codes[np.minimum(starts + 1, lasts)]
    closing = codes[lasts] << 21 | codes[np.maximum(lasts - 1, starts)]
    owners, positions = ranges(starts, lasts + 1)
    distinct, places = np.unique(
        passage.texts[positions].astype(np.int64) << 21 | codes[positions], return_inverse=True
    )
    columns = places_in_runs(distinct >> 21)  # each text numbers its own characters
    bags = np.zeros((len(spans), columns.max() + 1), dtype=np.float32)
    bags[owners, columns[places]] = 1
    return {
        "spans": spans,
        "keys": np.stack([strings, codes[lasts], closing, codes[starts], opening, lasts, starts], axis=1),
        "bags": bags,
        "sentences": passage.sentences[starts],
        "speakers": passage.speakers[starts],
    }
