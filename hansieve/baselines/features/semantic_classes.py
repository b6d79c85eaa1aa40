"""Ng 2007a: a common noun has the class of the names that it most often stands in apposition to."""

from collections.abc import Sequence

import numpy as np

from hansieve.archive import Array
from hansieve.baselines.cases import Case
from hansieve.baselines.features.flags import Flags
from hansieve.baselines.stored import Parameters, hashed, joined, look_up, votes
from hansieve.mention.table import Mentions

_CLASSES = ("PERSON", "ORG", "GPE", "LOC", "FAC")


def _appositions(mentions: Mentions) -> Array:
    """Each noun that stands just before a name in one mention, with that name's class."""
    words, nouns = mentions.syntax.words, set(mentions.syntax.tagged("common_noun"))
    names = map(mentions.names.ending_at.get, mentions["head_position"])
    found = [
        (words[name.start - 1], name.type)
        for name, (start, _) in zip(names, mentions.spans, strict=True)
        if name and name.type in _CLASSES and name.start > start and name.start - 1 in nouns
    ]
    return joined(hashed(noun for noun, _ in found), hashed(kind for _, kind in found))


def fit(texts: Sequence[Mentions]) -> Parameters:
    return votes(map(_appositions, texts))


def _classes(table: Parameters, case: Case) -> Array:
    """Each mention's class, counted from 1, or 0. A name has its own, and any other phrase its head's."""
    counts = look_up(table, joined(hashed(case.mentions["head"])[:, None], hashed(_CLASSES)))
    is_of = case.column("name_type")[:, None] == np.array(_CLASSES, dtype=object)
    evidence = np.where(is_of.any(axis=1, keepdims=True), is_of, counts)
    return np.where(evidence.any(axis=1), evidence.argmax(axis=1) + 1, 0)


def flags(table: Parameters, case: Case) -> Flags:
    classes = _classes(table, case)
    return {"same semantic class": case.same(classes), "other semantic class": case.clash(classes)}
