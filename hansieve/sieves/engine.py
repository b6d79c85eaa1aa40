"""The one place where links are made: each sieve in turn, each link by a named rule, past every veto."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import filterfalse, repeat

from hansieve.mention.table import Mentions
from hansieve.sieves.indexes import Rows
from hansieve.sieves.linkage import Linkage
from hansieve.sieves.rules import Filter, Rule, Rulebook, Sieve, passing
from hansieve.sieves.scores import PAIR_SCORES, pair_scores
from hansieve.sieves.state import Edge, Rankers, Test
from hansieve.sieves.vetoes import Vetoes

Offer = tuple[Rule, Test, Rows]  # a rule's candidate antecedents for one anaphor
Attempt = tuple[int, Rule, Test]


def prune(mentions: Mentions, filters: Iterable[Filter]) -> Mentions:
    """Drop the phrases that any filter matches."""
    rows = range(len(mentions))
    dropped = set().union(*(passing(mentions, each.terms, rows) for each in filters))
    if dropped and (dropped := dropped.intersection(mentions.phrase_rows)):
        return mentions.select(list(filterfalse(dropped.__contains__, rows)))
    return mentions


def link(mentions: Mentions, rulebook: Rulebook, rankers: Rankers) -> Linkage:
    state = Linkage(mentions, rulebook, rankers)
    for sieve in rulebook.sieves if len(mentions) > 1 else ():
        apply(sieve, state)
    return state


def apply(sieve: Sieve, state: Linkage) -> None:
    """Give each anaphor its first acceptable antecedent."""
    offers = _offers(sieve, state)
    if not offers:
        return
    of, is_first = state.entities.of, state.entities.is_first
    vetoes = state.once("vetoes", lambda: Vetoes(state))
    score = pair_scores(state, sieve.order).score if sieve.order in PAIR_SCORES else None
    for anaphor, attempts in _by_score(offers, score) if score else _by_position(offers, sieve.order, state):
        if sieve.first_mentions_only and not is_first[anaphor]:
            continue
        for antecedent, rule, test in attempts:
            if of[antecedent] == of[anaphor] or not test(anaphor, antecedent):
                continue
            if vetoes.objecting(anaphor, antecedent, rule.exempt) is None:
                state.link(Edge(anaphor, antecedent, rule.name, score and score(anaphor, antecedent)))
                break


def _offers(sieve: Sieve, state: Linkage) -> dict[int, list[Offer]]:
    offers: dict[int, list[Offer]] = {}
    eligible = state.entities.is_first if sieve.first_mentions_only else None
    for rule in sieve.rules:
        if candidates := rule.candidates(state, eligible):
            test = rule.test(state)
            for anaphor, antecedents in candidates.items():
                offers.setdefault(anaphor, []).append((rule, test, antecedents))
    return offers


def _attempts(offers: Sequence[Offer]) -> list[Attempt]:
    return [(antecedent, rule, test) for rule, test, antecedents in offers for antecedent in antecedents]


def _by_position(
    offers: dict[int, list[Offer]], order: str, state: Linkage
) -> Iterator[tuple[int, Iterable[Attempt]]]:
    """Anaphors in text order; antecedents from the nearest sentence or clause back, left to right in each."""
    rank = state.once(("order", order), lambda: _ranks(state.mentions, order))
    for anaphor in sorted(offers):
        if len(offers[anaphor]) == 1:  # the usual case, in which the first attempt is mostly the last
            rule, test, antecedents = offers[anaphor][0]
            yield anaphor, zip(sorted(antecedents, key=rank.__getitem__), repeat(rule), repeat(test))
        else:
            yield anaphor, sorted(_attempts(offers[anaphor]), key=lambda attempt: rank[attempt[0]])


def _ranks(mentions: Mentions, order: str) -> Sequence[int]:
    if order == "nearest":
        return range(len(mentions), 0, -1)
    units = mentions["clause" if order == "clause_by_clause" else "sentence"]
    return [row - unit * len(units) for row, unit in enumerate(units)]


def _by_score(
    offers: dict[int, list[Offer]], score: Callable[[int, int], float | None]
) -> Iterator[tuple[int, list[Attempt]]]:
    """Easy first: the anaphor with the best link chooses first, and tries its antecedents from the best."""
    ranked = []
    for anaphor, its_offers in offers.items():
        attempts = sorted(_attempts(its_offers), key=lambda attempt: -(score(anaphor, attempt[0]) or 0))
        if attempts:
            ranked.append((-(score(anaphor, attempts[0][0]) or 0), anaphor, attempts))
    for _, anaphor, attempts in sorted(ranked):
        yield anaphor, attempts
