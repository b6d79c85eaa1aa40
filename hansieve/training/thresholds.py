"""Refits the thresholds of adapted scores.

Scores learn how often the corpus marks a link. If it marks fewer than the last one did, all of them fall,
and the old thresholds would cut links that are still worth making.
"""

from collections.abc import Iterator, Mapping, Sequence

from hansieve.config.schema import Settings
from hansieve.resolver import Resolver
from hansieve.sieves.linkage import Linkage
from hansieve.sieves.scores.ranked import RANKERS
from hansieve.training.corpus import Example
from hansieve.training.tuner import Tuned, Tuner

_ADAPTED_SCORES = ("mention", *RANKERS)
_FACTORS = (0.35, 0.6, 1.4)  # few and wide, since each costs a pass over the corpus
_LEAST_GAIN = 0.003  # of F1; on a small corpus, less is mostly chance


class ThresholdTuner(Tuner):
    """Judges each document with the scorers that were adapted without its fold."""

    def __init__(self, by_fold: Mapping[int | None, Resolver], examples: Sequence[Example]) -> None:
        self._by_fold = by_fold
        super().__init__(by_fold[None], examples)

    def _resolver_of(self, example: Example) -> Resolver:
        return self._by_fold[example.fold]

    def _options(self, settings: Settings) -> Iterator[list[Settings]]:
        conditions = self._resolver.loaded.config.conditions.values()
        used = {
            bound
            for each in conditions
            if each.score in _ADAPTED_SCORES
            for bound in (each.above, each.below)
        }
        for name, value in settings.thresholds.items():
            if name in used:
                yield [Settings(thresholds={name: round(min(value * by, 0.99), 3)}) for by in _FACTORS]

    def refit(self) -> tuple[dict[str, float], list[Linkage]]:
        """The thresholds that should change, and the documents as resolved with them."""
        everything = range(len(self._examples))
        changes = self._climb(Settings(), everything, _LEAST_GAIN)
        return changes.thresholds, [each.state for each in self._linked(Tuned(changes, {}), everything)]
