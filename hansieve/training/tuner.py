"""Searches thresholds and switches for the best CoNLL F1: in general first, and then genre by genre."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from hansieve.analysis import Analysis
from hansieve.config.compiler import compile_rulebook, settings_for, switch_names
from hansieve.config.schema import Settings
from hansieve.document import longest_only
from hansieve.evaluation.metrics import CONLL_METRICS, Scores
from hansieve.resolver import Resolver
from hansieve.results.trees import trees_of
from hansieve.sieves.rules import Rulebook
from hansieve.training.corpus import Example
from hansieve.training.progress import log, progress

GRID = (0, 0.01, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
_ROUNDS = 2
# A change must gain this much F1. A genre has few documents, and small gains there are mostly chance.
_LEAST_GAIN, _LEAST_GENRE_GAIN = 0.0003, 0.003
_FEWEST_GENRE_DOCUMENTS = 5


@dataclass(frozen=True)
class Tuned:
    """Changes to a config. A general one holds in every genre, whatever the config had for that genre."""

    general: Settings
    genres: dict[str, Settings]

    def for_genre(self, genre: str) -> Settings:
        return _changed(self.general, self.genres.get(genre, Settings()))

    def as_config(self) -> dict[str, Any]:
        genres = {"genres": msgspec.to_builtins(self.genres)} if self.genres else {}
        return {**msgspec.to_builtins(self.general), **genres}


def _changed(settings: Settings, change: Settings) -> Settings:
    return Settings(
        thresholds=settings.thresholds | change.thresholds, switches=settings.switches | change.switches
    )


class Tuner:
    def __init__(self, resolver: Resolver, examples: Sequence[Example], keep_rules: bool = False) -> None:
        """With `keep_rules`, every rule, filter and veto stays on or off as the config has it."""
        self._resolver, self._examples = resolver, examples
        self._extracted = [
            self._resolver_of(example).analyse(example.document, "extract")
            for example in progress(examples, "reading")
        ]
        self._genres = [analysis.document.genre for analysis in self._extracted]
        self._scores: dict[tuple[bytes, int], Scores] = {}
        config = resolver.loaded.config
        every = [
            compile_rulebook(
                resolver.loaded, genre, Settings(thresholds=settings_for(config, genre).thresholds)
            )
            for genre in set(self._genres)
        ]
        present = {name for each in every for name in each.rules}
        present.update(f"prune.{each.name}" for rulebook in every for each in rulebook.filters)
        present.update(f"vetoes.{each.name}" for rulebook in every for each in rulebook.vetoes)
        self._switches = [] if keep_rules else [name for name in switch_names(config) if name in present]
        self._grid = GRID[1:-1] if keep_rules else GRID  # a threshold of 0 or 1 acts as a switch

    def _resolver_of(self, example: Example) -> Resolver:
        return self._resolver

    def tune(self, documents: Sequence[int]) -> Tuned:
        general = self._climb(Settings(), documents, _LEAST_GAIN)
        by_genre: dict[str, list[int]] = {}
        for number in documents:
            by_genre.setdefault(self._genres[number], []).append(number)
        genres = {
            genre: self._climb(general, numbers, _LEAST_GENRE_GAIN)
            for genre, numbers in sorted(by_genre.items())
            if genre and _FEWEST_GENRE_DOCUMENTS <= len(numbers) < len(documents)
        }
        return Tuned(general, {genre: change for genre, change in genres.items() if change != Settings()})

    def cross_validated(self) -> Scores:
        """Each fold's scores under the settings tuned on the others: what to expect on new documents."""
        total = Scores()
        for fold in sorted({example.fold for example in self._examples}):
            held_out = [number for number, example in enumerate(self._examples) if example.fold == fold]
            tuned = self.tune(sorted(set(range(len(self._examples))) - set(held_out)))
            total += self.score(tuned, held_out)
        return total

    def score(self, tuned: Tuned, documents: Sequence[int]) -> Scores:
        keys = {
            number: (msgspec.json.encode(tuned.for_genre(self._genres[number]), order="sorted"), number)
            for number in documents
        }
        new = [number for number in documents if keys[number] not in self._scores]
        for number, analysis in zip(new, self._linked(tuned, new), strict=True):
            calibration = self._resolver.models.calibration_for(analysis.document.genre)
            spans, key = analysis.mentions.text_spans, self._examples[number].chains
            response = [[spans[row] for row in tree] for tree in trees_of(analysis.state, calibration)]
            key = longest_only(key) if analysis.given == "text" else key
            self._scores[keys[number]] = Scores.of(key, response, CONLL_METRICS)
        return sum((self._scores[keys[number]] for number in documents), Scores())

    def _linked(self, tuned: Tuned, documents: Iterable[int]) -> Iterator[Analysis]:
        """As a config with these changes would link them."""
        rulebooks: dict[tuple[str, bool], Rulebook] = {}
        for number in documents:
            extracted, resolver = self._extracted[number], self._resolver_of(self._examples[number])
            genre, document = self._genres[number], extracted.document
            if (kind := (genre, bool(document.knowledge))) not in rulebooks:
                loaded = resolver.config_for(document)
                settings = _changed(settings_for(loaded.config, genre), tuned.for_genre(genre))
                rulebooks[kind] = compile_rulebook(loaded, genre, settings)
            yield resolver.branch(extracted, after="extract", until="link", rulebook=rulebooks[kind])

    def _climb(self, start: Settings, documents: Sequence[int], least_gain: float) -> Settings:
        """The changes to `start` that greedy search finds worthwhile."""

        def f1(changes: Settings) -> float:
            return self.score(Tuned(_changed(start, changes), {}), documents).conll

        commonest = max(sorted(set(self._genres)), key=[self._genres[number] for number in documents].count)
        current = _changed(settings_for(self._resolver.loaded.config, commonest), start)
        kept = Settings()
        first = best = f1(kept)
        for _ in range(_ROUNDS):
            before = best
            for options in progress(list(self._options(_changed(current, kept))), "tuning"):
                tried = [(f1(changes), changes) for changes in (_changed(kept, option) for option in options)]
                score, changes = max(tried, key=lambda pair: pair[0])
                if score >= best + least_gain:
                    best, kept = score, changes
            if best == before:
                break
        log.info("%d documents: CoNLL F1 %.2f -> %.2f", len(documents), 100 * first, 100 * best)
        return kept

    def _options(self, settings: Settings) -> Iterator[list[Settings]]:
        """For each threshold its neighbours on the grid, and for each switch its other position."""
        for name, value in settings.thresholds.items():
            lower = [step for step in self._grid if step < value]
            higher = [step for step in self._grid if step > value]
            yield [Settings(thresholds={name: step}) for step in (*lower[-2:], *higher[:2])]
        for name in self._switches:
            yield [Settings(switches={name: "on" if settings.switches.get(name) == "off" else "off"})]
