"""A config's rules as they would be without what tuning and gating did to them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from msgspec import structs

from hansieve.analysis import Analysis
from hansieve.config.compiler import compile_rulebook, settings_for
from hansieve.config.loader import LoadedConfig
from hansieve.document import Document
from hansieve.resolver import Resolver
from hansieve.sieves.rules import Rule, Rulebook


def ungated(loaded: LoadedConfig) -> LoadedConfig:
    """Without any sieve's `require`."""
    sieves = {name: structs.replace(sieve, require=[]) for name, sieve in loaded.config.sieves.items()}
    return replace(loaded, config=structs.replace(loaded.config, sieves=sieves))


def with_every_sieve(loaded: LoadedConfig) -> LoadedConfig:
    """Those that the pipeline leaves out come last."""
    pipeline = list(dict.fromkeys([*loaded.config.pipeline, *loaded.config.sieves]))
    return replace(loaded, config=structs.replace(loaded.config, pipeline=pipeline))


def with_rules_on(loaded: LoadedConfig, genre: str) -> Rulebook:
    """Filters and vetoes keep their switches."""
    settings = settings_for(loaded.config, genre)
    kept = {name: on for name, on in settings.switches.items() if name.startswith(("prune.", "vetoes."))}
    return compile_rulebook(loaded, genre, structs.replace(settings, switches=kept))


def switched_off(resolver: Resolver, analysis: Analysis) -> list[Rule]:
    every = with_rules_on(resolver.config_for(analysis.document), analysis.document.genre).rules
    return [rule for name, rule in every.items() if name not in analysis.rulebook.rules]


def in_use(resolver: Resolver, documents: Iterable[Document]) -> list[Rulebook]:
    """The rulebooks that these documents get. The first has every sieve, if only without rules."""
    rulebooks = {id(each): each for each in (resolver.begin(document).rulebook for document in documents)}
    return sorted(rulebooks.values(), key=lambda rulebook: -len(rulebook.sieves))


def sieves_with_rules(rulebooks: Sequence[Rulebook]) -> list[str]:
    used = {sieve.name for each in rulebooks for sieve in each.sieves if sieve.rules}
    return [sieve.name for sieve in rulebooks[0].sieves if sieve.name in used]
