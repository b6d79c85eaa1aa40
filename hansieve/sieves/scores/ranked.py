"""Pair scores from the network and from the rankers, which weigh an anaphor's antecedents against each other.

Each is the probability that the anaphor belongs to the antecedent's entity. The everyday network does the
rankers' work itself, so there the three differ only in the entities that they find already built.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain

import numpy as np

from hansieve.archive import Array
from hansieve.document import EVERYDAY
from hansieve.errors import HansieveError
from hansieve.models.scorer import FeatureNames, FeatureSpace, blocks
from hansieve.sieves.indexes import Candidates, Rows, among, grouped
from hansieve.sieves.scores import partitions
from hansieve.sieves.scores.everyday import NEGLIGIBLE, PooledLinks
from hansieve.sieves.scores.pairs import Features, Names, Pairs, joined
from hansieve.sieves.scores.registry import PairScores, pair_score, pair_scores
from hansieve.sieves.state import State

RANKERS = ("link", "entity_link")  # each refines the logits of the one before, and the first the network's
# A ranker learns beside networks trained on half the corpus, and so trusts the real one too little.
_NETWORK_SHARE = 0.3


class RankedPairs:
    def __init__(self, state: State, pairs: Pairs, logits: Array, scored: Array) -> None:
        self.logits = logits
        self._above: dict[float, Candidates] = {}
        anaphors, antecedents = pairs.anaphors[scored], pairs.antecedents[scored]
        entities = partitions.suggested(pairs, logits, partitions.by_first_mention(state.entities.of))
        chosen = partitions.choice_probabilities(anaphors, logits[scored])
        # Antecedents of one entity are no rivals, so they pool their chances; the likeliest stays ahead.
        pooled = partitions.grouped_sums(anaphors * len(entities) + entities[antecedents], chosen)
        scores = pooled * (0.99 + 0.01 * chosen / pooled.clip(1e-30))
        kept = scores > NEGLIGIBLE
        # Sorted arrays take a tenth of a dictionary's memory, and views of them yield plain numbers.
        self._keys = (anaphors[kept] << 32 | antecedents[kept]).data
        self._scores = scores[kept].data

    def score(self, anaphor: int, antecedent: int) -> float:
        key = anaphor << 32 | antecedent if anaphor > antecedent else antecedent << 32 | anaphor
        place = bisect_left(self._keys, key)
        return self._scores[place] if place < len(self._keys) and self._keys[place] == key else 0

    def candidates(self, anaphors: Rows, antecedents: Rows, above: float) -> Candidates:
        if above not in self._above:
            keys = np.asarray(self._keys)[np.asarray(self._scores) > above]
            self._above[above] = grouped(divmod(key, 1 << 32) for key in keys.tolist())
        return among(self._above[above], anaphors, antecedents)


def shared_pairs(state: State, rules: Sequence[str] | None = None) -> Pairs:
    """Found once for all rankers; `rules` are for training, when there is no ranker to name them."""
    return state.once(
        "pairs", lambda: Pairs(state, state.rankers(RANKERS[0]).rules if rules is None else rules)
    )


class RankerInputs:
    """What a ranker sees at this point of the pipeline."""

    def __init__(self, state: State, name: str, hopeless: float = -np.inf) -> None:
        """A pair with a `hopeless` prior is left out, but the first ranker sees all that a rule accepts."""
        self._state = state
        self.pairs = pairs = shared_pairs(state)
        self.prior = pairs.network_logits
        if stage := RANKERS.index(name):
            earlier = pair_scores(state, RANKERS[stage - 1])
            assert isinstance(earlier, RankedPairs)
            self.prior = earlier.logits
        # Only an anaphor that is still the first of its entity needs scores.
        is_open = np.array(state.entities.is_first, dtype=bool)[pairs.anaphors]
        (self.open,) = is_open.nonzero()
        (self.scored,) = (is_open & ((self.prior > hopeless) | (pairs.is_fired & (stage == 0)))).nonzero()

    @cached_property
    def _of_entities(self) -> tuple[Features, Features]:
        """Of mentions and of the scored pairs, from the entities so far and from those the prior suggests."""
        state = self._state
        views = partitions.Views(self.pairs, self.prior, state.entities.of)
        profile = state.once("profiles", lambda: partitions.profiles(state.mentions))
        return views.of_mentions(profile), views.of_pairs(self.scored)

    def _features(self, rows: Array, block: slice) -> dict[str, Features]:
        of_mentions, of_pairs = self._of_entities
        own = self.pairs.features(self.scored[block])
        return {
            "entities": {names: values.take(rows, axis=1) for names, values in of_mentions.items()},
            "features": own | {names: values[:, block] for names, values in of_pairs.items()},
        }

    @property
    def feature_names(self) -> dict[str, list[str]]:
        """All that there are, for a new ranker."""
        return {kind: list(chain(*each)) for kind, each in self._features(np.arange(1), slice(1)).items()}

    def arrays(self, space: FeatureSpace, names: FeatureNames, block: slice) -> dict[str, Array]:
        """The scorer's inputs for a block of the scored pairs, with only the mentions that they name."""
        state, chosen = self._state, self.scored[block]
        # The rankers read the same attributes, so these are encoded once.
        described = state.once(("described", space.key), lambda: space.encode(state.mentions.__getitem__))
        anaphors, antecedents = self.pairs.anaphors[chosen], self.pairs.antecedents[chosen]
        (rows,) = np.bincount(np.concatenate([anaphors, antecedents])).nonzero()
        return {
            **{name: values.take(rows, axis=0) for name, values in described.items()},
            **{kind: _columns(each, names[kind]) for kind, each in self._features(rows, block).items()},
            "anaphors": rows.searchsorted(anaphors),
            "antecedents": rows.searchsorted(antecedents),
            "prior": self.prior[chosen],
        }


def _columns(features: Features, wanted: Sequence[str]) -> Array:
    ((names, block),) = joined(features).items()
    return block.take(_places(names, tuple(wanted)), axis=0).T.copy()


@cache
def _places(names: Names, wanted: Names) -> Array:
    if unknown := [name for name in wanted if name not in names]:
        problem = f"a ranker of this model reads `{unknown[0]}`, which this release does not compute"
        raise HansieveError(f"{problem}; upgrade hansieve, or train the model again")
    return np.array([names.index(name) for name in wanted])


def _ranked(state: State, name: str) -> PairScores:
    if state.mentions.genre == EVERYDAY:
        return PooledLinks(state)
    scorer = state.rankers(name)
    inputs = RankerInputs(state, name, scorer.hopeless)
    logits = inputs.prior.copy()
    for block in blocks(len(inputs.scored)):
        chosen = inputs.scored[block]
        own = scorer.logits(inputs.arrays(scorer.space, scorer.inputs, block))
        logits[chosen] = own + _NETWORK_SHARE * (inputs.pairs.network_logits[chosen] - own)
    return RankedPairs(state, inputs.pairs, logits, inputs.open)


@pair_score("network", indexed_from=NEGLIGIBLE)
def network_link(state: State) -> PairScores:
    """From the character network alone."""
    if state.mentions.genre == EVERYDAY:
        return PooledLinks(state)
    pairs = shared_pairs(state)
    return RankedPairs(state, pairs, pairs.network_logits, np.arange(len(pairs.anaphors)))


@pair_score("network", indexed_from=NEGLIGIBLE)
def link(state: State) -> PairScores:
    """From the ranker, which sees both mentions, the entities so far, the network and the written rules."""
    return _ranked(state, "link")


@pair_score("network", indexed_from=NEGLIGIBLE)
def entity_link(state: State) -> PairScores:
    """From a second ranker, trained on the entities that the sieves which use `link` leave."""
    return _ranked(state, "entity_link")
