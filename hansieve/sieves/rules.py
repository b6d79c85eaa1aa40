"""Compiled rules: what a config means for one genre, with thresholds and switches applied."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import Generic, NamedTuple, TypeVar

from hansieve.mention.table import Mentions
from hansieve.sieves.conditions import MentionCondition, PairCondition, Scored
from hansieve.sieves.indexes import Candidates, Rows, nearest
from hansieve.sieves.scores import PAIR_SCORES
from hansieve.sieves.state import State, Test

C = TypeVar("C", MentionCondition, PairCondition)


class Term(NamedTuple, Generic[C]):
    """A named condition in a rule, perhaps negated."""

    name: str  # as written, such as `not pronoun`
    condition: C
    negated: bool


def passing(mentions: Mentions, terms: Sequence[Term[MentionCondition]], rows: Rows) -> Rows:
    for term in terms:
        if rows:
            rows = term.condition.filter(mentions, rows, term.negated)
    return rows


def term_test(term: Term[PairCondition], state: State) -> Test:
    if term.name not in state.tests:
        test = term.condition.test(state)
        state.tests[term.name] = (lambda one, other: not test(one, other)) if term.negated else test
    return state.tests[term.name]


def all_of(tests: Sequence[Test]) -> Test:
    if len(tests) == 1:
        return tests[0]

    def passes(anaphor: int, antecedent: int) -> bool:
        for test in tests:  # noqa: SIM110  (a generator would double the cost of the hottest loop)
            if not test(anaphor, antecedent):
                return False
        return True

    return passes


@dataclass(frozen=True)
class Filter:
    name: str
    terms: tuple[Term[MentionCondition], ...]

    @property
    def uses_pruner(self) -> bool:
        return any("pruner" in term.condition.needs for term in self.terms)


@dataclass(frozen=True)
class Pattern:
    """A conjunction of conditions on two mentions: a veto, or the body of a rule."""

    name: str
    anaphor: tuple[Term[MentionCondition], ...]
    antecedent: tuple[Term[MentionCondition], ...]
    pair: tuple[Term[PairCondition], ...]
    sees_all: bool = field(default=False, kw_only=True)  # dropped subjects and quotations too

    @cached_property
    def generator(self) -> PairCondition | None:
        able = [term.condition for term in self.pair if term.condition.generates and not term.negated]
        return max(able, key=lambda condition: condition.selectivity, default=None)

    @cached_property
    def _tested(self) -> list[Term[PairCondition]]:
        """Conditions on entities cost most, so they run last."""
        return sorted(self.pair, key=lambda term: term.condition.over_entity)

    @cached_property
    def is_possible(self) -> bool:
        """Tuning turns a pattern off by moving a threshold to where no probability can pass it."""
        scored = [
            term.condition for term in self.pair if not term.negated and isinstance(term.condition, Scored)
        ]
        return all(each.above < 1 and each.below > 0 for each in scored)

    @property
    def needs(self) -> set[str]:
        terms = [term.condition.needs for term in (*self.anaphor, *self.antecedent)]
        return set().union(*terms, *(term.condition.needs for term in self.pair))

    def rows(self, state: State, terms: tuple[Term[MentionCondition], ...]) -> Rows:
        """The rows that meet these conditions. Rules that start alike share the work."""
        rows: Rows = state.rows
        known = state.filtered
        if self.sees_all and len(rows) < len(state.mentions):
            rows, known = known.setdefault("", (state.all_rows, {}))
        for term in terms:
            if term.name not in known:
                known[term.name] = passing(state.mentions, [term], rows), {}
            rows, known = known[term.name]
        return rows

    def candidates(self, state: State, eligible: Sequence[bool] | None = None) -> Candidates:
        """Pairs that meet the conditions on each mention, and that may meet those on the pair."""
        anaphors = self.rows(state, self.anaphor) if self.is_possible else []
        if eligible is not None:
            anaphors = [row for row in anaphors if eligible[row]]
        antecedents = anaphors and self.rows(state, self.antecedent)
        if not antecedents:
            return {}
        if self.generator is None:
            return {anaphor: nearest(antecedents, anaphor) for anaphor in anaphors}
        return self.generator.candidates(state, anaphors, antecedents)

    def test(self, state: State) -> Test:
        return all_of([term_test(term, state) for term in self._tested])


@dataclass(frozen=True)
class Rule(Pattern):
    """Its name is `sieve.rule`."""

    exempt: frozenset[str] = frozenset()
    written: bool = True
    confidence: float | None = None


@dataclass(frozen=True)
class Sieve:
    name: str
    rules: tuple[Rule, ...]
    first_mentions_only: bool
    order: str  # a way of walking the text, or the name of the score to rank by

    @property
    def scores(self) -> set[str]:
        conditions = [term.condition for rule in self.rules for term in rule.pair]
        return {each.score for each in conditions if isinstance(each, Scored)} | (
            {self.order} & PAIR_SCORES.keys() if self.rules else set()
        )


@dataclass(frozen=True)
class Rulebook:
    extract: tuple[str, ...]
    filters: tuple[Filter, ...]
    vetoes: tuple[Pattern, ...]
    sieves: tuple[Sieve, ...]
    evidence: dict[str, Rule]  # the rules whose firing the rankers see, without their sieves' `require`

    @cached_property
    def rules(self) -> dict[str, Rule]:
        return {rule.name: rule for sieve in self.sieves for rule in sieve.rules}

    @cached_property
    def early_filters(self) -> tuple[Filter, ...]:
        """Those before the first that reads the pruner, which then has fewer candidates to judge."""
        return tuple(takewhile(lambda each: not each.uses_pruner, self.filters))

    @property
    def late_filters(self) -> tuple[Filter, ...]:
        return self.filters[len(self.early_filters) :]

    @cached_property
    def needs_network(self) -> bool:
        needs = [term.condition.needs for each in self.filters for term in each.terms]
        needs += [pattern.needs for pattern in (*self.vetoes, *self.rules.values())]
        needs += [{PAIR_SCORES[score].needs} for sieve in self.sieves for score in sieve.scores]
        return "network" in self.extract or any(each & {"network", "pruner"} for each in needs)


PHRASES_ONLY = Rulebook(("phrases",), (), (), (), {})  # for describing a document without linking it
