"""Decoders that judge each link alone."""

import numpy as np

from hansieve.baselines.decoders.links import components, links_at, links_within
from hansieve.baselines.parts import Evidence, Links
from hansieve.baselines.stored import Parameters


def closest_first(_: Parameters, evidence: Evidence, threshold: float) -> Links:
    """Soon et al. 2001: the nearest antecedent that is good enough."""
    return links_at(evidence.case, np.flatnonzero(evidence.scores > threshold), evidence.scores)


def best_first(_: Parameters, evidence: Evidence, threshold: float) -> Links:
    """Ng & Cardie 2002: the likeliest antecedent, if it is good enough."""
    case, scores = evidence.case, evidence.scores
    pairs = np.flatnonzero(scores > threshold)
    return links_at(case, pairs[np.lexsort((-scores[pairs], case.anaphors[pairs]))], scores)


def transitive(_: Parameters, evidence: Evidence, threshold: float) -> Links:
    """Every pair that is good enough."""
    case, good = evidence.case, evidence.scores > threshold
    return links_within(
        case, components(case.size, case.anaphors[good], case.antecedents[good]), evidence.scores
    )
