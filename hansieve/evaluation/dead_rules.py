"""Finds the rules that can never fire, from the config alone. It may miss one, but has a reason for each."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, permutations
from math import inf
from typing import Any

from hansieve.mention.table import ATTRIBUTES
from hansieve.sieves.conditions import (
    Agree,
    Comparison,
    Differ,
    MentionCondition,
    PairCondition,
    Same,
    Scored,
    Shares,
    Within,
    WithinWords,
)
from hansieve.sieves.rules import Pattern, Rule, Rulebook, Sieve, Term

MentionTerms = Sequence[Term[MentionCondition]]


def why_dead(rule: Rule, rulebook: Rulebook) -> str | None:
    checks = (
        _contradictions(rule),
        _pruned(rule, rulebook),
        _vetoed(rule, rulebook),
        _shadowed(rule, rulebook),
    )
    return next((reason for reasons in checks for reason in reasons), None)


def _names(terms: Sequence[Term[Any]]) -> set[str]:
    return {term.name for term in terms}


def _listed(terms: Sequence[Term[Any]]) -> str:
    return " and ".join(f"`{term.name}`" for term in terms)


def _sides(rule: Pattern) -> dict[str, MentionTerms]:
    return {"anaphor": rule.anaphor, "antecedent": rule.antecedent}


def _contradictions(rule: Rule) -> Iterator[str]:
    places: dict[str, Sequence[Term[Any]]] = {**_sides(rule), "pair": rule.pair}
    for place, terms in places.items():
        for one, other in combinations(terms, 2):
            if one.condition is other.condition and one.negated != other.negated:
                yield f"no {place} is {_listed([one, other])}"
    for place, terms in _sides(rule).items():
        for attribute in dict.fromkeys(term.condition.attribute for term in terms):
            if _possible(attribute, terms) == set():
                yield f"no {place} is {_listed(_about(attribute, terms))}"
    for term in rule.pair:
        if not term.negated and _is_impossible(term.condition, rule):
            yield f"no pair of such mentions is `{term.name}`"
    for one, other in permutations(rule.pair, 2):
        if not one.negated and _excludes(one.condition, other):
            yield f"no pair is {_listed([one, other])}"


def _about(attribute: str, terms: MentionTerms) -> MentionTerms:
    return [term for term in terms if term.condition.attribute == attribute]


def _possible(attribute: str, terms: MentionTerms) -> set[object] | None:
    """The values, of a sample that stands for all, that meet these conditions; None if no sample does."""
    terms, known = _about(attribute, terms), ATTRIBUTES.get(attribute)
    listed = [term.condition.among for term in terms if term.condition.among is not None and not term.negated]
    if known is None or known.kind == "set":
        return None
    sample: list[object] = [None]
    if known.kind == "flag":
        sample = [True, False]
    elif known.kind == "number":
        bounds = sorted({0.0, *(bound for term in terms for bound in term.condition.bounds)} - {inf, -inf})
        edges = [bounds[0] - 1, *bounds, bounds[-1] + 1]
        sample += [*edges, *((low + high) / 2 for low, high in pairwise(edges))]
    elif known.values or listed:
        sample += known.values or listed[0]
    else:
        return None
    return {
        value for value in sample if all(bool(term.condition.holds(value)) != term.negated for term in terms)
    }


def _is_impossible(condition: PairCondition, rule: Rule) -> bool:
    if isinstance(condition, Scored):
        return max(condition.above, 0) >= min(condition.below, 1)
    if (
        not isinstance(condition, Same)
        or condition.over_entity
        or ATTRIBUTES[condition.attribute].kind != "text"
    ):
        return False
    ours, theirs = (
        _possible(condition.attribute, rule.anaphor),
        _possible(condition.counterpart, rule.antecedent),
    )
    return ours is not None and theirs is not None and not (ours & theirs) - {None}


def _excludes(condition: PairCondition, term: Term[PairCondition]) -> bool:
    """Whether a pair that meets the condition cannot meet the term."""
    match condition, term.condition:
        case (Within(near), Within(far)) | (WithinWords(near), WithinWords(far)):
            return term.negated and near <= far
        case Scored(score, above, below), Scored(other, its_above, its_below) if score == other:
            return its_above <= above and below <= its_below if term.negated else its_below <= above
        case (Shares() | Agree()) as one, Differ() as other if not term.negated:
            return _compared(one) == _compared(other)
    return False


def _compared(comparison: Comparison) -> tuple[str, str, bool]:
    return comparison.attribute, comparison.counterpart, comparison.over_entity


def _pruned(rule: Rule, rulebook: Rulebook) -> Iterator[str]:
    for each in rulebook.filters:
        attributes = [ATTRIBUTES.get(term.condition.attribute) for term in each.terms]
        if not any(attribute and attribute.is_relative for attribute in attributes):
            for place, terms in _sides(rule).items():
                if _names(each.terms) <= _names(terms):
                    yield f"prune.{each.name} removes every such {place}"


def _covers(wider: Pattern, rule: Rule) -> bool:
    return all(
        _names(getattr(wider, place)) <= _names(getattr(rule, place))
        for place in ("anaphor", "antecedent", "pair")
    )


def _vetoed(rule: Rule, rulebook: Rulebook) -> Iterator[str]:
    for veto in rulebook.vetoes:
        if veto.name not in rule.exempt and _covers(veto, rule):
            yield f"the veto {veto.name} forbids every such pair; list it under `exempt`"


def _shadowed(rule: Rule, rulebook: Rulebook) -> Iterator[str]:
    """An earlier rule that asks for less leaves nothing, unless it reads entities, which change."""
    own = next((sieve for sieve in rulebook.sieves if rule in sieve.rules), None)
    if own is None:
        return
    for sieve in rulebook.sieves[: rulebook.sieves.index(own) + 1]:
        for earlier in sieve.rules[: own.rules.index(rule)] if sieve is own else sieve.rules:
            if _covers(earlier, rule) and earlier.exempt >= rule.exempt and _settles(earlier, sieve, own):
                yield f"{earlier.name} comes first and accepts every such pair"


def _settles(earlier: Rule, sieve: Sieve, later: Sieve) -> bool:
    reads_entities = any(term.condition.over_entity for term in earlier.pair)
    return sieve is later or (later.first_mentions_only and not reads_entities)
