"""Why two mentions are together, or why they are not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hansieve.document import Span
from hansieve.sieves.conditions import Related
from hansieve.sieves.indexes import LOOKBACK
from hansieve.sieves.linkage import Linkage
from hansieve.sieves.rules import Rule, Sieve
from hansieve.sieves.state import Edge
from hansieve.sieves.trace import Trace, objecting, sieve_of
from hansieve.sieves.verdicts import Phrase, Verdict, on_mention, verdicts

_MOST_OVERLAPPING = 5


@dataclass(frozen=True)
class Link:
    anaphor: Phrase
    antecedent: Phrase
    rule: str
    written: bool
    conditions: list[Verdict]


@dataclass(frozen=True)
class Absence:
    """A phrase that no sieve saw: it was pruned by a filter, or else never extracted."""

    phrase: Phrase
    pruned_by: str | None
    conditions: list[Verdict]
    overlapping: list[Phrase]  # the candidates that were extracted there instead

    def __str__(self) -> str:
        if self.pruned_by:
            return f"{self.phrase} was pruned by {self.pruned_by}: {'; '.join(map(str, self.conditions))}"
        instead = f"; the candidates there are {', '.join(map(str, self.overlapping))}"
        return f"{self.phrase} was never extracted{instead if self.overlapping else ''}"


@dataclass(frozen=True)
class Attempt:
    """What a rule made of a pair. An `obstacle` would have stopped it even if every condition held."""

    rule: str
    conditions: list[Verdict]
    obstacle: str | None

    @property
    def failed(self) -> list[Verdict]:
        return [verdict for verdict in self.conditions if not verdict.holds]

    @property
    def reasons(self) -> list[str]:
        return [*(f"fails {verdict}" for verdict in self.failed), *filter(None, [self.obstacle])]


@dataclass(frozen=True)
class Explanation:
    """A `path` if the two are together; if not, any that are `absent`, or else `attempts`, nearest first."""

    one: Phrase
    other: Phrase
    together: bool = False
    path: list[Link] = field(default_factory=list)
    absent: list[Absence] = field(default_factory=list)
    vetoes: list[str] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)


class Explainer:
    def __init__(self, trace: Trace, switched_off: Sequence[Rule] = ()) -> None:
        self._trace, self._switched_off = trace, switched_off
        self._state = trace.state

    def phrase(self, span: Span) -> Phrase:
        return Phrase.at(span, self._state.mentions)

    def explain(self, one: Span, other: Span) -> Explanation:
        phrases = self.phrase(one), self.phrase(other)
        if absent := list(filter(None, map(self.absence, (one, other)))):
            return Explanation(*phrases, absent=absent)
        rows = self._trace.row_at[one], self._trace.row_at[other]
        if self._state.entities.of[rows[0]] == self._state.entities.of[rows[1]]:
            return Explanation(*phrases, together=True, path=list(map(self._link, self._trace.path(*rows))))
        earlier, later = sorted(rows, key=self._state.mentions["turn"].__getitem__)
        attempts = sorted(self._attempts(later, earlier), key=_distance)
        return Explanation(*phrases, vetoes=objecting(self._state, *rows), attempts=attempts)

    def links_of(self, span: Span) -> list[Link]:
        row, edges = self._trace.row_at.get(span), enumerate(self._state.edges)
        return [self._link(number) for number, edge in edges if row in (edge.anaphor, edge.antecedent)]

    def absence(self, span: Span) -> Absence | None:
        if span in self._trace.row_at:
            return None
        candidates = self._trace.candidates
        if pruner := self._trace.pruned_by.get(span):
            judged = self._trace.seen_by(pruner)
            seen = [
                on_mention("mention", term, judged, judged.text_spans.index(span)) for term in pruner.terms
            ]
            return Absence(self.phrase(span), pruner.name, seen, [])
        near = [(start, end) for start, end in candidates.text_spans if start < span[1] and span[0] < end]
        near.sort(key=lambda each: abs(each[0] - span[0]) + abs(each[1] - span[1]))
        return Absence(self.phrase(span), None, [], list(map(self.phrase, near[:_MOST_OVERLAPPING])))

    def _at(self, row: int) -> Phrase:
        return self.phrase(self._state.mentions.text_spans[row])

    def _link(self, number: int) -> Link:
        anaphor, antecedent, name, _ = self._state.edges[number]
        rule = self._state.rulebook.rules[name]
        seen = verdicts(rule, self._trace.after(number), anaphor, antecedent)
        return Link(self._at(anaphor), self._at(antecedent), name, rule.written, seen)

    def _attempts(self, later: int, earlier: int) -> Iterator[Attempt]:
        for sieve in self._state.rulebook.sieves:
            turn = self._trace.turn(sieve, later)
            state = self._trace.after(turn)
            for rule in sieve.rules:
                if _looks_forward(rule, state, earlier, later):
                    its_state = self._trace.after(self._trace.turn(sieve, earlier))
                    yield self._attempt(sieve, rule, its_state, earlier, later)
                else:
                    yield self._attempt(sieve, rule, state, later, earlier)
            for rule in self._switched_off:
                if sieve_of(rule.name) == sieve.name:
                    yield Attempt(rule.name, verdicts(rule, state, later, earlier), "is switched off")

    def _attempt(self, sieve: Sieve, rule: Rule, state: Linkage, anaphor: int, antecedent: int) -> Attempt:
        seen = verdicts(rule, state, anaphor, antecedent)
        obstacle = None
        if not rule.sees_all and not {anaphor, antecedent}.issubset(state.rows):
            obstacle = "sees no dropped subject or quotation"
        elif vetoes := objecting(state, anaphor, antecedent, rule.exempt):
            obstacle = f"is vetoed by {', '.join(vetoes)}"
        elif sieve.first_mentions_only and not state.entities.is_first[anaphor]:
            members = state.entities.members(state.entities.of[anaphor])
            first = self._at(next(row for row in members if state.entities.is_first[row]))
            obstacle = (
                f"tries only an entity's first mention, and {self._at(anaphor)} already follows {first}"
            )
        elif all(verdict.holds for verdict in seen):
            obstacle = f"tries only the nearest {LOOKBACK} antecedents"
            if rival := self._choice(sieve, anaphor):
                obstacle = f"comes too late: {rival.rule} chose {self._at(rival.antecedent)} first"
        return Attempt(rule.name, seen, obstacle)

    def _choice(self, sieve: Sieve, anaphor: int) -> Edge | None:
        edges = (edge for edge in self._state.edges if edge.anaphor == anaphor)
        return next((edge for edge in edges if sieve_of(edge.rule) == sieve.name), None)


def _looks_forward(rule: Rule, state: Linkage, earlier: int, later: int) -> bool:
    """A relation may put the antecedent last, as when the speaker is named after the quotation."""
    return isinstance(rule.generator, Related) and (earlier, later) in rule.generator.pairs(state)


def _distance(attempt: Attempt) -> tuple[int, int, int]:
    """A rule for another kind of anaphor is further off than one that only wants another antecedent."""
    failed = attempt.failed
    misses = sum(2 if verdict.place == "anaphor" else 1 for verdict in failed)
    return misses, len(failed) - len(attempt.conditions), bool(attempt.obstacle)
