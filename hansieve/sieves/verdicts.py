"""Tests a rule's conditions one by one, and notes the values that each of them saw."""

from dataclasses import dataclass

from hansieve.mention.table import Mentions
from hansieve.sieves.conditions import Comparison, MentionCondition, PairCondition, Scored, Within
from hansieve.sieves.rules import Pattern, Term, passing, term_test
from hansieve.sieves.scores import pair_scores
from hansieve.sieves.state import State

_MOST_SHOWN = 8  # members of a set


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
    return ""
