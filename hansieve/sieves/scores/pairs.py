"""The pairs that the rankers score, and what they know of each pair apart from the entities so far."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache, cached_property
from itertools import chain, count

import numpy as np

from hansieve.archive import Array
from hansieve.mention.attributes.learned import proposals_of
from hansieve.mention.relations import RELATIONS
from hansieve.mention.table import Mentions
from hansieve.models.proposals import UNPROPOSED_LOGIT
from hansieve.models.search import places_in_runs
from hansieve.models.vocabulary import code_points, find
from hansieve.sieves.scores.registry import pair_scores
from hansieve.sieves.state import State

_FROM_NETWORK = 8  # antecedents for each anaphor
_FROM_RULE = 2
_TRIED_FOR_RULE = 5
_COMPARED_CHARS = 8  # at the end of each mention
_FAR = 500
_REPEATED = ("text", "head", "head_position")
_MATCHED = (
    *(*_REPEATED, "name", "first_word", "last_char", "speaker"),
    *("name_type", "person", "number", "gender", "animacy"),
)
_RELATIONS = ("nested", "copula", "conjunct", "subject", "spoken_by", "spoken_to")
_COUNTED = ("head_pair", "string_pair")
_PLACES = ("sentence", "clause", "turn", "word", "row", "end")
Names = tuple[str, ...]
# Blocks with a row for each name, since a document's arrays are so short that their number decides the time.
Features = dict[Names, Array]


@cache
def named(group: str, *names: str) -> Names:
    """A ranker's file names the features that it reads in this way."""
    return tuple(f"{group}:{name}" for name in names)


def joined(features: Features) -> Features:
    """The same as one block."""
    return {sum(features, ()): np.concatenate([*features.values()], dtype=np.float32)}


def coded(values: Sequence[Hashable]) -> Array:
    """Equal values get equal numbers, and None gets 0."""
    numbers: dict[Hashable, int] = {None: 0}
    return np.fromiter(map(numbers.setdefault, values, count(1)), np.int64, len(values))


class Pairs:
    """Sorted by anaphor and then by antecedent, which always comes earlier."""

    def __init__(self, state: State, rule_names: Sequence[str]) -> None:
        self._state = state
        mentions, size = state.mentions, len(state.mentions)
        self._codes = np.array([coded(mentions[name]) for name in _MATCHED], dtype=np.int32)
        self.codes = dict(zip(_MATCHED, self._codes, strict=True))
        proposed, logits = _network_links(mentions)
        by_anaphor = np.lexsort((-logits, proposed // size))
        best = by_anaphor[places_in_runs(proposed[by_anaphor] // size) < _FROM_NETWORK]
        fired = [_keys(_firings(state, name), size) for name in rule_names]
        repeated = _nearest_with_same(self._codes[: len(_REPEATED)])
        keys = np.sort(np.concatenate([proposed[best], repeated, np.fromiter(chain(*fired), np.int64)]))
        keys = keys[places_in_runs(keys) == 0]
        self.anaphors, self.antecedents = np.divmod(keys, size)

        # A pair that is not among the keys is found at 0, a spare place that is then cut off.
        network_logits = np.full(len(keys) + 1, UNPROPOSED_LOGIT - 1, dtype=np.float32)
        network_logits[find(keys, proposed)] = logits
        self.network_logits = network_logits[1:]
        listed = [*fired, *(_keys(RELATIONS[name](mentions), size) for name in _RELATIONS)]
        flags = np.zeros((len(listed), len(keys) + 1), dtype=bool)
        lists = np.arange(len(listed)).repeat([len(pairs) for pairs in listed])
        flags[lists, find(keys, np.fromiter(chain(*listed), np.int64))] = True
        self._flags = flags[:, 1:]
        self.is_fired = self._flags[: len(fired)].any(axis=0)
        self._flag_names = named("holds", *rule_names, *_RELATIONS)
        self._described: tuple[Array, Features] = keys[:0], {}

    def features(self, chosen: Array) -> Features:
        """Those of the chosen pairs. A second ranker mostly asks for some of those that the first did."""
        earlier, features = self._described
        if features and (places := find(earlier, chosen)).all():
            return {names: block.take(places - 1, axis=1) for names, block in features.items()}
        self._described = chosen, joined(self._features(chosen))
        return self._described[1]

    def _features(self, chosen: Array) -> Features:
        anaphors, antecedents = self.anaphors[chosen], self.antecedents[chosen]
        logits = self.network_logits[chosen]
        ours, theirs = self._codes.take(anaphors, axis=1), self._codes.take(antecedents, axis=1)
        # For each attribute: 1 if equal, -1 if different, 0 if either is unknown.
        matches = (np.minimum(ours, theirs) > 0) * (2 * (ours == theirs).view(np.int8) - 1)
        return {
            named("network", "logit", "unproposed"): np.array([logits / 4, logits < UNPROPOSED_LOGIT]),
            self._flag_names: self._flags.take(chosen, axis=1),
            **self._distances(anaphors, antecedents),
            named("match", *_MATCHED): matches,
            **self._overlaps(anaphors, antecedents),
            **self._rates(anaphors.tolist(), antecedents.tolist()),
        }

    @cached_property
    def _places(self) -> Array:
        """A row for each of `_PLACES`."""
        mentions = self._state.mentions
        starts, ends = zip(*mentions.spans, strict=True)
        speakers = self.codes["speaker"]
        turns = (speakers != np.concatenate([[0], speakers[:-1]])).cumsum()
        rows = np.arange(len(mentions))
        return np.array([mentions["sentence"], mentions["clause"], turns, starts, rows, ends], dtype=np.int32)

    def _distances(self, anaphors: Array, antecedents: Array) -> Features:
        ours, theirs = self._places.take(anaphors, axis=1), self._places.take(antecedents, axis=1)
        gaps = np.abs(ours - theirs)
        return {
            named("distance", *_PLACES[:5]): np.log1p(np.minimum(gaps[:5], _FAR), dtype=np.float32) / 2,
            named("same", *_PLACES): gaps == 0,
            named("next", *_PLACES[:3]): gaps[:3] == 1,
            named("starts", "after", "inside"): np.array([ours[3] == theirs[5], ours[3] < theirs[5]]),
        }

    @cached_property
    def _tails(self) -> Array:
        texts = self._state.mentions["text"]
        tails = "".join([text[-_COMPARED_CHARS:].rjust(_COMPARED_CHARS, "\0") for text in texts])
        return code_points(tails).reshape(-1, _COMPARED_CHARS).T.copy()

    def _overlaps(self, anaphors: Array, antecedents: Array) -> Features:
        """The share of each mention's last characters that the other has, and their common suffix."""
        ours, theirs = self._tails.take(anaphors, axis=1), self._tails.take(antecedents, axis=1)
        present = ours > 0
        equal = (ours[:, None] == theirs) & present[:, None]
        covered = equal.any(axis=1).sum(axis=0) / np.maximum(present.sum(axis=0), 1)
        covers = equal.any(axis=0).sum(axis=0) / np.maximum((theirs > 0).sum(axis=0), 1)
        suffix = np.logical_and.accumulate(((ours == theirs) & present)[::-1]).sum(axis=0)
        names = named("chars", "covered", "covers", "all_covered", "covers_all", "suffix")
        return {names: np.array([covered, covers, covered == 1, covers == 1, suffix / 4])}

    def _rates(self, anaphors: list[int], antecedents: list[int]) -> Features:
        scores = [pair_scores(self._state, name).score for name in _COUNTED]
        rates = np.array([[rate or 0 for rate in map(score, anaphors, antecedents)] for score in scores])
        return {named("counted", *_COUNTED): rates > 0, named("rate", *_COUNTED): np.sqrt(rates)}


def _keys(pairs: Iterable[tuple[int, int]], size: int) -> list[int]:
    """One number for each pair, whichever way round it was given."""
    return [one * size + other if one > other else other * size + one for one, other in pairs]


def linked_rows(mentions: Mentions) -> Array:
    """The network's links as rows; -1 stands for a proposal that was pruned."""
    proposals = proposals_of(mentions)
    row_of = np.full(len(proposals.spans) + 1, -1)
    row_of[mentions["proposal"]] = np.arange(len(mentions))
    rows: Array = row_of[proposals.links]
    return rows


def _network_links(mentions: Mentions) -> tuple[Array, Array]:
    anaphors, antecedents = linked_rows(mentions).T
    kept = (anaphors >= 0) & (antecedents >= 0)
    return (anaphors * len(mentions) + antecedents)[kept], proposals_of(mentions).link_logits[kept]


def _firings(state: State, name: str) -> list[tuple[int, int]]:
    """For each anaphor, the nearest antecedents that a written rule accepts."""
    pairs: list[tuple[int, int]] = []
    rule = state.evidence[name]
    if candidates := rule.candidates(state):
        test = rule.test(state)
        for anaphor, antecedents in candidates.items():
            pairs += [(anaphor, row) for row in antecedents[-_TRIED_FOR_RULE:] if test(anaphor, row)][
                -_FROM_RULE:
            ]
    return pairs


def _nearest_with_same(codes: Array) -> Array:
    """Each mention with the last two before it that have its value, for each row of values."""
    order, ordered = np.argsort(codes, axis=1, kind="stable"), np.sort(codes, axis=1)
    size = codes.shape[1]
    return np.concatenate(
        [
            (order[:, back:] * size + order[:, :-back])[ordered[:, back:] == ordered[:, :-back]]
            for back in (1, 2)
        ]
    )
