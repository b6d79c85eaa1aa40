"""Pair scores from the everyday network, which has already weighed whole entities."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from hansieve.archive import Array
from hansieve.mention.attributes.learned import proposals_of
from hansieve.mention.table import Mentions
from hansieve.models.characters import run_cuts
from hansieve.models.scorer import sigmoid
from hansieve.sieves.indexes import Candidates, Rows, among
from hansieve.sieves.scores.pairs import linked_rows
from hansieve.sieves.scores.partitions import choice_probabilities
from hansieve.sieves.scores.registry import pair_score
from hansieve.sieves.state import State

NEGLIGIBLE = 0.01
_SAME = 0.99  # the score of a name and itself


class Choices:
    """Each anaphor's likely antecedents and their probabilities, in flat arrays: a book has millions."""

    def __init__(self, mentions: Mentions) -> None:
        proposals = proposals_of(mentions)
        chances = choice_probabilities(proposals.links[:, 0], proposals.link_logits)
        rows = linked_rows(mentions)
        kept = (rows >= 0).all(axis=1) & (chances > NEGLIGIBLE / 3)
        anaphors = rows[kept, 0]
        self.antecedents = _compact(rows[kept, 1])
        self.chances = array("d", chances[kept].tobytes())
        cuts = run_cuts(anaphors)  # an anaphor's links stand together
        owners, bounds = anaphors[cuts[:-1]], np.zeros((2, len(mentions)), dtype=np.intc)
        bounds[:, owners] = cuts[:-1], cuts[1:]
        self.anaphors, self.starts, self.ends = map(_compact, (owners, *bounds))

    def __contains__(self, anaphor: int) -> bool:
        return self.ends[anaphor] > 0

    def __getitem__(self, anaphor: int) -> Iterator[tuple[int, float]]:
        start, end = self.starts[anaphor], self.ends[anaphor]
        return zip(self.antecedents[start:end], self.chances[start:end], strict=True)


def _compact(numbers: Array) -> "array[int]":
    return array("i", numbers.astype(np.intc).tobytes())


def choices_of(state: State) -> Choices:
    return state.once("choices", lambda: Choices(state.mentions))


class PooledLinks:
    """Antecedents of one entity are no rivals, so they pool their chances.

    The entities are those built so far, as they would grow if each mention in turn took its likeliest.
    """

    def __init__(self, state: State) -> None:
        choices, of, is_first = choices_of(state), state.entities.of, state.entities.is_first
        self._choices, self._scores = choices, array("d", [0]) * len(choices.chances)
        unlinked = filter(is_first.__getitem__, choices.anaphors)
        joins: dict[int, int] = {}
        for anaphor in sorted(unlinked, key=state.mentions["turn"].__getitem__):
            options = [(joins.get(of[row], of[row]), chance) for row, chance in choices[anaphor]]
            totals: defaultdict[int, float] = defaultdict(float)
            for entity, chance in options:
                totals[entity] += chance
            for place, (entity, chance) in enumerate(options, choices.starts[anaphor]):
                self._scores[place] = 0.99 * totals[entity] + 0.01 * chance  # its likeliest stays ahead
            best = max(totals, key=totals.__getitem__)
            if totals[best] > 1 - sum(totals.values()):
                joins[of[anaphor]] = best

    def score(self, anaphor: int, antecedent: int) -> float:
        choices = self._choices
        try:
            place = choices.antecedents.index(antecedent, choices.starts[anaphor], choices.ends[anaphor])
        except ValueError:
            return 0
        return self._scores[place]

    def candidates(self, anaphors: Rows, antecedents: Rows, above: float) -> Candidates:
        choices, scores = self._choices, self._scores
        places = ((row, range(choices.starts[row], choices.ends[row])) for row in anaphors)
        listed = {
            anaphor: likely
            for anaphor, own in places
            if (likely := [choices.antecedents[place] for place in own if scores[place] > above])
        }
        return among(listed, anaphors, antecedents)


class NamePairs:
    def __init__(self, state: State) -> None:
        mentions, self._of, self._pool = state.mentions, state.entities.of, state.pool("name")
        self._names = names = mentions["name"]
        proposals, rows = proposals_of(mentions), linked_rows(mentions)
        distinct = ["", *dict.fromkeys(filter(None, names))]
        numbers = {name: number for number, name in enumerate(distinct)}
        ours, theirs = np.array([*(numbers.get(name, 0) for name in names), 0], dtype=np.int32)[rows].T
        kept = (ours > 0) & (theirs > 0) & (ours != theirs)
        keys = np.minimum(ours, theirs)[kept] * np.int64(len(distinct)) + np.maximum(ours, theirs)[kept]
        pairs, groups = np.unique(keys, return_inverse=True)
        means = np.bincount(groups, sigmoid(proposals.pair_logits[kept])) / np.bincount(groups)
        self._means: defaultdict[str, dict[str, float]] = defaultdict(dict)
        for pair, mean in zip(pairs.tolist(), means.tolist(), strict=True):
            first, second = distinct[pair // len(distinct)], distinct[pair % len(distinct)]
            self._means[first][second] = self._means[second][first] = mean

    def score(self, anaphor: int, antecedent: int) -> float | None:
        ours = self._pool[self._of[anaphor]]
        if not ours or not (theirs := self._pool[self._of[antecedent]]):
            return None
        return max(
            self._means[one].get(other, _SAME if one == other else 0) for one in ours for other in theirs
        )

    def candidates(self, anaphors: Rows, antecedents: Rows, above: float) -> Candidates:
        """For each likely other name, its nearest earlier mention."""
        bearers = defaultdict(list)
        for row in antecedents:
            bearers[self._names[row]].append(row)
        likely = {
            name: [bearers[other] for other, mean in means.items() if mean > above]
            for name, means in self._means.items()
        }
        return {
            row: sorted(rows[place - 1] for rows in others if (place := bisect_left(rows, row)))
            for row in anaphors
            if (others := likely.get(self._names[row]))
        }


@pair_score("network", indexed_from=NEGLIGIBLE, over_entity=True)
def alias(state: State) -> NamePairs:
    """That two named entities are one: the network's mean verdict on the likeliest pair of their names."""
    return NamePairs(state)
