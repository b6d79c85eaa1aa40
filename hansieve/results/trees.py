"""The engine's links as a tree for each entity, with a confidence on each link."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from hansieve.models.calibration import Calibration
from hansieve.sieves.linkage import Linkage
from hansieve.sieves.state import Edge


class Tie(NamedTuple):
    """The link that holds a mention in its entity, by way of any mentions that are not written."""

    antecedent: int
    edge: Edge
    confidence: float

    @property
    def described(self) -> tuple[str, str, float]:
        """Its sieve, rule and confidence, as users see them."""
        sieve, _, rule = self.edge.rule.partition(".")
        return sieve, rule, round(self.confidence, 3)


Tree = dict[int, Tie | None]  # by row; only the root has no tie


class Forest:
    def __init__(self, state: Linkage, calibration: Calibration, min_confidence: float = 0) -> None:
        mentions, rules = state.mentions, state.rulebook.rules
        self.own_ties: dict[int, list[Tie]] = {}  # the links that each anaphor made
        self._neighbours: dict[int, list[tuple[int, Edge, float]]] = {}
        self._hidden = {row for row, (start, end) in enumerate(mentions.spans) if start == end}
        self._hidden.update(mentions.quotation_rows)
        for edge in state.edges:
            rule = rules[edge.rule]
            confidence = calibration(edge.rule, edge.score) if rule.confidence is None else rule.confidence
            if not rule.written:
                self._hidden.add(edge.anaphor)
                confidence = 1.0 if min_confidence < 1 else confidence
            if confidence >= min_confidence:
                tie = Tie(edge.antecedent, edge, confidence)
                self.own_ties.setdefault(edge.anaphor, []).append(tie)
                self._neighbours.setdefault(edge.anaphor, []).append(tie)
                self._neighbours.setdefault(edge.antecedent, []).append((edge.anaphor, edge, confidence))
        if mentions.given == "text":
            self._hidden.update(_shorter_twins(state))
        if mentions.known:  # the user's spans are written, not the phrases around them
            self._hidden.update(row for row, core in enumerate(mentions["known_core"]) if core)
            self._hidden -= {row for row, is_known in enumerate(mentions["known"]) if is_known}

    def trees(self) -> Iterator[tuple[Tree, dict[int, Tie]]]:
        """Each entity's written mentions, hanging from its first; and the rest, each tied to one of them."""
        seen: set[int] = set()
        for root in sorted(self._neighbours.keys() - self._hidden):
            if root not in seen:
                ties = self._hung_from(root)
                seen.update(ties)
                unwritten = {row: ties.pop(row) for row in list(ties) if row in self._hidden}
                yield {root: None, **ties}, unwritten and self._unwritten(unwritten)

    def _hung_from(self, root: int) -> dict[int, Tie]:
        ties: dict[int, Tie] = {}
        pending: list[tuple[int, Tie | None]] = [(root, None)]
        while pending:
            row, detour = pending.pop()
            for other, edge, confidence in self._neighbours[row]:
                if other != root and other not in ties:
                    tie = Tie(detour.antecedent if detour else row, edge, confidence)
                    # A chain is as strong as its weakest link.
                    ties[other] = tie = detour if detour and detour.confidence < confidence else tie
                    pending.append((other, tie if other in self._hidden else None))
        return ties

    def _unwritten(self, ties: dict[int, Tie]) -> dict[int, Tie]:
        """Each keeps the link that it made itself, wherever the tree hangs from."""
        for row in sorted(ties.keys() & self.own_ties.keys()):
            own = self.own_ties[row][0]
            behind = ties.get(own.antecedent)
            ties[row] = own._replace(antecedent=behind.antecedent) if behind else own
        return ties


def trees_of(state: Linkage, calibration: Calibration) -> Iterator[Tree]:
    """The entities of two or more written mentions."""
    return (tree for tree, _ in Forest(state, calibration).trees() if len(tree) > 1)


def _shorter_twins(state: Linkage) -> Iterator[int]:
    """Mentions that end where a longer one of their entity ends."""
    ends = set()
    for row, (entity, (_, end)) in enumerate(zip(state.entities.of, state.mentions.spans, strict=True)):
        if (entity, end) in ends:
            yield row
        ends.add((entity, end))


def joint_confidence(tree: Tree) -> float:
    return prod([tie.confidence for tie in tree.values() if tie])
