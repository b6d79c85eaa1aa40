"""What the rankers know of whole entities: those built so far, and those that earlier scores suggest."""

from collections.abc import Iterator

import numpy as np

from hansieve.archive import Array
from hansieve.mention.table import Mentions
from hansieve.models.search import roots
from hansieve.sieves.scores.pairs import Features, Pairs, named

_PROFILED = {
    "kind": ("pronoun", "name", "nominal"),
    "person": ("first", "second", "third"),
    "number": ("singular", "plural"),
    "marked_gender": ("male", "female"),
    "gender": ("male", "female"),
    "animacy": ("animate", "inanimate"),
}
_OF_ENTITY = ("size", "first", *(f"{name}={value}" for name in _PROFILED for value in _PROFILED[name]))


def choice_probabilities(anaphors: Array, logits: Array) -> Array:
    """A softmax over each anaphor's antecedents and "none", whose logit is 0."""
    odds = np.exp(np.minimum(logits, 40).astype(np.float64))
    probabilities: Array = odds / (1 + np.bincount(anaphors, odds)[anaphors])
    return probabilities


def suggested(pairs: Pairs, logits: Array, entities: Array) -> Array:
    """The partition if each entity's first mention took its best antecedent, where that beats none."""
    rows = np.arange(len(entities))
    first = np.full(len(entities), len(entities))
    np.minimum.at(first, entities, rows)
    parents = first[entities]
    order = np.argsort(logits, kind="stable")
    order = order[(logits[order] > 0) & (parents == rows)[pairs.anaphors[order]]]
    parents[pairs.anaphors[order]] = pairs.antecedents[order]  # of repeated writes the last, and best, stays
    return roots(parents)


def grouped_sums(keys: Array, values: Array) -> Array:
    """For each item, the sum over the items that have its key."""
    groups = np.unique(keys, return_inverse=True)[1]
    sums: Array = np.bincount(groups, values)[groups]
    return sums


def profiles(mentions: Mentions) -> Array:
    """One column for each value of each profiled attribute, shaped (values, mentions)."""
    columns = {name: np.array(mentions[name], dtype=object) for name in _PROFILED}
    return np.array([columns[name] == value for name in _PROFILED for value in _PROFILED[name]])


def entity_features(view: str, partition: Array, profile: Array) -> Features:
    """For each mention: its entity's size, its own place in it, and the entity's share of each value."""
    size = len(partition)
    sizes = np.bincount(partition, minlength=size)[partition]
    values, rows = np.nonzero(profile)
    totals = np.bincount(values * size + partition[rows], minlength=profile.size).reshape(profile.shape)
    order = np.argsort(partition, kind="stable")
    places = np.empty(size)
    places[order] = np.arange(size) - np.searchsorted(partition[order], partition[order])
    block = np.vstack([np.log(np.minimum(sizes, 50)) / 2, places == 0, np.sqrt(totals[:, partition] / sizes)])
    return named(view, _OF_ENTITY, block.astype(np.float32))


def entity_pair_features(view: str, pairs: Pairs, partition: Array, logits: Array, chosen: Array) -> Features:
    """How strongly each chosen anaphor, and its entity, are drawn to the antecedent's whole entity."""
    return {
        f"{view}:{name}": each.astype(np.float16)
        for name, each in _attractions(pairs, partition, logits, chosen)
    }


def _attractions(pairs: Pairs, partition: Array, logits: Array, chosen: Array) -> Iterator[tuple[str, Array]]:
    """One feature at a time, since a long document has a million pairs."""
    size = len(partition)
    ours, theirs = partition[pairs.anaphors], partition[pairs.antecedents]
    chances = choice_probabilities(pairs.anaphors, logits)
    groups = np.unique(np.minimum(ours, theirs) * size + np.maximum(ours, theirs), return_inverse=True)[1]
    strongest = np.full(len(groups), -10, dtype=np.float32)
    np.maximum.at(strongest, groups, logits)
    totals, means = np.bincount(groups, chances), np.bincount(groups, logits) / np.bincount(groups)
    anaphors, ours, theirs, chances, groups = (
        each[chosen] for each in (pairs.anaphors, ours, theirs, chances, groups)
    )

    # Sorted by entity and then by row, an entity's mentions before a given row are found by bisection.
    members = np.sort(partition * size + np.arange(size))
    before = members.searchsorted(theirs * size + anaphors)
    latest = members[before - 1] % size
    yield "joined", ours == theirs
    yield "chance", chances
    yield "pooled_chance", grouped_sums(anaphors * size + theirs, chances)
    yield "total_chance", np.log1p(totals[groups])
    yield "mean_logit", means[groups] / 4
    yield "best_logit", strongest[groups] / 4
    yield "earlier_mentions", np.log(np.minimum(before - members.searchsorted(theirs * size), 50)) / 2
    yield "since_latest", np.log(np.minimum(anaphors - latest, 500)) / 2
    yield "is_latest", latest == pairs.antecedents[chosen]
    for name in ("text", "head", "name"):
        codes = pairs.codes[name]
        held = np.sort(partition * (size + 1) + codes)
        wanted = theirs * (size + 1) + codes[anaphors]
        # Skip one holder of the value if the anaphor itself is in that entity.
        found = held.take(held.searchsorted(wanted) + (ours == theirs), mode="wrap")
        yield f"has_{name}", (found == wanted) & (codes[anaphors] > 0)
