"""What a learner and a decoder are, and what each is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hansieve.archive import Array
from hansieve.baselines.cases import Case, Labelled
from hansieve.baselines.classifiers import Design
from hansieve.baselines.features import Describer
from hansieve.baselines.instances import INSTANCES
from hansieve.baselines.schema import System
from hansieve.baselines.stored import Parameters
from hansieve.sieves.state import Memo


class Evidence(Memo):
    """What is known of one document before a threshold is chosen."""

    def __init__(self, case: Case, describer: Describer, score: Callable[["Evidence"], Array]) -> None:
        super().__init__()
        self.case, self._describer, self._score = case, describer, score

    @property
    def design(self) -> Design:
        return self._describer.design(self.case)

    @cached_property
    def scores(self) -> Array:
        """For each pair, the learner's probability that it is coreferent."""
        return self._score(self)


@dataclass(frozen=True)
class Lessons:
    system: System
    corpus: Sequence[Labelled]
    describer: Describer
    seed: int
    unlabelled: Sequence[Case] = ()

    def chance(self) -> np.random.Generator:
        return np.random.default_rng(self.seed % 2**32)

    def instances(self) -> tuple[Design, Array]:
        """The pairs that the system's `instances` picks, and whether each is coreferent."""
        return self.describer.instances(self.corpus, INSTANCES[self.system.instances])


class Links(NamedTuple):
    """Proposals, in order. An anaphor takes the first of its own that no veto forbids."""

    anaphors: Array
    antecedents: Array
    confidences: Array


@dataclass(frozen=True)
class Learner:
    fit: Callable[[Lessons], Parameters]
    score: Callable[[Parameters, Evidence], Array]
    reads_lexical: bool = False


@dataclass(frozen=True)
class Decoder:
    """One that reads the learner's scores of pairs takes any learner; the others name theirs."""

    decode: Callable[[Parameters, Evidence, float], Links]
    fit: Callable[[Lessons, Callable[[Case], Evidence]], Parameters] | None = None
    own_learners: tuple[str | None, ...] = ()
