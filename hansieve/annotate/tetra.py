"""Trees as tags, after Kitaev & Klein's tetra-tagging (2020), so that parsing costs one pass over the words.

A tree is made binary, and each word and each gap between words gets a tag: whether its node is a left
or a right child, then the chain of labels on that node. `R:CP+IP` is a right child that is an IP in a CP.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle

import numpy as np

from hansieve.archive import Array
from hansieve.document import Span, Trees
from hansieve.lexicon.tagsets import listed
from hansieve.models.search import ranges

ROOT = listed("root")[0]
_DEEPEST_STACK = 10
_IMPOSSIBLE = -1e9


def tree_tags(trees: Trees, length: int) -> tuple[list[str], list[str]]:
    """Each word's tag, and the tag of the gap after it ("" at the end of a sentence)."""
    chains: dict[Span, list[str]] = {}
    for label, start, end in zip(trees.labels, trees.starts, trees.ends, strict=True):
        chains.setdefault((start, end), []).extend([] if label == ROOT else [label])
    ends_from: dict[int, list[int]] = {}
    for start, end in chains:
        ends_from.setdefault(start, []).append(end)
    words, gaps = [""] * length, [""] * length
    roots = zip(trees.starts, trees.ends, trees.parents, strict=True)
    pending = [("L", start, end) for start, end, parent in roots if parent < 0]
    while pending:
        side, start, end = pending.pop()
        tag = f"{side}:{'+'.join(chains.get((start, end), []))}"
        if end - start == 1:
            words[start] = tag
            continue
        split = next((inner for inner in ends_from.get(start, []) if inner < end), start + 1)
        gaps[split - 1] = tag
        pending += [("L", start, split), ("R", split, end)]
    return words, gaps


@dataclass(frozen=True)
class SideChoices:
    """For each position and side (left, right): the best tag's score, and its index among the `tags`."""

    scores: Array
    best: Array
    tags: tuple[str, ...]

    @classmethod
    def of(cls, logits: Array, tags: Sequence[str]) -> "SideChoices":
        """`tags` are sorted, so the left ones come first."""
        lefts = bisect_left(tags, "R")
        best = np.array([logits[:, :lefts].argmax(1), logits[:, lefts:].argmax(1) + lefts]).T
        return cls(logits[np.arange(len(logits))[:, None], best], best, tuple(tags))


def best_trees(words: SideChoices, gaps: SideChoices, cuts: Array) -> Trees:
    """The best well-formed tree of each sentence; `cuts` are the sentences' first words, then the length."""
    word_sides, gap_sides = _best_sides(words.scores, gaps.scores, cuts)
    positions = np.arange(len(word_sides))
    inner, gap_starts, gap_ends = _gap_spans(word_sides, gap_sides)
    # The nodes of the binary trees: each sentence's root, then the gaps, then the words.
    starts = np.concatenate([cuts[:-1], gap_starts, positions])
    ends = np.concatenate([cuts[1:], gap_ends, positions + 1])
    of_gaps, of_words = gaps.best[inner, gap_sides[inner]], words.best[positions, word_sides]
    tags = np.concatenate([np.zeros(len(cuts) - 1, int), 1 + of_gaps, 1 + len(gaps.tags) + of_words])
    labels, bounds = _chains((f"L:{ROOT}", *gaps.tags, *words.tags))
    nodes, places = ranges(bounds[tags], bounds[tags + 1])
    preorder = (starts[nodes] * (len(positions) + 1) - ends[nodes]).argsort(kind="stable")
    starts, ends = starts[nodes[preorder]], ends[nodes[preorder]]
    columns = labels[places[preorder]], starts, ends, _parents(starts, ends)
    return Trees(*(column.tolist() for column in columns))


@cache
def _chains(tags: tuple[str, ...]) -> tuple[Array, Array]:
    """The labels of all these tags in a row; and where each tag's begin, and then their number."""
    chains = [tag[2:].split("+") if tag[2:] else [] for tag in tags]
    labels = np.array([label for chain in chains for label in chain], dtype=object)
    return labels, np.cumsum([0, *map(len, chains)])


def _best_sides(word_scores: Array, gap_scores: Array, cuts: Array) -> tuple[Array, Array]:
    """For each word and each gap, 1 if it is a right child. So is the gap that ends a sentence.

    Viterbi over the stack's depth, for all sentences at once: a left word pushes and a right gap pops.
    """
    counts = 2 * (cuts[1:] - cuts[:-1]) - 1
    scores = np.concatenate([word_scores, gap_scores], axis=1, dtype=np.float64).reshape(-1, 2)
    leads = (scores[:, 1] - scores[:, 0]).take(2 * cuts[:-1] + np.arange(counts.max())[:, None], mode="clip")
    # Depths 1 and up stand between two impossible rows; the first word is always pushed.
    best = np.full((_DEEPEST_STACK + 2, len(counts)), _IMPOSSIBLE)
    best[1] = 0
    same, deeper, shallower = best[1:-1], best[2:], best[:-2]
    went_right = np.zeros((len(leads), *same.shape), dtype=bool)
    moves = cycle([(same, deeper), (shallower, same)])  # before a left and a right gap, and then a word
    for lead, choices, (left, before_right) in zip(leads[1:], went_right[1:], moves, strict=False):
        right = before_right + lead
        np.greater(right, left, choices)
        same[:] = np.maximum(left, right)
    sides = bytearray(len(scores))
    for sentence, (first, count) in enumerate(zip((2 * cuts).tolist(), counts.tolist(), strict=False)):
        taken, depth = went_right[:count, :, sentence].tobytes(), 0
        sides[first + count] = 1
        for step in range(count - 1, 0, -1):
            sides[first + step] = is_right = taken[step * _DEEPEST_STACK + depth]
            depth += is_right if step & 1 else is_right - 1
    both = np.frombuffer(sides, np.int8)
    return both[::2], both[1::2]


def _gap_spans(word_sides: Array, gap_sides: Array) -> tuple[Array, Array, Array]:
    """The gaps inside sentences, and the start and end of each one's node.

    A node starts at the word that pushed its left child, and ends at the next right word on its own level.
    """
    size = len(word_sides)
    after_gaps = (1 - word_sides - gap_sides).cumsum()  # the stack's depth
    (inner,) = after_gaps.nonzero()
    levels = (after_gaps + gap_sides) * size + np.arange(size)
    pushes, finishes = np.sort(levels[word_sides == 0]), np.sort(levels[word_sides == 1])
    starts = pushes[pushes.searchsorted(levels[inner], "right") - 1]
    lasts = finishes[finishes.searchsorted(after_gaps[inner] * size + inner, "right")]
    return inner, starts % size, lasts % size + 1


def _parents(starts: Array, ends: Array) -> Array:
    """Of nested spans in preorder: the last before each that is one level higher, or -1."""
    size = len(starts)
    nodes = np.arange(size)
    depths = nodes - np.sort(ends).searchsorted(starts, "right")
    levels = np.sort(depths * size + nodes)
    return np.where(depths, levels[levels.searchsorted((depths - 1) * size + nodes) - 1] % size, -1)
