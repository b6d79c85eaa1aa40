"""Collins & Duffy's kernel, which counts the tree fragments that two trees share."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from math import prod
from typing import Any, NamedTuple

import numpy as np

from hansieve.archive import Array

Tree = tuple[Any, ...]  # a label, and then the children; a leaf has none
Production = tuple[str, ...]
DECAY = 0.4  # for each production in a fragment


def as_tree(lists: Sequence[Any]) -> Tree:
    return (lists[0], *map(as_tree, lists[1:]))


def _production(node: Tree) -> Production:
    return (node[0], *[child[0] for child in node[1:]])


def _inner_nodes(tree: Tree) -> Iterator[Tree]:
    if len(tree) > 1:
        yield tree
        for child in tree[1:]:
            yield from _inner_nodes(child)


def _shared_at(one: Tree, other: Tree) -> float:
    if len(one) == 1 or _production(one) != _production(other):
        return 0.0
    return DECAY * prod(1 + _shared_at(*children) for children in zip(one[1:], other[1:], strict=True))


def norm(tree: Tree) -> float:
    """The root of a tree's kernel with itself."""
    alike = defaultdict(list)
    for node in _inner_nodes(tree):
        alike[_production(node)].append(node)
    total = sum(_shared_at(one, other) for nodes in alike.values() for one in nodes for other in nodes)
    return float(total**0.5) or 1.0


class _Group(NamedTuple):
    """The nodes of a forest that have one production."""

    trees: Array
    child_groups: Array  # (children, nodes); -1 for a leaf
    child_places: Array


class Forest:
    """Trees indexed by production, so that another is compared with all of them at once."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self._numbers: dict[Production, int] = {}
        members: defaultdict[int, list[tuple[int, list[tuple[int, int]]]]] = defaultdict(list)

        def add(node: Tree, tree: int) -> tuple[int, int]:
            if len(node) == 1:
                return -1, 0
            children = [add(child, tree) for child in node[1:]]
            group = self._numbers.setdefault(_production(node), len(self._numbers))
            members[group].append((tree, children))
            return group, len(members[group]) - 1

        for number, tree in enumerate(trees):
            add(tree, number)
        self._groups = {
            group: _Group(np.array([tree for tree, _ in nodes]), *np.array([each for _, each in nodes]).T)
            for group, nodes in members.items()
        }
        self._norms = np.array(list(map(norm, trees)))

    def kernel(self, trees: Sequence[Tree]) -> Array:
        """Normalised, with a row for each of these trees and a column for each of the forest's."""

        @cache
        def shared(node: Tree) -> tuple[int, Array]:
            """The node's group, and the fragments that start both at it and at each node of that group."""
            number = self._numbers.get(_production(node), -1) if len(node) > 1 else -1
            if number < 0:
                return -1, np.empty(0)
            group = self._groups[number]
            counts = np.full(len(group.trees), DECAY)
            for child, groups, places in zip(node[1:], group.child_groups, group.child_places, strict=True):
                if len(child) > 1 and (below := shared(child))[0] >= 0:
                    matching = groups == below[0]
                    counts[matching] *= 1 + below[1][places[matching]]
            return number, counts

        rows = np.zeros((len(trees), len(self._norms)))
        for row, tree in zip(rows, trees, strict=True):
            if found := [each for each in map(shared, _inner_nodes(tree)) if each[0] >= 0]:
                owners = np.concatenate([self._groups[number].trees for number, _ in found])
                fragments = np.concatenate([counts for _, counts in found])
                row += np.bincount(owners, fragments, len(row)) / norm(tree)
        return np.asarray(rows / self._norms)
