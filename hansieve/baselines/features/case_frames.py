"""Bean & Riloff 2004: the contextual roles of mentions. A frame is a role with the word that governs it.

Two frames are related if one thing often fills both. A recurring name shows that, without chains.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from hansieve.archive import Array
from hansieve.baselines.cases import Case
from hansieve.baselines.features.flags import Flags, steps
from hansieve.baselines.features.predicates import slots
from hansieve.baselines.stored import Parameters, hashed, joined, look_up, unordered, votes
from hansieve.mention.table import Mentions

_MOST_FRAMES = 50  # of one name in one document, since their pairs grow quadratically


def _filled_by_one_name(mentions: Mentions) -> Array:
    frames: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for name, frame in zip(mentions["name"], slots(mentions), strict=True):
        if name and frame:
            frames[name][frame] = None
    pairs = [pair for its in frames.values() for pair in combinations(list(its)[:_MOST_FRAMES], 2)]
    return unordered(hashed(one for one, _ in pairs), hashed(other for _, other in pairs))


def _fillers(mentions: Mentions) -> Array:
    frames = slots(mentions)
    return joined(hashed(mentions["head"]), hashed(frames))[[frame is not None for frame in frames]]


def fit(texts: Sequence[Mentions]) -> Parameters:
    return {"related": votes(map(_filled_by_one_name, texts)), "fillers": votes(map(_fillers, texts))}


def flags(tables: Parameters, case: Case) -> Flags:
    ours, theirs = case.anaphors, case.antecedents
    heads, frames = hashed(case.mentions["head"]), hashed(slots(case.mentions))
    related = look_up(tables["related"], unordered(frames[ours], frames[theirs]))
    fits_ours = look_up(tables["fillers"], joined(heads[theirs], frames[ours]))
    fits_theirs = look_up(tables["fillers"], joined(heads[ours], frames[theirs]))
    return {
        **steps("related frames", related, 0, 4),
        **steps("antecedent in the anaphor's frame", fits_ours, 0, 4),
        **steps("anaphor in the antecedent's frame", fits_theirs, 0, 4),
    }
