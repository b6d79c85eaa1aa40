"""The changes to a config that an ablation tries."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from hansieve.config.compiling import compile_rulebook, named_genres
from hansieve.evaluation.rulebooks import ungated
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
    rulebook: Callable[[str], Rulebook]  # for a genre
    removes: str | None = None  # the sieve or rule, if that is the only change


def _in_use(resolver: Resolver) -> list[Rulebook]:
    return [resolver.rulebook(genre) for genre in ("", *sorted(named_genres(resolver.loaded.config)))]


def without_each_sieve(resolver: Resolver) -> Iterator[Variant]:
    for name in resolver.loaded.config.pipeline:
        yield Variant(WITHOUT_SIEVE, name, partial(_without, resolver, name), name)


def without_each_rule(resolver: Resolver) -> Iterator[Variant]:
    config, on = resolver.loaded.config, {name for each in _in_use(resolver) for name in each.rules}
    for name in (f"{sieve}.{rule}" for sieve in config.pipeline for rule in config.sieves[sieve].rules):
        if name in on:
            yield Variant(WITHOUT_RULE, name, partial(_without, resolver, name), name)


def _without(resolver: Resolver, name: str, genre: str) -> Rulebook:
    rulebook = resolver.rulebook(genre)
    sieves = [
        replace(sieve, rules=tuple(rule for rule in sieve.rules if name not in (rule.name, sieve.name)))
        if sieve.name == sieve_of(name)
        else sieve
        for sieve in rulebook.sieves
    ]
    return replace(rulebook, sieves=tuple(sieves))


def without_each_veto(resolver: Resolver) -> Iterator[Variant]:
    def without(name: str, genre: str) -> Rulebook:
        rulebook = resolver.rulebook(genre)
        return replace(rulebook, vetoes=tuple(veto for veto in rulebook.vetoes if veto.name != name))

    for name in dict.fromkeys(veto.name for each in _in_use(resolver) for veto in each.vetoes):
        yield Variant(WITHOUT_VETO, name, partial(without, name))


def random_orders(resolver: Resolver, count: int, seed: int) -> Iterator[Variant]:
    def ordered(names: Sequence[str], genre: str) -> Rulebook:
        rulebook = resolver.rulebook(genre)
        sieves = sorted(rulebook.sieves, key=lambda sieve: names.index(sieve.name))
        return replace(rulebook, sieves=tuple(sieves))

    chance, pipeline = random.Random(seed), resolver.loaded.config.pipeline
    for _ in range(count):
        names = chance.sample(pipeline, len(pipeline))
        yield Variant(RANDOM_ORDER, " ".join(names), partial(ordered, names))


def without_learning(resolver: Resolver) -> Variant:
    """No filter, veto, rule or order that reads a score. A written rule stays, without its sieve's gate."""

    def written(genre: str) -> Rulebook:
        rulebook = compile_rulebook(ungated(resolver.loaded), genre)
        filters = [each for each in rulebook.filters if not any(any(t.condition.needs) for t in each.terms)]
        sieves = [
            replace(sieve, rules=tuple(rule for rule in sieve.rules if not any(rule.needs)))
            for sieve in rulebook.sieves
            if sieve.order not in PAIR_SCORES
        ]
        vetoes = tuple(veto for veto in rulebook.vetoes if not any(veto.needs))
        return replace(rulebook, filters=tuple(filters), vetoes=vetoes, sieves=tuple(sieves))

    return Variant(NO_LEARNING, "written rules only", written)
