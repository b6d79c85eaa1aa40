"""The sets of features that a system may name. All but the lexical ones are yes-or-no flags of a pair."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from hansieve.archive import Array
from hansieve.baselines.cases import Case, Labelled
from hansieve.baselines.classifiers import Design
from hansieve.baselines.features import (
    anaphoricity,
    case_frames,
    coreferentiality,
    relatedness,
    semantic_classes,
    written,
)
from hansieve.baselines.features.basic import basic
from hansieve.baselines.features.flags import Flags, Packed, packed
from hansieve.baselines.instances import Pick, picked
from hansieve.baselines.stored import Parameters, as_json, from_json, hashed, joined, unordered
from hansieve.errors import HansieveError
from hansieve.mention.table import Mentions

LEXICAL = "lexical"
FIXED: dict[str, Callable[[Case], Flags]] = {
    each.__name__: each for each in (basic, written.conditions, written.rules, written.rule_tests)
}
LEARNED: dict[str, Callable[[Parameters, Case], Flags]] = {
    "relatedness": relatedness.flags,
    "semantic_classes": semantic_classes.flags,
    "case_frames": case_frames.flags,
    "anaphoricity": anaphoricity.flags,
    "coreferentiality": coreferentiality.flags,
}
COUNTED = {"relatedness", "semantic_classes", "case_frames"}  # in all the text that there is
FROM_CHAINS = LEARNED.keys() - {"semantic_classes", "case_frames"}
FEATURES = (*FIXED, *LEARNED, LEXICAL)


def lexical_keys(case: Case) -> Array:
    """For each pair: each of its heads, its pair of heads and its pair of strings."""
    heads, texts = hashed(case.mentions["head"]), hashed(case.mentions["text"])
    ours, theirs = case.anaphors, case.antecedents
    keys = (
        heads[ours],
        heads[theirs],
        unordered(heads[ours], heads[theirs]),
        unordered(texts[ours], texts[theirs]),
    )
    return joined(np.column_stack(keys), np.arange(len(keys), dtype=np.uint64))


@dataclass(frozen=True)
class Describer:
    """Turns pairs into rows of features."""

    features: Sequence[str]
    parameters: Parameters = field(default_factory=dict)

    @classmethod
    def fit(
        cls, features: Sequence[str], corpus: Sequence[Labelled], texts: Sequence[Mentions]
    ) -> "Describer":
        """`texts` is the corpus in which meaning is counted; it needs no chains."""
        fitters = {
            "relatedness": lambda: relatedness.fit(corpus, texts),
            "semantic_classes": lambda: semantic_classes.fit(texts),
            "case_frames": lambda: case_frames.fit(texts),
            "anaphoricity": lambda: anaphoricity.fit(corpus),
            "coreferentiality": lambda: coreferentiality.fit(corpus),
        }
        parameters = {name: fitters[name]() for name in features if name in fitters}
        names = [name for block in cls(features, parameters)._blocks(corpus[0].case) for name in block.names]
        return cls(features, {**parameters, "names": as_json(names)})

    @cached_property
    def names(self) -> list[str]:
        return list(from_json(self.parameters["names"]))

    def _blocks(self, case: Case) -> list[Packed]:
        return [
            packed(case, FIXED[name])
            if name in FIXED
            else Packed.of(LEARNED[name](self.parameters[name], case))
            for name in self.features
            if name != LEXICAL
        ]

    def design(self, case: Case, rows: Array | slice = slice(None)) -> Design:
        blocks = self._blocks(case)
        if [name for block in blocks for name in block.names] != self.names:
            raise HansieveError("the rules or conditions have changed since this was trained; train it again")
        nothing = np.empty((len(case), 0), bool)[rows]
        flags = np.hstack([nothing, *(block.unpacked(rows) for block in blocks)])
        return Design(flags, lexical_keys(case)[rows]) if LEXICAL in self.features else Design.of(flags)

    def instances(self, corpus: Sequence[Labelled], pick: Pick) -> tuple[Design, Array]:
        found = picked(corpus, pick)
        design = Design.stacked([self.design(each.case, rows) for each, rows in found])
        return design, np.concatenate([each.coreferent[rows] for each, rows in found])
