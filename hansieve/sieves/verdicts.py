"""Tests a rule's conditions one by one, and notes the values that each of them saw."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, cast

from hansieve.document import Span
from hansieve.mention.relations import RELATIONS
from hansieve.mention.table import ATTRIBUTES, Column, Mentions
from hansieve.sieves.conditions import (
    Between,
    Comparison,
    Listed,
    MentionCondition,
    PairCondition,
    Related,
    Scored,
    Within,
    WithinWords,
)
from hansieve.sieves.rules import Pattern, Term, passing, term_test
from hansieve.sieves.scores import pair_scores
from hansieve.sieves.state import State

GAP = "∅"  # how a dropped subject is shown, and marked in an example
_MOST_SHOWN = 8  # members of a set
_MOST_PARTNERS = 3


@dataclass(frozen=True)
class Phrase:
    text: str
    start: int
    end: int

    @classmethod
    def at(cls, span: Span, mentions: Mentions) -> "Phrase":
        return cls(mentions.document.text[slice(*span)], *span)

    def __str__(self) -> str:
        return f"{''.join(self.text.splitlines()) or GAP} {self.start}-{self.end}"


@dataclass(frozen=True)
class Verdict:
    place: str  # "anaphor", "antecedent", "pair" or, in pruning, "mention"
    condition: str
    holds: bool
    saw: str

    def __str__(self) -> str:
        return f"{self.place}: {self.condition}" + (f" ({self.saw})" if self.saw else "")


def shown(value: object) -> str:
    """An attribute's value, for reading."""
    match value:
        case None:
            return "unknown"
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.3g}"
        case set() | frozenset():
            members = sorted(map(shown, value))
            return "{" + " ".join(members[:_MOST_SHOWN]) + " …" * (len(members) > _MOST_SHOWN) + "}"
    return str(value)


def on_mention(place: str, term: Term[MentionCondition], mentions: Mentions, row: int) -> Verdict:
    attribute = term.condition.attribute
    saw = f"{attribute} is {shown(mentions[attribute][row])}" if attribute else ""
    return Verdict(place, term.name, bool(passing(mentions, [term], [row])), saw)


def verdicts(pattern: Pattern, state: State, anaphor: int, antecedent: int) -> list[Verdict]:
    return [
        *(on_mention("anaphor", term, state.mentions, anaphor) for term in pattern.anaphor),
        *(on_mention("antecedent", term, state.mentions, antecedent) for term in pattern.antecedent),
        *(
            Verdict(
                "pair",
                term.name,
                bool(term_test(term, state)(anaphor, antecedent)),
                _seen_in_pair(term.condition, state, anaphor, antecedent),
            )
            for term in pattern.pair
        ),
    ]


def _seen_in_pair(condition: PairCondition, state: State, anaphor: int, antecedent: int) -> str:
    match condition:
        case Comparison(attribute, counterpart, over_entity):
            ours, theirs = (
                shown(state.pool(name)[state.entities.of[row]] if over_entity else state.mentions[name][row])
                for name, row in ((attribute, anaphor), (counterpart, antecedent))
            )
            return (
                f"{attribute} {ours} against {'' if counterpart == attribute else counterpart + ' '}{theirs}"
            )
        case Scored(score):
            return f"{score} is {shown(pair_scores(state, score).score(anaphor, antecedent))}"
        case Within():
            sentence = state.mentions["sentence"]
            return f"sentences apart: {abs(sentence[anaphor] - sentence[antecedent])}"
        case WithinWords():
            return f"words between: {condition.gap(state.mentions, anaphor, antecedent)}"
        case Between():
            text = condition.text(state.mentions, anaphor, antecedent)
            too_far = f"the anaphor does not follow within {condition.reach} characters"
            return too_far if text is None else f"between them is '{text}'"
        case Listed() if (anaphor, antecedent) not in condition.pairs(state):
            return "; ".join(_instead(condition, state, anaphor, antecedent))
    return ""


def _instead(condition: Listed, state: State, anaphor: int, antecedent: int) -> Iterator[str]:
    """The antecedents that the condition does give this anaphor, and the values that a relation went by."""
    mentions = state.mentions
    rows = sorted(other for one, other in condition.pairs(state) if one == anaphor)[-_MOST_PARTNERS:]
    partners = ", ".join(str(Phrase.at(mentions.text_spans[row], mentions)) for row in rows)
    yield f"for this anaphor it gives {partners or 'no mention'}"
    if isinstance(condition, Related):
        watched = _Watched(mentions)
        list(RELATIONS[condition.relation](cast(Mentions, watched)))
        for name in sorted(watched.read):
            if ATTRIBUTES[name].kind != "number":  # most of those are positions, which tell a reader nothing
                yield f"{name} {shown(mentions[name][anaphor])} against {shown(mentions[name][antecedent])}"


class _Watched:
    """Stands in for a table, and notes which of its columns are read."""

    def __init__(self, mentions: Mentions) -> None:
        self._mentions, self.read = mentions, set[str]()

    def __getitem__(self, name: str) -> Column:
        self.read.add(name)
        return self._mentions[name]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._mentions, name)

    def __len__(self) -> int:
        return len(self._mentions)
