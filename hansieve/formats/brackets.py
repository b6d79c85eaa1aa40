"""The bracket notations of CoNLL-2012 columns: trees, names and chains, all over word indices."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from hansieve.document import Chains, Name, Span, Trees

NO_CHAIN = frozenset({"-", "_", "*", "na"})
_TREE_BIT = re.compile(r"((?:\([^()*]+)*)\*(\)*)")
_NAME_BIT = re.compile(r"(?:\(([^()*]+))?\*?(\))?")
_CHAIN_BRACKET = re.compile(r"(\()?(\d+)(\))?\|?")


class BracketError(Exception):
    """A fault in the cell of one word."""

    def __init__(self, word: int, problem: str) -> None:
        super().__init__(problem)
        self.word = word


@lru_cache(maxsize=1 << 14)
def _tree_bit(bit: str) -> tuple[list[str], range] | None:
    match = _TREE_BIT.fullmatch(bit)
    if match is None:
        return None
    # Function tags, as in NP-SBJ, are not part of the phrase's label.
    labels = [label.split("-")[0] for label in match[1].upper().split("(")[1:]]
    return labels, range(len(match[2]))


def read_trees(bits: Sequence[str], sentences: Sequence[Span]) -> Trees:
    trees = Trees()
    labels, starts, ends, parents = trees.labels, trees.starts, trees.ends, trees.parents
    for first, last in sentences:
        node = -1
        for word, parsed in enumerate(map(_tree_bit, bits[first:last]), first):
            if parsed is None:
                raise BracketError(word, f"'{bits[word]}' is not a piece of a tree, such as (NP* or *))")
            for label in parsed[0]:
                parents.append(node)
                node = len(labels)
                labels.append(label)
                starts.append(word)
                ends.append(word)
            for _ in parsed[1]:
                if node < 0:
                    raise BracketError(word, "unbalanced brackets: the tree closes a phrase that is not open")
                ends[node] = word + 1
                node = parents[node]
        if node >= 0:
            problem = f"unbalanced brackets: the tree leaves ({labels[node]} open at the end of the sentence"
            raise BracketError(last - 1, problem)
    return trees


def write_trees(trees: Trees, length: int) -> list[str]:
    opened, closed = [""] * length, [""] * length
    for label, start, end in zip(trees.labels, trees.starts, trees.ends, strict=True):
        opened[start] += f"({label}"
        closed[end - 1] += ")"
    return [f"{left}*{right}" for left, right in zip(opened, closed, strict=True)]


def read_names(bits: Sequence[str]) -> list[Name]:
    names: list[Name] = []
    opened: list[tuple[int, str]] = []
    for word, bit in enumerate(bits):
        if bit in NO_CHAIN:
            continue
        if not (match := _NAME_BIT.fullmatch(bit)):
            raise BracketError(word, f"'{bit}' is not a piece of a name, such as (PERSON* or *)")
        if match[1]:
            opened.append((word, match[1].upper()))
        if match[2]:
            if not opened:
                raise BracketError(word, "unbalanced brackets: a name closes that is not open")
            start, name_type = opened.pop()
            names.append(Name(start, word + 1, name_type))
    if opened:
        raise BracketError(opened[-1][0], "unbalanced brackets: this name never closes")
    return names


def write_names(names: Sequence[Name], length: int) -> list[str]:
    """The column is flat, so a name inside another is left out."""
    bits, reached = ["*"] * length, 0
    for start, end, name_type in sorted(names, key=lambda name: (name.start, -name.end)):
        if start < reached:
            continue
        reached = end
        bits[end - 1] = "*)"
        bits[start] = f"({name_type})" if end - start == 1 else f"({name_type}*"
    return bits


def read_chains(cells: Sequence[str]) -> Chains:
    """Like the reference scorer: a cell's one-word mentions first, then its openings, then its closings."""
    chains: dict[int, list[Span]] = {}
    opened: defaultdict[int, list[int]] = defaultdict(list)
    for word, cell in enumerate(cells):
        if cell in NO_CHAIN:
            continue
        found = _CHAIN_BRACKET.findall(cell)
        # Some tools mark the words inside a mention with its bare number.
        is_placed = all(left or right or opened[int(digits)] for left, digits, right in found)
        if _CHAIN_BRACKET.sub("", cell) or not is_placed:
            raise BracketError(word, f"'{cell}' is not a coreference cell, such as -, (3), (3 or 3)|(7")
        for left, digits, right in sorted(found, key=lambda bracket: (not bracket[0], not bracket[2])):
            number = int(digits)
            spans = chains.setdefault(number, [])
            if left:
                opened[number].append(word)
            if right:
                if not opened[number]:
                    raise BracketError(word, f"unbalanced brackets: chain {number} closes but is not open")
                spans.append((opened[number].pop(), word + 1))
    for number, starts in opened.items():
        if starts:
            raise BracketError(
                starts[-1], f"unbalanced brackets: this mention of chain {number} never closes"
            )
    return list(chains.values())


def write_chains(chains: Chains, length: int) -> list[str]:
    """Cells whose brackets nest: longer mentions open first and close last."""
    brackets: defaultdict[int, list[tuple[int, int, str]]] = defaultdict(list)
    for number, spans in enumerate(chains):
        for start, end in spans:
            if end - start == 1:
                brackets[start].append((1, 0, f"({number})"))
            else:
                brackets[start].append((0, -end, f"({number}"))
                brackets[end - 1].append((2, -start, f"{number})"))
    cells = ["-"] * length
    for word, found in brackets.items():
        cells[word] = "|".join(text for _, _, text in sorted(found))
    return cells
