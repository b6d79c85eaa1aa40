"""Pair scores from the network and from the rankers, which weigh an anaphor's antecedents against each other.

Each is the probability that the anaphor belongs to the antecedent's entity.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hansieve.archive import Array
from hansieve.models.scorer import FeatureSpace
from hansieve.sieves.indexes import Candidates, Rows, among, grouped
from hansieve.sieves.scores import partitions
from hansieve.sieves.scores.pairs import Pairs, pairs_of
from hansieve.sieves.scores.registry import pair_score, pair_scores
from hansieve.sieves.state import State

RANKERS = ("link", "entity_link")  # each refines the logits of the one before, and the first the network's
_NEGLIGIBLE = 0.01


class RankedPairs:
    def __init__(self, state: State, pairs: Pairs, logits: Array, scored: Array) -> None:
        self.logits = logits
        self._above: dict[float, Candidates] = {}
        anaphors, antecedents = pairs.anaphors[scored], pairs.antecedents[scored]
        entities = partitions.suggested(pairs, logits, np.array(state.entities.of))
        chosen = partitions.choice_probabilities(anaphors, logits[scored])
        # Antecedents of one entity are no rivals, so they pool their chances; the likeliest stays ahead.
        pooled = partitions.grouped_sums(anaphors * len(entities) + entities[antecedents], chosen)
        scores = pooled * (0.99 + 0.01 * chosen / pooled.clip(1e-30))
        kept = scores > _NEGLIGIBLE
        keys = zip(anaphors[kept].tolist(), antecedents[kept].tolist(), strict=True)
        self._scores: dict[tuple[int, int], float] = dict(zip(keys, scores[kept].tolist(), strict=True))

    def score(self, anaphor: int, antecedent: int) -> float:
        return self._scores.get((anaphor, antecedent) if anaphor > antecedent else (antecedent, anaphor), 0)

    def candidates(self, anaphors: Rows, antecedents: Rows, above: float) -> Candidates:
        if above not in self._above:
            self._above[above] = grouped(pair for pair, score in self._scores.items() if score > above)
        return among(self._above[above], anaphors, antecedents)


@dataclass(frozen=True)
class RankerInputs:
    pairs: Pairs
    prior: Array  # the logits to refine
    scored: Array  # the pairs whose anaphor is still the first of its entity
    arrays: dict[str, Array]


def shared_pairs(state: State, rules: Sequence[str] | None = None) -> Pairs:
    """Computed once for all rankers; `rules` are for training, when there is no ranker to name them."""
    models = state.mentions.syntax.models
    return state.once(
        "pairs", lambda: pairs_of(state, models.scorer(RANKERS[0]).rules if rules is None else rules)
    )


def ranker_inputs(state: State, name: str) -> RankerInputs:
    pairs, stage = shared_pairs(state), RANKERS.index(name)
    prior = pairs.network_logits
    if stage:
        earlier = pair_scores(state, RANKERS[stage - 1])
        assert isinstance(earlier, RankedPairs)
        prior = earlier.logits
    built = np.array(state.entities.of)
    views = [built, partitions.suggested(pairs, prior, built)]
    profile = state.once("profiles", lambda: partitions.profiles(state.mentions))
    scored = np.flatnonzero(np.array(state.entities.is_first)[pairs.anaphors])
    evidence = [feature for view in views for feature in partitions.entity_pair_features(pairs, view, prior)]
    features = np.vstack([pairs.features[:, scored], np.array(evidence, dtype=np.float32)[:, scored]])
    entities = np.vstack([partitions.entity_features(view, profile) for view in views])
    arrays = {
        "entities": np.ascontiguousarray(entities.T, dtype=np.float32),
        "anaphors": pairs.anaphors[scored],
        "antecedents": pairs.antecedents[scored],
        "features": np.ascontiguousarray(features.T),
        "prior": prior[scored],
    }
    return RankerInputs(pairs, prior, scored, arrays)


def described(state: State, space: FeatureSpace) -> dict[str, Array]:
    """The rankers read the same attributes, so these are encoded once."""
    return state.once(("described", space.key), lambda: space.encode(state.mentions.__getitem__))


def _ranked(state: State, name: str) -> RankedPairs:
    inputs = ranker_inputs(state, name)
    logits = inputs.prior.copy()
    if len(inputs.scored):
        scorer = state.mentions.syntax.models.scorer(name)
        logits[inputs.scored] = scorer.logits(described(state, scorer.space) | inputs.arrays)
    return RankedPairs(state, inputs.pairs, logits, inputs.scored)


@pair_score("network", indexed_from=_NEGLIGIBLE)
def network_link(state: State) -> RankedPairs:
    """From the character network alone."""
    pairs = shared_pairs(state)
    return RankedPairs(state, pairs, pairs.network_logits, np.arange(len(pairs.anaphors)))


@pair_score("network", indexed_from=_NEGLIGIBLE)
def link(state: State) -> RankedPairs:
    """From the ranker, which sees both mentions, the entities so far, the network and the written rules."""
    return _ranked(state, "link")


@pair_score("network", indexed_from=_NEGLIGIBLE)
def entity_link(state: State) -> RankedPairs:
    """From a second ranker, trained on the entities that the sieves which use `link` leave."""
    return _ranked(state, "entity_link")
