"""Pair scores from the everyday network, which has already weighed whole entities."""

from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise

import numpy as np

from hansieve.mention.attributes.learned import proposals_of
from hansieve.models.scorer import sigmoid
from hansieve.sieves.indexes import Candidates, Rows, among
from hansieve.sieves.scores.pairs import linked_rows
from hansieve.sieves.scores.partitions import choice_probabilities
from hansieve.sieves.scores.registry import pair_score
from hansieve.sieves.state import State

NEGLIGIBLE = 0.01
_SAME = 0.99  # the score of a name and itself
Choices = dict[int, list[tuple[int, float]]]  # for each anaphor, its antecedents and their probabilities


def choices_of(state: State) -> Choices:
    def gather() -> Choices:
        proposals, rows = proposals_of(state.mentions), linked_rows(state.mentions)
        chances = choice_probabilities(proposals.links[:, 0], proposals.link_logits)
        kept = (rows >= 0).all(axis=1) & (chances > NEGLIGIBLE / 3)
        anaphors, antecedents = rows[kept].T
        options = list(zip(antecedents.tolist(), chances[kept].tolist(), strict=True))
        cuts = np.flatnonzero(np.diff(anaphors, prepend=-1, append=-1))  # an anaphor's links stand together
        owners = anaphors[cuts[:-1]].tolist()
        return {
            row: options[first:last]
            for row, (first, last) in zip(owners, pairwise(cuts.tolist()), strict=True)
        }

    return state.once("choices", gather)


class PooledLinks:
    """Antecedents of one entity are no rivals, so they pool their chances.

    The entities are those built so far, as they would grow if each mention in turn took its likeliest.
    """

    def __init__(self, state: State) -> None:
        choices, of, is_first = choices_of(state), state.entities.of, state.entities.is_first
        self._scores: dict[int, dict[int, float]] = {}
        joins: dict[int, int] = {}
        for anaphor in sorted(choices, key=state.mentions["turn"].__getitem__):
            if not is_first[anaphor]:  # it has its link
                continue
            totals: defaultdict[int, float] = defaultdict(float)
            entities = [joins.get(of[antecedent], of[antecedent]) for antecedent, _ in choices[anaphor]]
            for entity, (_, chance) in zip(entities, choices[anaphor], strict=True):
                totals[entity] += chance
            self._scores[anaphor] = {
                antecedent: 0.99 * totals[entity] + 0.01 * chance  # the likeliest of an entity stays ahead
                for entity, (antecedent, chance) in zip(entities, choices[anaphor], strict=True)
            }
            best = max(totals, key=totals.__getitem__)
            if totals[best] > 1 - sum(totals.values()):
                joins[of[anaphor]] = best

    def score(self, anaphor: int, antecedent: int) -> float:
        return self._scores[anaphor].get(antecedent, 0) if anaphor in self._scores else 0

    def candidates(self, anaphors: Rows, antecedents: Rows, above: float) -> Candidates:
        listed = {
            anaphor: [row for row, score in self._scores[anaphor].items() if score > above]
            for anaphor in anaphors
            if anaphor in self._scores
        }
        return among(listed, anaphors, antecedents)


class NamePairs:
    def __init__(self, state: State) -> None:
        mentions, self._of, self._pool = state.mentions, state.entities.of, state.pool("name")
        self._names = names = mentions["name"]
        proposals, rows = proposals_of(mentions), linked_rows(mentions)
        is_named = np.array([*map(bool, names), False])
        kept = is_named[rows].all(axis=1)
        votes: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
        for (one, other), vote in zip(
            rows[kept].tolist(), sigmoid(proposals.pair_logits[kept]).tolist(), strict=True
        ):
            if names[one] != names[other]:
                votes[min(names[one], names[other]), max(names[one], names[other])].append(vote)
        self._means: defaultdict[str, dict[str, float]] = defaultdict(dict)
        for (first, second), cast in votes.items():
            self._means[first][second] = self._means[second][first] = sum(cast) / len(cast)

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
