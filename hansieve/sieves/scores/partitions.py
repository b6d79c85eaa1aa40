"""What the rankers know of whole entities: those built so far, and those that earlier scores suggest."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from hansieve.archive import Array
from hansieve.mention.table import Mentions
from hansieve.models.characters import changes
from hansieve.models.search import roots
from hansieve.sieves.scores.pairs import Features, Names, Pairs, named

_PROFILED = {
    "kind": ("pronoun", "name", "nominal"),
    "person": ("first", "second", "third"),
    "number": ("singular", "plural"),
    "marked_gender": ("male", "female"),
    "gender": ("male", "female"),
    "animacy": ("animate", "inanimate"),
}
_OF_ENTITY = ("size", "first", *(f"{name}={value}" for name in _PROFILED for value in _PROFILED[name]))
_VIEWS = ("built", "suggested")
_HELD = ("text", "head", "name")


def choice_probabilities(anaphors: Array, logits: Array) -> Array:
    """A softmax over each anaphor's antecedents and "none", whose logit is 0."""
    odds = np.exp(np.minimum(logits, 40).astype(np.float64))
    probabilities: Array = odds / (1 + np.bincount(anaphors, odds)[anaphors])
    return probabilities


def by_first_mention(entities: Sequence[int]) -> Array:
    """The same partition, in which each entity is known by its first row."""
    firsts: dict[int, int] = {}
    return np.fromiter(map(firsts.setdefault, entities, count()), np.int64, len(entities))


def suggested(pairs: Pairs, logits: Array, built: Array) -> Array:
    """The partition if each entity's first mention took its best antecedent, where that beats none."""
    (likely,) = ((logits > 0) & (built[pairs.anaphors] == pairs.anaphors)).nonzero()
    order = likely[logits[likely].argsort(kind="stable")]
    parents = built.copy()
    parents[pairs.anaphors[order]] = pairs.antecedents[order]  # of repeated writes the last, and best, stays
    return roots(parents)


def _groups(keys: Array) -> Array:
    """Equal keys get equal numbers, which are less than the number of keys."""
    order = keys.argsort()
    groups = np.empty_like(order)
    groups[order] = changes(keys[order]).cumsum() - 1
    return groups


def grouped_sums(keys: Array, values: Array) -> Array:
    """For each item, the sum over the items that have its key."""
    groups = _groups(keys)
    sums: Array = np.bincount(groups, values)[groups]
    return sums


def profiles(mentions: Mentions) -> Array:
    """One column for each value of each profiled attribute, shaped (values, mentions)."""
    columns = {name: np.fromiter(mentions[name], object) for name in _PROFILED}
    return np.array([columns[name] == value for name in _PROFILED for value in _PROFILED[name]])


def _by_view(names: Names, block: Array) -> Features:
    """From rows that hold the values of the first view, and then those of the second."""
    parts = block.reshape(len(names), len(_VIEWS), -1)
    return {named(view, *names): parts[:, number] for number, view in enumerate(_VIEWS)}


class Views:
    """The entities built so far, and those that the logits suggest.

    One pass describes both: the second view is laid after the first, as if it were a second document.
    """

    def __init__(self, pairs: Pairs, logits: Array, entities: Sequence[int]) -> None:
        self._pairs, self._logits = pairs, logits
        built = by_first_mention(entities)
        self._shifts = np.array([[0], [len(built)]])
        self._partition = np.concatenate([built, suggested(pairs, logits, built) + len(built)])

    def _twice(self, rows: Array) -> Array:
        """These rows in each view."""
        both: Array = (rows + self._shifts).ravel()
        return both

    def of_mentions(self, profile: Array) -> Features:
        """For each mention: its entity's size, its own place in it, and the entity's share of each value."""
        partition, size = self._partition, len(self._partition)
        sizes = np.bincount(partition)[partition]
        values, rows = np.concatenate([profile, profile], axis=1).nonzero()
        totals = np.bincount(values * size + partition[rows], minlength=len(profile) * size)
        shares = np.sqrt(totals.reshape(-1, size).take(partition, axis=1) / sizes)
        places = [np.log(np.minimum(sizes, 50)) / 2, partition == np.arange(size)]
        return _by_view(_OF_ENTITY, np.concatenate([places, shares], dtype=np.float32))

    def of_pairs(self, chosen: Array) -> Features:
        """How strongly each chosen anaphor, and its entity, are drawn to the antecedent's whole entity."""
        pairs = self._pairs
        anaphors, antecedents = self._twice(pairs.anaphors[chosen]), self._twice(pairs.antecedents[chosen])
        features = {
            "joined": self._partition[anaphors] == self._partition[antecedents],
            **self._attractions(chosen),
            **self._members(anaphors, antecedents),
        }
        return _by_view(tuple(features), np.array([*features.values()], dtype=np.float16))

    def _attractions(self, chosen: Array) -> dict[str, Array]:
        """From the logits of all pairs that lie between the same two entities."""
        pairs, size = self._pairs, len(self._partition)
        anaphors = self._twice(pairs.anaphors)
        ours, theirs = self._partition[anaphors], self._partition[self._twice(pairs.antecedents)]
        logits = np.concatenate([self._logits, self._logits])
        chances = choice_probabilities(anaphors, logits)
        groups = _groups(np.minimum(ours, theirs) * size + np.maximum(ours, theirs))
        strongest = np.full(len(groups), -10, dtype=np.float32)
        np.maximum.at(strongest, groups, logits)
        chosen = np.concatenate([chosen, chosen + len(pairs.anaphors)])
        wanted = groups[chosen]
        return {
            "chance": chances[chosen],
            "pooled_chance": grouped_sums(anaphors[chosen] * size + theirs[chosen], chances[chosen]),
            "total_chance": np.log1p(np.bincount(groups, chances)[wanted]),
            "mean_logit": np.bincount(groups, logits)[wanted] / np.bincount(groups)[wanted] / 4,
            "best_logit": strongest[wanted] / 4,
        }

    def _members(self, anaphors: Array, antecedents: Array) -> dict[str, Array]:
        """What the antecedent's entity holds."""
        partition, size = self._partition, len(self._partition)
        theirs = partition[antecedents]
        # Sorted by entity and then by row, an entity's mentions before a given row are found by bisection.
        members = np.sort(partition * size + np.arange(size))
        before = members.searchsorted(theirs * size + anaphors)
        latest = members[before - 1] % size
        features = {
            "earlier_mentions": np.log(np.minimum(before - members.searchsorted(theirs * size), 50)) / 2,
            "since_latest": np.log(np.minimum(anaphors - latest, 500)) / 2,
            "is_latest": latest == antecedents,
        }
        codes = np.array([self._pairs.codes[name] for name in _HELD])
        codes = np.concatenate([codes, codes], axis=1)
        attributes = np.arange(len(_HELD))[:, None] * size
        held = np.sort((attributes + partition) * size + codes, axis=None)
        own = codes.take(anaphors, axis=1)
        wanted = (attributes + theirs) * size + own
        # Skip one holder of the value if the anaphor itself is in that entity.
        found = held.take(held.searchsorted(wanted) + (partition[anaphors] == theirs), mode="wrap")
        return features | dict(
            zip([f"has_{name}" for name in _HELD], (found == wanted) & (own > 0), strict=True)
        )
