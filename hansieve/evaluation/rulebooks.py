"""A config's rules as they would be without what tuning and gating did to them."""

from dataclasses import replace

from msgspec import structs

from hansieve.config.compiling import compile_rulebook, settings_for
from hansieve.config.loading import LoadedConfig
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


def switched_off(resolver: Resolver, genre: str) -> list[Rule]:
    on = resolver.rulebook(genre).rules
    return [rule for name, rule in with_rules_on(resolver.loaded, genre).rules.items() if name not in on]
