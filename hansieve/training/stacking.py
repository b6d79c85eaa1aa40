"""Fits the pruner and then each ranker on what the parts before it say of documents that they never saw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile

import numpy as np

from hansieve.archive import Archive, Array
from hansieve.errors import HansieveError
from hansieve.mention.table import Mentions
from hansieve.models.scorer import FeatureSpace
from hansieve.models.store import Models
from hansieve.sieves import engine
from hansieve.sieves.rules import Rulebook
from hansieve.sieves.scores.ranked import RANKERS, RankerInputs, shared_pairs
from hansieve.sieves.state import State
from hansieve.training.counting import entity_numbers
from hansieve.training.progress import log, progress
from hansieve.training.scorers import Instance, Pruner, Ranker, ScorerFitting, feature_space
from hansieve.training.views import View

# Saves a part for each fold, and for the whole corpus, given a way to fit it without one fold or with all.
SavePart = Callable[[str, Callable[[int | None], Archive | None]], None]


@dataclass
class Case:
    """A view on its way through the pipeline, with the models of its fold."""

    view: View
    mentions: Mentions
    rulebook: Rulebook

    def entities(self) -> Array:
        return np.array(entity_numbers(self.mentions, self.view.chains))


def stack(cases: Sequence[Case], save: SavePart, seed: int, start: Models | None = None) -> list[State]:
    """Resolve every case, stopping to fit each learned score just before it is first used.

    With `start`, each goes on from that model's weights and keeps its features.
    """
    _prune(cases, save, seed, start)
    states = [State(case.mentions, case.rulebook) for case in cases]
    rules = sorted(name for name, rule in cases[0].rulebook.evidence.items() if rule.needs <= {"", "counts"})
    space = feature_space([case.mentions for case in cases], for_pairs=True)
    done = 0
    for stage, name in enumerate(RANKERS):
        sieves = cases[0].rulebook.sieves
        uses = [number for number, sieve in enumerate(sieves) if sieve.scores & {*RANKERS[stage:]}]
        if not uses:
            break
        fitting = ScorerFitting(Ranker, space, rules, seed)
        if start:
            fitting = ScorerFitting.further(Ranker, Archive.load(start.path(name)), seed)
        instances = []
        for case, state in progress(list(zip(cases, states, strict=True)), name):
            if len(case.mentions) > 1:
                shared_pairs(state, fitting.rules)
                for sieve in case.rulebook.sieves[done : uses[0]]:
                    engine.apply(sieve, state)
                if len((inputs := RankerInputs(state, name)).scored):
                    instances.append(
                        (case.view.fold, _ranker_instance(inputs, fitting.space, case.entities()))
                    )
        _fit(name, fitting, instances, save)
        done = uses[0]
    for case, state in progress(list(zip(cases, states, strict=True)), "resolving"):
        for sieve in case.rulebook.sieves[done:]:
            engine.apply(sieve, state)
    return states


def _ranker_instance(inputs: RankerInputs, space: FeatureSpace, entities: Array) -> Instance:
    arrays = inputs.arrays(space, slice(None))
    ours, theirs = (
        entities[inputs.pairs.anaphors[inputs.scored]],
        entities[inputs.pairs.antecedents[inputs.scored]],
    )
    return arrays | {
        "features": arrays["features"].astype(np.float16),
        "truth": (ours == theirs) & (ours > 0),
    }


def _prune(cases: Sequence[Case], save: SavePart, seed: int, start: Models | None) -> None:
    for case in cases:
        before = list(takewhile(lambda each: not each.uses_pruner, case.rulebook.filters))
        case.mentions = engine.prune(case.mentions, before)
    if start:
        fitting = ScorerFitting.further(Pruner, Archive.load(start.path("pruner")), seed)
    else:
        space = feature_space([case.mentions for case in cases], for_pairs=False)
        fitting = ScorerFitting(Pruner, space, [], seed)
    instances = []
    for case in progress(cases, "pruner"):
        if len(case.mentions):
            entities = case.entities()
            is_anaphor = entities > 0
            is_anaphor[np.unique(entities, return_index=True)[1]] = False
            truth = np.stack([entities > 0, is_anaphor], axis=1)
            instances.append(
                (case.view.fold, fitting.space.encode(case.mentions.__getitem__) | {"truth": truth})
            )
    _fit("pruner", fitting, instances, save)
    for case in progress(cases, "pruning"):
        case.mentions = engine.prune(
            case.mentions, dropwhile(lambda each: not each.uses_pruner, case.rulebook.filters)
        )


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
