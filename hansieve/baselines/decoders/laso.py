"""Daumé & Marcu 2005: learning as search optimisation, with mentions and entities decided together.

Each candidate in turn is no mention, starts an entity, or joins one. The weights change whenever the beam
loses the right answer, and the search goes on from that answer.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from hansieve.archive import Array
from hansieve.baselines.cases import Case, Labelled
from hansieve.baselines.decoders.beam import SIZES, Beam, Entities
from hansieve.baselines.decoders.links import log_odds
from hansieve.baselines.features.anaphoricity import mention_flags
from hansieve.baselines.parts import Evidence, Lessons, Links
from hansieve.baselines.stored import Parameters

_WIDTH = 4
_EPOCHS = 2
_MARGIN = 1.0  # by which a right hypothesis must lead
_RATE = 0.3


class _Options:
    """The features and scores of one document's decisions. To be no mention has none, and scores 0."""

    def __init__(self, case: Case, pair_flags: Array) -> None:
        self._case, self._pairs = case, pair_flags.astype(np.float32)
        self._mentions = np.hstack([mention_flags(case), np.ones((case.size, 1), np.float32)])
        pairs, mentions = pair_flags.shape[1], self._mentions.shape[1]
        # The weights of: the pair, the entity, a mention that joins, and a mention that starts.
        *self._cuts, self.width = np.cumsum([pairs, pairs + len(SIZES), mentions, mentions]).tolist()

    def gains(self, weights: Array, beam: Beam, row: int) -> tuple[Entities, Array]:
        first, second, third = self._cuts
        pairs, mention = self._case.pairs_of(row), self._mentions[row]
        entities = Entities.of(beam.partitions, self._case.antecedents[pairs], self._pairs[pairs])
        joining = self._pairs[pairs] @ weights[:first] + entities.flags @ weights[first:second]
        gains = np.zeros((len(joining), joining.shape[1] + 2))
        gains[:, :-2] = entities.once_each(joining + mention @ weights[second:third])
        gains[:, -2] = mention @ weights[third:]
        return entities, gains

    def features(self, entities: Entities, row: int, parents: Array, options: Array) -> Array:
        first, second, third = self._cuts
        count, features = entities.labels.shape[1], np.zeros((len(parents), self.width), np.float32)
        joins = options < count
        features[joins, :first] = self._pairs[self._case.starts[row] + options[joins]]
        features[joins, first:second] = entities.flags[parents[joins], options[joins]]
        features[joins, second:third] = features[options == count, third:] = self._mentions[row]
        return features


def _right_options(labelled: Labelled, row: int) -> Array:
    links = labelled.coreferent[labelled.case.pairs_of(row)]
    is_mention = labelled.entities[row] > 0
    return np.append(links, [is_mention and not links.any(), not is_mention])


def _learn(options: _Options, labelled: Labelled, weights: Array, squares: Array) -> None:
    beam = Beam(labelled.case, _WIDTH)
    is_right, paths = np.ones(1, bool), np.zeros((1, options.width), np.float32)
    for row in range(labelled.case.size):
        entities, gains = options.gains(weights, beam, row)
        right = is_right[:, None] & _right_options(labelled, row) & np.isfinite(gains)
        parents, chosen = beam.best_options(gains - _MARGIN * right)
        is_last = row == labelled.case.size - 1
        extended = paths[parents] + options.features(entities, row, parents, chosen)
        if not right[parents, chosen][: 1 if is_last else None].any():
            wrong = extended[~right[parents, chosen]].mean(axis=0)
            parents, chosen = beam.best_options(np.where(right, gains, -np.inf))
            step = (paths[parents] + options.features(entities, row, parents, chosen)).mean(axis=0) - wrong
            squares += step**2
            weights += _RATE * step / np.sqrt(squares)
            extended = np.zeros((len(parents), options.width), np.float32)
        is_right, paths = right[parents, chosen], extended
        beam.extend(parents, chosen, gains, entities, gains)


def fit(lessons: Lessons, _: Callable[[Case], Evidence]) -> Parameters:
    def options_of(case: Case) -> _Options:
        return _Options(case, lessons.describer.design(case).flags)

    width, chance = options_of(lessons.corpus[0].case).width, lessons.chance()
    weights, squares, history = np.zeros(width, np.float32), np.ones(width, np.float32), []
    for _epoch in range(_EPOCHS):
        for number in chance.permutation(len(lessons.corpus)):
            _learn(options_of(lessons.corpus[number].case), lessons.corpus[number], weights, squares)
            history.append(weights.copy())
    return {"weights": np.mean(history[len(history) // 4 :], axis=0)}


def decode(model: Parameters, evidence: Evidence, threshold: float) -> Links:
    options, beam = _Options(evidence.case, evidence.design.flags), Beam(evidence.case, _WIDTH)
    reluctance = log_odds(threshold)
    for row in range(evidence.case.size):
        entities, gains = options.gains(model["weights"], beam, row)
        gains[:, :-1] -= reluctance  # to call the candidate a mention
        lead = gains - gains[:, -2:].max(axis=1, keepdims=True)
        beam.extend(*beam.best_options(gains), gains, entities, expit(lead))
    return beam.links()
