"""Trees as tags, after Kitaev & Klein's tetra-tagging (2020), so that parsing costs one pass over the words.

A tree is made binary, and each word and each gap between words gets a tag: whether its node is a left
or a right child, then the chain of labels on that node. `R:CP+IP` is a right child that is an IP in a CP.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from hansieve.archive import Array
from hansieve.document import Span, Trees
from hansieve.lexicon.tagsets import listed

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
    """For each position and side (left, right): the best tag's score and its labels."""

    scores: Array
    labels: list[tuple[list[str], list[str]]]

    @classmethod
    def of(cls, logits: Array, tags: Sequence[str]) -> "SideChoices":
        """`tags` are sorted, so the left ones come first."""
        lefts = sum(tag.startswith("L") for tag in tags)
        best = np.stack([logits[:, :lefts].argmax(1), logits[:, lefts:].argmax(1) + lefts], axis=1)
        chains = [tag[2:].split("+") if tag[2:] else [] for tag in tags]
        labels = [(chains[left], chains[right]) for left, right in best.tolist()]
        return cls(np.take_along_axis(logits, best, axis=1), labels)


@dataclass(slots=True)
class _Node:
    start: int
    labels: list[str]
    end: int = 0


@dataclass(slots=True)
class _Spine:
    """A subtree on the stack: the nodes down its right edge, which will all end together."""

    start: int
    nodes: list[_Node] = field(default_factory=list)


def best_trees(words: SideChoices, gaps: SideChoices, cuts: Array) -> Trees:
    """The best well-formed tree of each sentence; `cuts` are the sentences' first words, then the length."""
    nodes: list[_Node] = []
    for first, sides in zip(cuts[:-1].tolist(), _best_sides(words.scores, gaps.scores, cuts), strict=True):
        nodes.append(_Node(first, [ROOT], first + len(sides) // 2 + 1))
        stack: list[_Spine] = []
        for step, is_right in enumerate(sides):
            word = first + step // 2
            if step % 2 == 0:
                node = _Node(word, words.labels[word][is_right])
                if not is_right:
                    stack.append(_Spine(word))
                for finished in [*stack[-1].nodes, node]:
                    finished.end = word + 1
            else:
                node = _Node(stack.pop().start, gaps.labels[word][is_right])
                if not is_right:
                    stack.append(_Spine(node.start))
                if node.labels:
                    stack[-1].nodes.append(node)
            if node.labels:
                nodes.append(node)
    return _in_preorder(nodes)


def _best_sides(word_scores: Array, gap_scores: Array, cuts: Array) -> list[list[bool]]:
    """Viterbi over the stack's depth for all sentences at once: a left word pushes and a right gap pops."""
    steps = 2 * np.diff(cuts) - 1
    scores = np.stack([word_scores, gap_scores], axis=1).reshape(-1, 2)
    positions = np.minimum(2 * cuts[:-1] + np.arange(steps.max())[:, None], len(scores) - 1)
    lefts, rights = scores[positions, 0, None], scores[positions, 1, None]
    # Depths 1 and up stand between two impossible columns; the first word is always pushed.
    best = np.full((len(steps), _DEEPEST_STACK + 2), _IMPOSSIBLE)
    best[:, 1] = 0
    went_right = np.zeros((len(positions), len(steps), _DEEPEST_STACK), dtype=bool)
    for step in range(1, len(positions)):
        before_left, before_right = (
            (best[:, 1:-1], best[:, 2:]) if step % 2 else (best[:, :-2], best[:, 1:-1])
        )
        left, right = before_left + lefts[step], before_right + rights[step]
        np.greater(right, left, out=went_right[step])
        np.maximum(left, right, out=best[:, 1:-1])
    paths = []
    for sentence, count in enumerate(steps.tolist()):
        choices, depth, path = went_right[:count, sentence].tobytes(), 0, [False] * count
        for step in range(count - 1, 0, -1):
            path[step] = is_right = bool(choices[step * _DEEPEST_STACK + depth])
            depth += is_right if step % 2 else is_right - 1
        paths.append(path)
    return paths


def _in_preorder(nodes: list[_Node]) -> Trees:
    trees, parent = Trees(), -1
    for node in sorted(nodes, key=lambda node: (node.start, -node.end)):
        while parent >= 0 and trees.ends[parent] <= node.start:
            parent = trees.parents[parent]
        for label in node.labels:
            trees.labels.append(label)
            trees.starts.append(node.start)
            trees.ends.append(node.end)
            trees.parents.append(parent)
            parent = len(trees.labels) - 1
    return trees
