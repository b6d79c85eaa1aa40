"""Fits the pruner and then each ranker on what the parts before it say of documents that they never saw."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from hansieve.archive import Archive, Array
from hansieve.errors import HansieveError
from hansieve.models.store import Models
from hansieve.resolver import Resolver
from hansieve.sieves import engine
from hansieve.sieves.linkage import Linkage
from hansieve.sieves.scores.ranked import RANKERS, RankerInputs, shared_pairs
from hansieve.training.counts import entity_numbers
from hansieve.training.progress import log, progress
from hansieve.training.scorers import Instance, Pruner, Ranker, ScorerFitting, feature_space
from hansieve.training.views import View

# Saves a part for each fold, and for the whole corpus, given a way to fit it without one fold or with all.
SavePart = Callable[[str, Callable[[int | None], Archive | None]], None]
# A ranker all but never lifts a pair from below these logits. Beside an encoder, skipping them saves little.
_HOPELESS = {"link": -4.0, "entity_link": -3.0}


class Pupil:
    """A view on its way through the stages, with the models of its fold."""

    def __init__(self, view: View, resolver: Resolver) -> None:
        self.view, self.resolver = view, resolver
        self.analysis = resolver.analyse(view.document, "screen")
        self._applied = 0  # sieves

    def entities(self) -> Array:
        return np.array(entity_numbers(self.analysis.mentions, self.view.chains))

    def prune(self) -> None:
        [analysis] = self.resolver.run([self.analysis], after="screen", until="prune")
        analysis.state = Linkage(analysis.mentions, analysis.rulebook, self.resolver.ranker)

    def link_until(self, scores: Sequence[str]) -> Linkage:
        """Go on with the link stage, and stop before the first sieve that reads one of these scores."""
        for sieve in self.analysis.rulebook.sieves[self._applied :]:
            if sieve.scores.intersection(scores):
                break
            engine.apply(sieve, self.analysis.state)
            self._applied += 1
        return self.analysis.state


def fit_scorers(
    pupils: Sequence[Pupil], save: SavePart, seed: int, start: Models | None = None
) -> list[Linkage]:
    """Resolve every view, stopping to fit each learned score just before it is first used.

    With `start`, each goes on from that model's weights and keeps its features.
    """
    _prune(pupils, save, seed, start)
    rulebook = pupils[0].analysis.rulebook
    rules = sorted(name for name, rule in rulebook.evidence.items() if rule.needs <= {"", "counts"})
    space = feature_space([pupil.analysis.mentions for pupil in pupils], for_pairs=True)
    for stage, name in enumerate(RANKERS):
        if not any(sieve.scores.intersection(RANKERS[stage:]) for sieve in rulebook.sieves):
            break
        hopeless = None if pupils[0].resolver.models.encoder_source else _HOPELESS[name]
        fitting = ScorerFitting(Ranker, space, rules, seed, hopeless=hopeless)
        if start:
            fitting = ScorerFitting.further(Ranker, Archive.load(start.path(name)), seed)
        instances = []
        for pupil in progress(pupils, name):
            if len(pupil.analysis.mentions) > 1:
                shared_pairs(pupil.analysis.state, fitting.rules)
                if len((inputs := RankerInputs(pupil.link_until(RANKERS[stage:]), name)).scored):
                    fitting = replace(fitting, inputs=fitting.inputs or inputs.feature_names)
                    instances.append((pupil.view.fold, _ranker_instance(inputs, fitting, pupil.entities())))
        _fit(name, fitting, instances, save)
    return [pupil.link_until(()) for pupil in progress(pupils, "resolving")]


def _ranker_instance(inputs: RankerInputs, fitting: ScorerFitting, entities: Array) -> Instance:
    arrays = inputs.arrays(fitting.space, fitting.inputs, slice(None))
    ours, theirs = (
        entities[inputs.pairs.anaphors[inputs.scored]],
        entities[inputs.pairs.antecedents[inputs.scored]],
    )
    return arrays | {
        "features": arrays["features"].astype(np.float16),
        "truth": (ours == theirs) & (ours > 0),
    }


def _prune(pupils: Sequence[Pupil], save: SavePart, seed: int, start: Models | None) -> None:
    if start:
        fitting = ScorerFitting.further(Pruner, Archive.load(start.path("pruner")), seed)
    else:
        space = feature_space([pupil.analysis.mentions for pupil in pupils], for_pairs=False)
        fitting = ScorerFitting(Pruner, space, [], seed)
    instances = []
    for pupil in progress(pupils, "pruner"):
        if len(pupil.analysis.mentions):
            entities = pupil.entities()
            is_anaphor = entities > 0
            is_anaphor[np.unique(entities, return_index=True)[1]] = False
            truth = np.stack([entities > 0, is_anaphor], axis=1)
            instances.append(
                (
                    pupil.view.fold,
                    fitting.space.encode(pupil.analysis.mentions.__getitem__) | {"truth": truth},
                )
            )
    _fit("pruner", fitting, instances, save)
    for pupil in progress(pupils, "pruning"):
        pupil.prune()


def _fit(name: str, fitting: ScorerFitting, instances: list[tuple[int, Instance]], save: SavePart) -> None:
    log.info("fitting %s on %s cases", name, f"{sum(len(instance['truth']) for _, instance in instances):,}")

    def fit(held_out: int | None) -> Archive:
        chosen = [instance for fold, instance in instances if fold != held_out]
        if not chosen and fitting.start:
            return fitting.start
        if not chosen:
            raise HansieveError(f"the corpus is too small to train `{name}`; give more annotated documents")
        return fitting.fit(chosen)

    save(name, fit)
