"""Searches thresholds and switches for the best CoNLL F1: in general first, and then genre by genre."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from hansieve.config.compiling import compile_rulebook, switch_names
from hansieve.config.schema import Settings
from hansieve.document import longest_only
from hansieve.evaluation.metrics import CONLL_METRICS, Scores
from hansieve.mention.table import Mentions
from hansieve.resolver import Resolver
from hansieve.results.trees import trees_of
from hansieve.sieves import engine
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
    general: Settings
    genres: dict[str, Settings]  # each holds only what differs from the general settings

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
    def __init__(self, resolver: Resolver, examples: Sequence[Example]) -> None:
        self._resolver, self._examples = resolver, examples
        self._candidates = [self._candidates_of(example) for example in progress(examples, "reading")]
        self._scores: dict[tuple[bytes, int], Scores] = {}
        config = resolver.loaded.config
        self.start = Settings(thresholds=config.thresholds, switches=config.switches)
        self._switches = [
            name
            for name in switch_names(config)
            if name.split(".")[0] in (*config.pipeline, "prune", "vetoes")
        ]

    def _candidates_of(self, example: Example) -> Mentions:
        return self._resolver.candidates(example.document)

    def tune(self, documents: Sequence[int]) -> Tuned:
        general = _changed(self.start, self._climb(self.start, documents, _LEAST_GAIN))
        by_genre: dict[str, list[int]] = {}
        for number in documents:
            by_genre.setdefault(self._candidates[number].genre, []).append(number)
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
        total = Scores()
        rulebooks: dict[str, Rulebook] = {}
        for number in documents:
            genre = self._candidates[number].genre
            settings = tuned.for_genre(genre)
            key = msgspec.json.encode(settings, order="sorted"), number
            if key not in self._scores:
                if genre not in rulebooks:
                    rulebooks[genre] = compile_rulebook(self._resolver.loaded, genre, settings)
                self._scores[key] = self._resolve(number, rulebooks[genre])
            total += self._scores[key]
        return total

    def _resolve(self, number: int, rulebook: Rulebook) -> Scores:
        mentions = engine.prune(self._candidates[number], rulebook.filters)
        trees = trees_of(engine.link(mentions, rulebook), self._resolver.models.calibration)
        response = [[mentions.text_spans[row] for row in tree] for tree in trees]
        key = self._examples[number].chains
        return Scores.of(
            longest_only(key) if mentions.syntax.annotated.is_plain_text else key, response, CONLL_METRICS
        )

    def _climb(self, start: Settings, documents: Sequence[int], least_gain: float) -> Settings:
        """The changes to `start` that greedy search finds worthwhile."""

        def f1(changes: Settings) -> float:
            return self.score(Tuned(_changed(start, changes), {}), documents).conll

        kept = Settings()
        first = best = f1(kept)
        for _ in range(_ROUNDS):
            before = best
            for options in progress(list(self._options(_changed(start, kept))), "tuning"):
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
            lower, higher = [step for step in GRID if step < value], [step for step in GRID if step > value]
            yield [Settings(thresholds={name: step}) for step in (*lower[-2:], *higher[:2])]
        for name in self._switches:
            yield [Settings(switches={name: "on" if settings.switches.get(name) == "off" else "off"})]
