"""The entity-mention model (Yang et al. 2004), and a search of the Bell tree under it (Luo et al. 2004).

With a beam of one, the search is Yang's incremental clustering.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from hansieve.baselines.cases import Case
from hansieve.baselines.classifiers import CLASSIFIERS, Design
from hansieve.baselines.decoders.beam import Beam, Entities
from hansieve.baselines.decoders.links import log_odds
from hansieve.baselines.instances import INSTANCES, picked
from hansieve.baselines.parts import Evidence, Lessons, Links
from hansieve.baselines.stored import Parameters

_WIDTH = 5
_PRUNING = 3.0  # a path is dropped once its log probability is this far behind the best


def fit(lessons: Lessons, _: Callable[[Case], Evidence]) -> Parameters:
    """An instance is an anaphor, a true entity so far, and that entity's last mention."""
    rows, labels = [], []
    for each, chosen in picked(lessons.corpus, INSTANCES[lessons.system.instances]):
        case, flags = each.case, lessons.describer.design(each.case).flags
        is_chosen = np.isin(np.arange(len(case)), chosen)
        for anaphor in np.unique(case.anaphors[chosen]):
            pairs = case.pairs_of(anaphor)
            entities = Entities.of(each.partition[None, :anaphor], case.antecedents[pairs], flags[pairs])
            is_last = np.isfinite(entities.once_each(np.zeros(entities.labels.shape))[0]) & is_chosen[pairs]
            rows.append(np.hstack([flags[pairs], entities.flags[0]])[is_last])
            labels.append(each.coreferent[pairs][is_last])
    return CLASSIFIERS[str(lessons.system.learner)](Design.of(np.vstack(rows)), np.concatenate(labels))


def decode(
    model: Parameters, evidence: Evidence, threshold: float, width: int = _WIDTH, pruning: float = _PRUNING
) -> Links:
    case, flags = evidence.case, evidence.design.flags.astype(np.float32)
    of_pair, of_entity = np.split(model["weights"], [flags.shape[1]])
    own, start_penalty = flags @ of_pair + model["bias"], log_odds(threshold)
    beam = Beam(case, width, pruning)
    for anaphor in range(case.size):
        pairs = case.pairs_of(anaphor)
        entities = Entities.of(beam.partitions, case.antecedents[pairs], flags[pairs])
        odds = entities.once_each(own[pairs] + entities.flags @ of_entity)
        # A new entity is as likely as the best link is not.
        starting = start_penalty - np.logaddexp(0, odds.max(axis=1, keepdims=True, initial=-np.inf))
        gains = np.concatenate([-np.logaddexp(0, -odds), starting], axis=1)
        beam.extend(*beam.best_options(gains), gains, entities, expit(odds))
    return beam.links()
