"""Which pairs of a labelled document become training instances. Each returns their positions."""

from collections.abc import Callable, Sequence

import numpy as np

from hansieve.archive import Array
from hansieve.baselines.cases import Labelled
from hansieve.errors import HansieveError

Pick = Callable[[Labelled], Array]


def closest(labelled: Labelled, eligible: Array) -> Array:
    """For each mention, the position of its nearest eligible pair, or -1."""
    found = np.full(labelled.case.size, -1)
    positions = np.flatnonzero(eligible)
    anaphors, firsts = np.unique(labelled.case.anaphors[positions], return_index=True)
    found[anaphors] = positions[firsts]
    return found


def _back_to(labelled: Labelled, chosen: Array) -> Array:
    positions, limits = np.arange(len(labelled.case)), chosen[labelled.case.anaphors]
    return np.flatnonzero((positions == limits) | ((positions < limits) & ~labelled.coreferent))


def soon(labelled: Labelled) -> Array:
    """An anaphor with its closest antecedent, and with each mention between them."""
    return _back_to(labelled, closest(labelled, labelled.coreferent))


def ng_cardie(labelled: Labelled) -> Array:
    """Like `soon`, but the antecedent of a full noun phrase is the closest that is no pronoun."""
    case = labelled.case
    suits = case.is_pronoun[case.anaphors] | ~case.is_pronoun[case.antecedents]
    return _back_to(labelled, closest(labelled, labelled.coreferent & suits))


def all_pairs(labelled: Labelled) -> Array:
    """Every pair, including those of mentions that have no antecedent."""
    return np.arange(len(labelled.case))


INSTANCES: dict[str, Pick] = {each.__name__: each for each in (soon, ng_cardie, all_pairs)}


def picked(corpus: Sequence[Labelled], pick: Pick) -> list[tuple[Labelled, Array]]:
    found = [(each, rows) for each in corpus if len(rows := pick(each))]
    if not found:
        raise HansieveError("the labelled documents give no training instance; give more, or use `all_pairs`")
    return found
