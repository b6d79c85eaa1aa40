"""The changes to a config that an ablation tries."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from hansieve.analysis import Analysis
from hansieve.config.compiler import compile_rulebook
from hansieve.evaluation.rulebooks import sieves_with_rules, ungated
from hansieve.resolver import Resolver
from hansieve.sieves.rules import Rulebook
from hansieve.sieves.scores import PAIR_SCORES
from hansieve.sieves.trace import sieve_of

WITHOUT_SIEVE, WITHOUT_RULE, WITHOUT_VETO = "without sieve", "without rule", "without veto"
RANDOM_ORDER, NO_LEARNING = "random order", "without learning"


@dataclass(frozen=True)
class Variant:
    experiment: str
    name: str
    rulebook: Callable[[Analysis], Rulebook]  # in place of the document's own
    removes: str | None = None  # the sieve or rule, if that is the only change


def without_each_sieve(rulebooks: Sequence[Rulebook]) -> Iterator[Variant]:
    for name in sieves_with_rules(rulebooks):
        yield Variant(WITHOUT_SIEVE, name, partial(_without, name), name)


def without_each_rule(rulebooks: Sequence[Rulebook]) -> Iterator[Variant]:
    names = dict.fromkeys(name for each in rulebooks for name in each.rules)
    order = sieves_with_rules(rulebooks)
    for name in sorted(names, key=lambda name: order.index(sieve_of(name))):
        yield Variant(WITHOUT_RULE, name, partial(_without, name), name)


def _without(name: str, analysis: Analysis) -> Rulebook:
    sieves = [
        replace(sieve, rules=tuple(rule for rule in sieve.rules if name not in (rule.name, sieve.name)))
        if sieve.name == sieve_of(name)
        else sieve
        for sieve in analysis.rulebook.sieves
    ]
    return replace(analysis.rulebook, sieves=tuple(sieves))


def without_each_veto(rulebooks: Sequence[Rulebook]) -> Iterator[Variant]:
    def without(name: str, analysis: Analysis) -> Rulebook:
        rulebook = analysis.rulebook
        return replace(rulebook, vetoes=tuple(veto for veto in rulebook.vetoes if veto.name != name))

    for name in dict.fromkeys(veto.name for each in rulebooks for veto in each.vetoes):
        yield Variant(WITHOUT_VETO, name, partial(without, name))


def random_orders(sieves: Sequence[str], count: int, seed: int) -> Iterator[Variant]:
    def ordered(names: Sequence[str], analysis: Analysis) -> Rulebook:
        own = {sieve.name: sieve for sieve in analysis.rulebook.sieves}
        return replace(analysis.rulebook, sieves=tuple(own[name] for name in names if name in own))

    chance = random.Random(seed)
    for _ in range(count):
        names = chance.sample(sieves, len(sieves))
        yield Variant(RANDOM_ORDER, " ".join(names), partial(ordered, names))


def without_learning(resolver: Resolver) -> Variant:
    """No filter, veto, rule or order that reads a score. A written rule stays, without its sieve's gate."""

    def written(analysis: Analysis) -> Rulebook:
        rulebook = compile_rulebook(ungated(resolver.config_for(analysis.document)), analysis.document.genre)
        filters = [each for each in rulebook.filters if not any(any(t.condition.needs) for t in each.terms)]
        sieves = [
            replace(sieve, rules=tuple(rule for rule in sieve.rules if not any(rule.needs)))
            for sieve in rulebook.sieves
            if sieve.order not in PAIR_SCORES
        ]
        vetoes = tuple(veto for veto in rulebook.vetoes if not any(veto.needs))
        return replace(rulebook, filters=tuple(filters), vetoes=vetoes, sieves=tuple(sieves))

    return Variant(NO_LEARNING, "written rules only", written)
