"""Conditions written in Python. A program registers them; a config can only name them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from hansieve.document import Document
from hansieve.errors import HansieveError, unknown
from hansieve.mention.table import ATTRIBUTES, Mentions
from hansieve.sieves.conditions import MentionCondition, PairCondition
from hansieve.sieves.indexes import Rows
from hansieve.sieves.state import State, Test


class Candidate:
    """A mention as a condition sees it: every attribute by name, as in `candidate.head`, and where it is."""

    def __init__(self, mentions: Mentions, row: int) -> None:
        self._mentions, self._row = mentions, row
        self.document: Document = mentions.document
        self.start, self.end = mentions.text_spans[row]

    def __getattr__(self, name: str) -> Any:
        if name not in ATTRIBUTES:
            raise AttributeError(unknown("attribute", name, ATTRIBUTES))
        if ATTRIBUTES[name].needs in ("network", "pruner") and not self._mentions.proposals:
            raise HansieveError(f"a condition reads `{name}`, which needs the network; extend `fast`")
        return self._mentions[name][self._row]


@dataclass(frozen=True)
class CustomMentionCondition(MentionCondition):
    """It reads no one attribute: `holds` gets the whole candidate."""

    @property
    def needs(self) -> set[str]:
        return set()

    def filter(self, mentions: Mentions, rows: Rows, negated: bool) -> list[int]:
        return [row for row in rows if bool(self.holds(Candidate(mentions, row))) != negated]


@dataclass(frozen=True)
class CustomPairCondition(PairCondition):
    holds: Callable[[Candidate, Candidate], object]

    def test(self, state: State) -> Test:
        rows = [Candidate(state.mentions, row) for row in range(len(state.mentions))]
        return lambda anaphor, antecedent: self.holds(rows[anaphor], rows[antecedent])


CustomConditions = dict[str, CustomMentionCondition | CustomPairCondition]
CUSTOM_CONDITIONS: CustomConditions = {}
OnMention = TypeVar("OnMention", bound=Callable[[Candidate], object])
OnPair = TypeVar("OnPair", bound=Callable[[Candidate, Candidate], object])


def mention_condition(function: OnMention) -> OnMention:
    """Let configs list this function's name under `anaphor`, `antecedent` and `mention`."""
    CUSTOM_CONDITIONS[function.__name__] = CustomMentionCondition("", function)
    return function


def pair_condition(function: OnPair) -> OnPair:
    """Let configs list this function's name under `pair`. It gets the anaphor, then the antecedent."""
    CUSTOM_CONDITIONS[function.__name__] = CustomPairCondition(function)
    return function
