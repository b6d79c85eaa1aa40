"""The kinds of condition. One on a mention filters rows; one on a pair tests, and may generate, pairs."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from operator import not_
from typing import Any, ClassVar

from hansieve.mention.relations import RELATIONS
from hansieve.mention.table import ATTRIBUTES, Mentions
from hansieve.sieves.indexes import Candidates, Rows, among, by_any_key, by_key, grouped, nearest
from hansieve.sieves.scores import PAIR_SCORES, pair_scores
from hansieve.sieves.state import State, Test


@dataclass(frozen=True)
class MentionCondition:
    attribute: str
    holds: Callable[[Any], object]
    # What `holds` compares with, by which `check` tells that two conditions exclude each other.
    among: frozenset[str] | None = None
    bounds: tuple[float, ...] = ()

    @property
    def needs(self) -> set[str]:
        return {ATTRIBUTES[self.attribute].needs}

    def filter(self, mentions: Mentions, rows: Rows, negated: bool) -> list[int]:
        column, holds = mentions[self.attribute], self.holds
        verdicts = map(holds, column if len(rows) == len(column) else [column[row] for row in rows])
        return list(compress(rows, map(not_, verdicts) if negated else verdicts))


class PairCondition(ABC):
    # Of the conditions of a rule that can generate its candidates, the most selective does.
    selectivity: ClassVar[int] = 0
    over_entity = False

    @property
    def reads(self) -> Sequence[str] | None:
        """The attributes that alone decide the test; None if it also depends on where the mentions are."""
        return None

    @property
    def needs(self) -> set[str]:
        return {ATTRIBUTES[name].needs for name in self.reads or ()}

    @property
    def generates(self) -> bool:
        return self.selectivity > 0 and not self.over_entity

    @property
    def is_symmetric(self) -> bool:
        return False

    @abstractmethod
    def test(self, state: State) -> Test: ...

    def candidates(self, state: State, anaphors: Rows, antecedents: Rows) -> Candidates:
        """At least the pairs that pass. Without an index, that is the nearest earlier mentions."""
        return {anaphor: nearest(antecedents, anaphor) for anaphor in anaphors}


@dataclass(frozen=True)
class Comparison(PairCondition):
    """Compares the anaphor's `attribute` with the antecedent's `counterpart`, or with all of its entity's."""

    attribute: str
    counterpart: str
    over_entity: bool = False
    commutes: ClassVar[bool] = True

    @property
    def reads(self) -> Sequence[str] | None:
        return None if self.over_entity else (self.attribute, self.counterpart)

    @property
    def needs(self) -> set[str]:
        return {ATTRIBUTES[self.attribute].needs, ATTRIBUTES[self.counterpart].needs}

    @property
    def is_symmetric(self) -> bool:
        return self.commutes and self.attribute == self.counterpart

    @staticmethod
    @abstractmethod
    def compare(ours: Any, theirs: Any) -> object:
        """Compare two sets of known values; an empty one is unknown."""

    def test(self, state: State) -> Test:
        compare = self.compare
        if self.over_entity:
            of, pool, their_pool = state.entities.of, state.pool(self.attribute), state.pool(self.counterpart)
            return lambda anaphor, antecedent: compare(pool[of[anaphor]], their_pool[of[antecedent]])
        ours, theirs = _as_sets(state, self.attribute), _as_sets(state, self.counterpart)
        return lambda anaphor, antecedent: compare(ours[anaphor], theirs[antecedent])


def _as_sets(state: State, attribute: str) -> Sequence[frozenset[Hashable]]:
    column = state.mentions[attribute]
    if ATTRIBUTES[attribute].kind == "set":
        return column

    def singletons() -> list[frozenset[Hashable]]:
        sets = {value: frozenset(() if value is None else (value,)) for value in set(column)}
        return [sets[value] for value in column]

    return state.once(("sets", attribute), singletons)


class Shares(Comparison):
    selectivity = 3

    @staticmethod
    def compare(ours: Any, theirs: Any) -> object:
        return not ours.isdisjoint(theirs)

    def candidates(self, state: State, anaphors: Rows, antecedents: Rows) -> Candidates:
        return by_any_key(
            anaphors, antecedents, _as_sets(state, self.attribute), _as_sets(state, self.counterpart)
        )


class Same(Shares):
    selectivity = 4

    def keys(self, state: State, attribute: str) -> Sequence[Hashable]:
        column = state.mentions[attribute]
        return [values or None for values in column] if ATTRIBUTES[attribute].kind == "set" else column

    def test(self, state: State) -> Test:
        if self.over_entity:
            return super().test(state)
        ours, theirs = self.keys(state, self.attribute), self.keys(state, self.counterpart)
        return lambda anaphor, antecedent: ours[anaphor] == theirs[antecedent] is not None

    def candidates(self, state: State, anaphors: Rows, antecedents: Rows) -> Candidates:
        return by_key(
            anaphors, antecedents, self.keys(state, self.attribute), self.keys(state, self.counterpart)
        )


class Agree(Comparison):
    @staticmethod
    def compare(ours: Any, theirs: Any) -> object:
        return not ours or not theirs or not ours.isdisjoint(theirs)


class Differ(Comparison):
    @staticmethod
    def compare(ours: Any, theirs: Any) -> object:
        return ours and theirs and ours.isdisjoint(theirs)


class Subset(Comparison):
    commutes = False

    @staticmethod
    def compare(ours: Any, theirs: Any) -> object:
        return ours <= theirs


class Inside(Comparison):
    commutes = False

    @staticmethod
    def compare(ours: Any, theirs: Any) -> object:
        return any(part != "" and str(part) in str(whole) for part in ours for whole in theirs)


class Contains(Inside):
    @staticmethod
    def compare(ours: Any, theirs: Any) -> object:
        return Inside.compare(theirs, ours)


@dataclass(frozen=True)
class Within(PairCondition):
    sentences: int
    selectivity = 1

    def test(self, state: State) -> Test:
        sentence, limit = state.mentions["sentence"], self.sentences
        return lambda anaphor, antecedent: abs(sentence[anaphor] - sentence[antecedent]) <= limit

    def candidates(self, state: State, anaphors: Rows, antecedents: Rows) -> Candidates:
        sentence = state.mentions["sentence"]
        nearby = super().candidates(state, anaphors, antecedents)
        return {
            row: rows[bisect_left(rows, bisect_left(sentence, sentence[row] - self.sentences)) :]
            for row, rows in nearby.items()
        }


@dataclass(frozen=True)
class WithinWords(PairCondition):
    words: int

    @staticmethod
    def gap(mentions: Mentions, one: int, other: int) -> int:
        """How many words lie between the two, whichever comes first."""
        (start, end), (its_start, its_end) = mentions.spans[one], mentions.spans[other]
        return max(start - its_end, its_start - end, 0)

    def test(self, state: State) -> Test:
        return lambda anaphor, antecedent: self.gap(state.mentions, anaphor, antecedent) <= self.words


@dataclass(frozen=True)
class Between(PairCondition):
    holds: Callable[[str], object]
    selectivity = 5
    reach: ClassVar[int] = 60  # characters

    def text(self, mentions: Mentions, anaphor: int, antecedent: int) -> str | None:
        """None unless the anaphor follows within reach."""
        syntax, spans = mentions.syntax, mentions.spans
        start, end = syntax.offsets[spans[antecedent][1]], syntax.offsets[spans[anaphor][0]]
        return syntax.text[start:end] if 0 <= end - start <= self.reach else None

    def test(self, state: State) -> Test:
        return lambda anaphor, antecedent: (
            (text := self.text(state.mentions, anaphor, antecedent)) is not None and self.holds(text)
        )

    def candidates(self, state: State, anaphors: Rows, antecedents: Rows) -> Candidates:
        offsets, spans = state.mentions.syntax.offsets, state.mentions.spans
        starts = [offsets[spans[row][0]] for row in antecedents]
        return {
            row: antecedents[
                bisect_left(starts, offsets[spans[row][0]] - 2 * self.reach) : bisect_left(antecedents, row)
            ]
            for row in anaphors
        }


class Listed(PairCondition):
    """It holds for so few pairs that they are all found ahead."""

    selectivity = 6

    @abstractmethod
    def find(self, state: State) -> Iterable[tuple[int, int]]: ...

    def pairs(self, state: State) -> set[tuple[int, int]]:
        return state.once(self, lambda: set(self.find(state)))

    def test(self, state: State) -> Test:
        pairs = self.pairs(state)
        return lambda anaphor, antecedent: (anaphor, antecedent) in pairs

    def candidates(self, state: State, anaphors: Rows, antecedents: Rows) -> Candidates:
        listed = state.once((self, "grouped"), lambda: grouped(sorted(self.pairs(state))))
        return among(listed, anaphors, antecedents)


@dataclass(frozen=True)
class Related(Listed):
    relation: str

    def find(self, state: State) -> Iterable[tuple[int, int]]:
        return RELATIONS[self.relation](state.mentions)


@dataclass(frozen=True)
class Scored(PairCondition):
    """A pair's score lies strictly between two bounds. An unknown score does not."""

    score: str
    above: float
    below: float

    @property
    def selectivity(self) -> int:  # type: ignore[override]
        """A ranker scores only a few pairs for each anaphor; a table may hold for any pair."""
        return 5 if self.reads is None else 2

    @property
    def over_entity(self) -> bool:  # type: ignore[override]
        return PAIR_SCORES[self.score].over_entity

    @property
    def reads(self) -> Sequence[str] | None:
        return PAIR_SCORES[self.score].reads

    @property
    def needs(self) -> set[str]:
        return {PAIR_SCORES[self.score].needs}

    @property
    def is_symmetric(self) -> bool:
        return self.reads is not None

    @property
    def generates(self) -> bool:
        return self.above >= PAIR_SCORES[self.score].indexed_from

    def test(self, state: State) -> Test:
        score, above, below = pair_scores(state, self.score).score, self.above, self.below
        return lambda anaphor, antecedent: (
            (value := score(anaphor, antecedent)) is not None and above < value < below
        )

    def candidates(self, state: State, anaphors: Rows, antecedents: Rows) -> Candidates:
        return pair_scores(state, self.score).candidates(anaphors, antecedents, self.above)
