"""Turns a loaded config into rulebooks, checking every name that it uses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from hansieve.config import schema
from hansieve.config.conditions import ConditionCompiler
from hansieve.config.knowledge import is_knowledge_filter
from hansieve.config.loader import LoadedConfig
from hansieve.config.parser import KeyPath
from hansieve.mention.extraction import SOURCES
from hansieve.sieves import rules
from hansieve.sieves.conditions import MentionCondition, PairCondition
from hansieve.sieves.recency import NthLast
from hansieve.sieves.scores import PAIR_SCORES


def switch_names(config: schema.Config) -> Iterator[str]:
    yield from (f"prune.{name}" for name in config.prune)
    yield from (f"vetoes.{name}" for name in config.vetoes)
    yield from (f"{name}.{rule}" for name, sieve in config.sieves.items() for rule in sieve.rules)


def named_genres(config: schema.Config) -> set[str]:
    rules = [rule for sieve in config.sieves.values() for rule in sieve.rules.values()]
    lists = [
        *(each.genres for each in config.prune.values()),
        *(each.genres for each in config.sieves.values()),
        *(each.genres for each in (*config.vetoes.values(), *rules)),
    ]
    return {genre.lower() for genres in (config.genres, *lists) for genre in genres or ()}


def settings_for(config: schema.Config, genre: str) -> schema.Settings:
    """A genre's own settings over the general ones."""
    own = config.genres.get(genre, schema.Settings())
    return schema.Settings(
        thresholds=config.thresholds | own.thresholds, switches=config.switches | own.switches
    )


def check_evidence(loaded: LoadedConfig, wanted: Sequence[str]) -> None:
    """The rules that a ranker was trained to read must all be there."""
    config = loaded.config
    for sieve, _, rule in (name.partition(".") for name in wanted):
        if sieve not in config.sieves or rule not in config.sieves[sieve].rules:
            where: KeyPath = ("sieves", sieve, "rules", rule) if sieve in config.sieves else ("sieves", sieve)
            advice = f"keep it, with `switches: {{{sieve}.{rule}: off}}` if it should make no links"
        elif sieve not in config.evidence:
            where, advice = ("evidence",), f"keep {sieve} under `evidence`"
        else:
            continue
        problem = f"the model's rankers read the rule {sieve}.{rule}; {advice}, or train them again"
        raise loaded.origins.error(where, problem)


def compile_rulebook(
    loaded: LoadedConfig, genre: str, settings: schema.Settings | None = None
) -> rules.Rulebook:
    return _RulebookCompiler(loaded, genre, settings or settings_for(loaded.config, genre)).compile()


def _opposite(term: rules.Term[Any]) -> rules.Term[Any]:
    name = term.name.removeprefix("not ") if term.negated else f"not {term.name}"
    return rules.Term(name, term.condition, not term.negated)


class _RulebookCompiler:
    def __init__(self, loaded: LoadedConfig, genre: str, settings: schema.Settings) -> None:
        self._config, self._origins = loaded.config, loaded.origins
        self._genre, self._switches = genre, settings.switches
        compiler = ConditionCompiler(loaded, settings.thresholds)
        self._conditions: dict[str, MentionCondition | PairCondition] = loaded.python_conditions | {
            name: compiler.compile(name, spec) for name, spec in self._config.conditions.items()
        }
        for name, spec in self._config.conditions.items():
            if spec.of and isinstance(condition := self._conditions[name], NthLast):
                counted = self._terms(spec.of, ("conditions", name, "of"), MentionCondition)
                self._conditions[name] = replace(condition, counted=counted)

    def compile(self) -> rules.Rulebook:
        config = self._config
        self._check_names()
        kept = self._terms(config.keep, ("keep",), MentionCondition)
        filters = [(self._filter(name, spec, kept), spec) for name, spec in config.prune.items()]
        vetoes = [
            (rules.Pattern(name, *self._body(spec, ("vetoes", name)), sees_all=spec.sees == "all"), spec)
            for name, spec in config.vetoes.items()
        ]
        sieves = {name: self._sieve(name, spec) for name, spec in config.sieves.items()}
        return rules.Rulebook(
            tuple(config.extract),
            tuple(each for each, spec in filters if self._is_on(f"prune.{each.name}", spec.genres)),
            tuple(veto for veto, spec in vetoes if self._is_on(f"vetoes.{veto.name}", spec.genres)),
            tuple(sieves[name] for name in config.pipeline),
            {
                f"{name}.{rule}": self._rule(name, rule, body, ())
                for name, spec in config.sieves.items()
                if name in config.evidence
                for rule, body in spec.rules.items()
            },
        )

    def _check_names(self) -> None:
        config, origins = self._config, self._origins
        if not config.extract:
            raise origins.error(
                ("extract",), "this config extracts no mentions; add `extends: fast`, or `extract`"
            )
        for number, source in enumerate(config.extract):
            origins.check_name(("extract", number), "source of mentions", source, SOURCES)
        for number, name in enumerate(config.pipeline):
            origins.check_name(("pipeline", number), "sieve", name, config.sieves)
        for number, name in enumerate(config.evidence):
            origins.check_name(
                ("evidence", number), "sieve", name, {*config.sieves, *origins.inherited("sieves")}
            )
        for name, spec in config.prune.items():
            if not spec.mention:
                raise origins.error(
                    ("prune", name), f"'{name}' would prune everything; list its `mention` conditions"
                )
        switches = {*switch_names(config), *config.sieves}
        used = {bound for spec in config.conditions.values() for bound in (spec.above, spec.below) if bound}
        scopes: dict[KeyPath, schema.Settings] = {
            ("genres", name): each for name, each in config.genres.items()
        }
        for where, settings in (scopes | {(): config}).items():
            for name in settings.switches:
                origins.check_name((*where, "switches", name), "switch", name, switches)
            for name in settings.thresholds:
                origins.check_name(
                    (*where, "thresholds", name), "threshold", name, used | origins.inherited("thresholds")
                )

    def _is_on(self, switch: str, genres: Sequence[str] | None) -> bool:
        return self._switches.get(switch) != "off" and (
            genres is None or self._genre in map(str.lower, genres)
        )

    def _filter(self, name: str, spec: schema.Filter, kept: Sequence[rules.Term[Any]]) -> rules.Filter:
        """It spares what the config keeps, unless the user's own list of mentions rules that out."""
        terms = self._terms(spec.mention, ("prune", name, "mention"), MentionCondition)
        if kept and not is_knowledge_filter(name):
            terms += tuple(map(_opposite, kept))
        return rules.Filter(name, terms)

    def _sieve(self, name: str, spec: schema.Sieve) -> rules.Sieve:
        where = ("sieves", name)
        if "." in name or name in ("prune", "vetoes"):
            raise self._origins.error(where, "a sieve's name has no dot, and is not `prune` or `vetoes`")
        order = spec.order
        if isinstance(order, schema.Best):
            self._origins.check_name((*where, "order"), "score of a pair", order.best, PAIR_SCORES)
        is_on = self._is_on(name, spec.genres)
        required = self._terms(spec.require, (*where, "require"), PairCondition)
        compiled = [(self._rule(name, rule, body, required), body) for rule, body in spec.rules.items()]
        return rules.Sieve(
            name,
            tuple(rule for rule, body in compiled if is_on and self._is_on(rule.name, body.genres)),
            spec.mentions == "first_in_entity",
            order.best if isinstance(order, schema.Best) else order,
        )

    def _rule(self, sieve: str, name: str, spec: schema.Rule, required: tuple[Any, ...]) -> rules.Rule:
        where = ("sieves", sieve, "rules", name)
        for number, veto in enumerate(spec.exempt):
            self._origins.check_name(
                (*where, "exempt", number),
                "veto",
                veto,
                {*self._config.vetoes, *self._origins.inherited("vetoes")},
            )
        anaphor, antecedent, pair = self._body(spec, where)
        return rules.Rule(
            f"{sieve}.{name}",
            anaphor,
            antecedent,
            pair + required,
            frozenset(spec.exempt),
            spec.written,
            spec.confidence,
            sees_all=spec.sees == "all",
        )

    def _body(
        self, spec: schema.Veto, where: KeyPath
    ) -> tuple[tuple[Any, ...], tuple[Any, ...], tuple[Any, ...]]:
        if not (spec.anaphor or spec.antecedent or spec.pair):
            raise self._origins.error(
                where, f"'{where[-1]}' has no conditions; list its `anaphor`, `antecedent` or `pair`"
            )
        return (
            self._terms(spec.anaphor, (*where, "anaphor"), MentionCondition),
            self._terms(spec.antecedent, (*where, "antecedent"), MentionCondition),
            self._terms(spec.pair, (*where, "pair"), PairCondition),
        )

    def _terms(self, written: Sequence[str], where: KeyPath, kind: type) -> tuple[rules.Term[Any], ...]:
        terms: list[rules.Term[Any]] = []
        for number, text in enumerate(written):
            negated = text.startswith("not ")
            name = text.removeprefix("not ").strip()
            self._origins.check_name((*where, number), "condition", name, self._conditions)
            condition: Any = self._conditions[name]
            if not issubclass(type(condition), kind):
                places = "`anaphor` or `antecedent`" if kind is PairCondition else "`pair`"
                subject = "one mention" if kind is PairCondition else "a pair"
                raise self._origins.error(
                    (*where, number), f"'{name}' tests {subject}; it belongs under {places}"
                )
            terms.append(rules.Term(f"not {name}" if negated else name, condition, negated))
        return tuple(terms)
