"""The pairs that the rankers score, and what they know of each pair apart from the entities so far."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from hansieve.archive import Array
from hansieve.mention.attributes.learned import UNPROPOSED_LOGIT, proposals_of
from hansieve.mention.relations import RELATIONS
from hansieve.mention.table import Mentions
from hansieve.models.vocabulary import code_points
from hansieve.sieves.scores.registry import pair_scores
from hansieve.sieves.state import State

_FROM_NETWORK = 8  # antecedents for each anaphor
_FROM_RULE = 2
_TRIED_FOR_RULE = 5
_COMPARED_CHARS = 8  # at the end of each mention
_MATCHED = ("text", "head", "name", "head_position", "first_word", "last_char", "speaker", "name_type")
_AGREEING = ("person", "number", "gender", "animacy")
_RELATIONS = ("nested", "copula", "conjunct", "subject", "spoken_by", "spoken_to")


def coded(values: Sequence[Hashable]) -> Array:
    """Equal values get equal numbers, and None gets 0."""
    numbers: dict[Hashable, int] = {None: 0}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=np.int64)


def places_in_runs(sorted_keys: Array) -> Array:
    """0 for the first of equal keys, 1 for the second, and so on."""
    places: Array = np.arange(len(sorted_keys)) - np.searchsorted(sorted_keys, sorted_keys)
    return places


@dataclass(frozen=True)
class Pairs:
    """Sorted by anaphor and then by antecedent, which always comes earlier."""

    anaphors: Array
    antecedents: Array
    network_logits: Array
    features: Array  # (features, pairs)
    codes: dict[str, Array]  # the mentions' attributes that were compared


def pairs_of(state: State, rule_names: Sequence[str]) -> Pairs:
    mentions, size = state.mentions, len(state.mentions)
    codes = {name: coded(mentions[name]) for name in (*_MATCHED, *_AGREEING)}
    proposed, logits = _network_links(mentions)
    by_anaphor = np.lexsort((-logits, proposed // size))
    best = by_anaphor[places_in_runs(proposed[by_anaphor] // size) < _FROM_NETWORK]
    fired = [_firings(state, name) for name in rule_names]
    repeated = [_nearest_with_same(codes[name]) for name in ("text", "head", "head_position")]
    keys = np.unique(np.concatenate([proposed[best[logits[best] > UNPROPOSED_LOGIT]], *repeated, *fired]))
    anaphors, antecedents = np.divmod(keys, size)

    def spread(their_keys: Array, values: Array | float, default: float) -> Array:
        positions = np.searchsorted(keys, their_keys)
        column = np.full(len(keys) + 1, default, dtype=np.float32)
        column[np.where(np.append(keys, -1)[positions] == their_keys, positions, -1)] = values
        return column[:-1]

    network_logits = spread(proposed, np.maximum(logits, UNPROPOSED_LOGIT), UNPROPOSED_LOGIT - 1)
    related = [_keys(list(RELATIONS[name](mentions)), size) for name in _RELATIONS]
    features = [
        network_logits / 4,
        network_logits < UNPROPOSED_LOGIT,
        *(spread(each, 1, 0) for each in (*fired, *related)),
        *_distances(mentions, anaphors, antecedents),
        *_matches(codes, anaphors, antecedents),
        *_overlaps(mentions, anaphors, antecedents),
        *_rates(state, anaphors, antecedents),
    ]
    return Pairs(anaphors, antecedents, network_logits, np.array(features, dtype=np.float32), codes)


def _keys(pairs: list[tuple[int, int]], size: int) -> Array:
    """One number for each pair, whichever way round it was given."""
    return np.array(
        [one * size + other if one > other else other * size + one for one, other in pairs], np.int64
    )


def _network_links(mentions: Mentions) -> tuple[Array, Array]:
    proposals = proposals_of(mentions)
    row_of = np.full(len(proposals.spans) + 1, -1)
    row_of[mentions["proposal"]] = np.arange(len(mentions))
    anaphors, antecedents = row_of[proposals.links].T
    kept = (anaphors >= 0) & (antecedents >= 0)
    return (anaphors * len(mentions) + antecedents)[kept], proposals.link_logits[kept]


def _firings(state: State, name: str) -> Array:
    """For each anaphor, the nearest antecedents that a written rule accepts."""
    pairs: list[tuple[int, int]] = []
    rule = state.rulebook.evidence.get(name)
    if rule and (candidates := rule.candidates(state)):
        test = rule.test(state)
        for anaphor, antecedents in candidates.items():
            pairs += [(anaphor, row) for row in antecedents[-_TRIED_FOR_RULE:] if test(anaphor, row)][
                -_FROM_RULE:
            ]
    return _keys(pairs, len(state.mentions))


def _nearest_with_same(codes: Array) -> Array:
    order = np.argsort(codes, kind="stable")
    keys = [
        (order[back:] * len(codes) + order[:-back])[codes[order[back:]] == codes[order[:-back]]]
        for back in (1, 2)
    ]
    return np.concatenate(keys)


def _distances(mentions: Mentions, anaphors: Array, antecedents: Array) -> list[Array]:
    starts, ends = np.array(mentions.spans).T
    sentences, clauses = np.array(mentions["sentence"]), np.array(mentions["clause"])
    speakers = coded(mentions["speaker"])
    turns = np.cumsum(np.diff(speakers, prepend=0) != 0)
    gaps = [np.abs(each[anaphors] - each[antecedents]) for each in (sentences, clauses, turns, starts)]
    return [
        *(np.log1p(np.minimum(gap, 500)) / 2 for gap in (*gaps, anaphors - antecedents)),
        *(gap == steps for gap in gaps[:3] for steps in (0, 1)),
        starts[anaphors] == starts[antecedents],
        ends[anaphors] == ends[antecedents],
        starts[anaphors] == ends[antecedents],
        starts[anaphors] < ends[antecedents],
    ]


def _matches(codes: dict[str, Array], anaphors: Array, antecedents: Array) -> Array:
    """For each attribute: 1 if equal, -1 if different, 0 if either is unknown."""
    table = np.array(list(codes.values()))
    ours, theirs = table[:, anaphors], table[:, antecedents]
    return np.where((ours == 0) | (theirs == 0), 0, np.where(ours == theirs, 1, -1))


def _overlaps(mentions: Mentions, anaphors: Array, antecedents: Array) -> list[Array]:
    """The share of each mention's last characters that the other has, and their common suffix."""
    tails = "".join([text[-_COMPARED_CHARS:].rjust(_COMPARED_CHARS, "\0") for text in mentions["text"]])
    chars = code_points(tails).reshape(-1, _COMPARED_CHARS).T
    lengths = (chars > 0).sum(axis=0)
    ours, theirs = chars.take(anaphors, axis=1), chars.take(antecedents, axis=1)
    equal = (ours[:, None] == theirs) & (ours > 0)[:, None]
    covered = equal.any(axis=1).sum(axis=0) / lengths[anaphors]
    covers = equal.any(axis=0).sum(axis=0) / lengths[antecedents]
    suffix = np.logical_and.accumulate(((ours == theirs) & (ours > 0))[::-1]).sum(axis=0)
    return [covered, covers, covered == 1, covers == 1, suffix / 4]


def _rates(state: State, anaphors: Array, antecedents: Array) -> list[Array]:
    columns = []
    for name in ("head_pair", "string_pair"):
        found = map(pair_scores(state, name).score, anaphors.tolist(), antecedents.tolist())
        rates = np.array([rate or 0 for rate in found])
        columns += [rates > 0, np.sqrt(rates)]
    return columns
