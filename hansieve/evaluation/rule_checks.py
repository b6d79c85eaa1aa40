"""Checks that a config compiles for every genre, and that its rules can fire and do as their examples say."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import get_args

from hansieve.annotate import Given
from hansieve.config import schema
from hansieve.config.compiler import named_genres
from hansieve.config.loader import PRESETS
from hansieve.config.parser import KeyPath
from hansieve.document import EVERYDAY, Document, Span
from hansieve.evaluation import examples
from hansieve.evaluation.dead_rules import why_dead
from hansieve.evaluation.rulebooks import ungated, with_every_sieve, with_rules_on
from hansieve.evaluation.traces import traced
from hansieve.resolver import Resolver
from hansieve.sieves.explanations import Explainer
from hansieve.sieves.rules import Rule, Rulebook
from hansieve.sieves.trace import Trace, sieve_of


@dataclass(frozen=True)
class RuleReport:
    """`state` is "on", "off" (in every genre), "evidence" (only rankers read it) or "unused"."""

    rule: str
    state: str
    examples: int
    failures: list[str]  # each begins with its file and line, as does each warning
    warnings: list[str]


def check(resolver: Resolver) -> list[RuleReport]:
    resolver.check_rankers()
    checker = _Checker(resolver)
    sieves = with_every_sieve(resolver.loaded).config
    return [
        checker.report(f"{sieve}.{name}", spec)
        for sieve in sieves.pipeline
        for name, spec in sieves.sieves[sieve].rules.items()
    ]


class _Checker:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver, self._loaded = resolver, resolver.loaded
        genres = ["", *sorted(named_genres(self._loaded.config))]
        # Without the everyday network, no document is of that genre.
        self._unlearned = set() if resolver.models.knows_everyday else {EVERYDAY}
        self._in_use = [resolver.rulebook(genre) for genre in genres if genre not in self._unlearned]
        bare = ungated(with_every_sieve(self._loaded))
        self._bare = {genre: with_rules_on(bare, genre) for genre in genres}

    def report(self, name: str, spec: schema.Rule) -> RuleReport:
        where = "sieves", sieve_of(name), "rules", name.partition(".")[2]
        report = RuleReport(name, self._state(name), 0, [], [])
        genre = self._genre_for(name)
        if reason := self._why_dead(report, where, genre):
            report.warnings.append(self._located(where, f"{name} can never fire: {reason}"))
        rule = None if genre in self._unlearned else self._bare[genre].rules.get(name)
        # A threshold of 0 or 1 is how tuning turns a scored rule off, and then it has nothing to show.
        written = list(_written(spec, where)) if rule and rule.is_possible else []
        for place, text in written:
            try:
                self._run(report, place, examples.parse(text), genre)
            except examples.ExampleError as error:
                report.failures.append(self._located(place, f"this example cannot be read: {error}"))
        return replace(report, examples=len(written))

    def _genre_for(self, name: str) -> str:
        """The first in which the rule applies, by its own `genres` and its sieve's."""
        genres = [genre for genre, rulebook in self._bare.items() if name in rulebook.rules]
        return min(genres, key=self._unlearned.__contains__, default="")

    def _located(self, where: KeyPath, problem: str) -> str:
        return str(self._loaded.origins.error(where, problem))

    def _is_users(self, where: KeyPath) -> bool:
        files = self._loaded.origins.files
        return any(where in parsed.lines for path, parsed in files if path not in PRESETS.values())

    def _state(self, name: str) -> str:
        config, sieve = self._loaded.config, sieve_of(name)
        if sieve not in config.pipeline:
            return "evidence" if sieve in config.evidence else "unused"
        is_on = any(name in each.rules and each.rules[name].is_possible for each in self._in_use)
        return "on" if is_on else "off"

    def _why_dead(self, report: RuleReport, where: KeyPath, genre: str) -> str | None:
        name = report.rule
        if report.state == "on":
            reasons = [why_dead(each.rules[name], each) for each in self._in_use if name in each.rules]
            return reasons[0] if all(reasons) else None
        if not self._is_users(where) or report.state == "evidence":
            return None
        if report.state == "unused":
            return f"its sieve is not in the pipeline; give {sieve_of(name)} a `before:` or an `after:`"
        if name not in self._bare[genre].rules:
            return "its list of `genres` is empty, or shares none with its sieve's"
        if genre in self._unlearned:
            return "it is for `everyday` text, which this config's model has not learned"
        return None if self._bare[genre].rules[name].is_possible else "no probability passes its threshold"

    def _run(self, report: RuleReport, where: KeyPath, marked: examples.MarkedText, genre: str) -> None:
        """The rule alone, with the vetoes, on exactly the marked mentions."""
        resolver, rulebook = self._resolver, _alone(report.rule, self._bare[genre])
        analysis = resolver.begin(document := examples.document_of(marked, genre, resolver))
        analysis.given = "text" if genre == EVERYDAY else _given(rulebook.rules[report.rule])
        analysis.rulebook = rulebook
        resolver.run([analysis], until="extract")
        mentions = analysis.mentions = analysis.mentions.with_spans(marked.entities)
        _, trace = traced(resolver, analysis)
        numbers = dict(zip(mentions.text_spans, map(marked.entities.get, mentions.spans), strict=True))
        if where[-1] == "skips":
            faults = _unwanted(trace, {})
        else:
            faults = _unwanted(trace, numbers) + _wanting(trace, numbers)
            if self._is_users(where) and not faults:
                whole = Document(document.text) if analysis.given == "text" else document
                real = Explainer(traced(resolver, resolver.analyse(whole, "extract"))[1])
                for absence in filter(None, (real.absence(span) for span in numbers if numbers[span])):
                    report.warnings.append(self._located(where, f"this passes, but in a full run {absence}"))
        report.failures.extend(self._located(where, f"{report.rule} {fault}") for fault in faults[:1])


def _written(spec: schema.Rule, where: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    for number, example in enumerate(spec.examples):
        given = {"links": example.links, "skips": example.skips}
        # An item with neither is run as an empty text, so that it is refused and not passed over.
        for kind in [kind for kind, text in given.items() if text is not None] or ["links"]:
            yield (*where, "examples", number, kind), given[kind] or ""


def _given(rule: Rule) -> Given:
    """An example stands for the kind of input that its rule is for."""
    terms = [term for term in (*rule.anaphor, *rule.antecedent) if term.condition.attribute == "given"]
    kinds: list[Given] = [
        kind
        for kind in reversed(get_args(Given))
        if all(bool(t.condition.holds(kind)) != t.negated for t in terms)
    ]
    return kinds[0] if kinds else "trees"


def _alone(name: str, rulebook: Rulebook) -> Rulebook:
    sieve = next(sieve for sieve in rulebook.sieves if sieve.name == sieve_of(name))
    rule = rulebook.rules[name]
    extract = ("network",) if rule.sees_all else ()  # only the network tells a quotation from its mark
    return replace(rulebook, extract=extract, filters=(), sieves=(replace(sieve, rules=(rule,)),))


def _unwanted(trace: Trace, numbers: dict[Span, str | None]) -> list[str]:
    spans, phrase = trace.state.mentions.text_spans, Explainer(trace).phrase
    links = [(spans[edge.anaphor], spans[edge.antecedent]) for edge in trace.state.edges]
    return [
        f"links {phrase(one).text} to {phrase(other).text}, and should not"
        for one, other in links
        if not numbers.get(one) or numbers[one] != numbers[other]
    ]


def _wanting(trace: Trace, numbers: dict[Span, str | None]) -> list[str]:
    pairs = [(one, other) for one, other in combinations(numbers, 2) if numbers[one] == numbers[other] != ""]
    if not pairs:
        raise examples.ExampleError("give the mentions to be linked the same number, as in […]1")
    explained = [Explainer(trace).explain(*pair) for pair in pairs]
    return [
        f"does not link {each.other.text} to {each.one.text}: it {'; '.join(each.attempts[0].reasons)}"
        for each in explained
        if not each.together
    ]
