"""Left-to-right search among partitions, and what it knows of the entities built so far."""

from typing import NamedTuple

import numpy as np

from hansieve.archive import Array
from hansieve.baselines.cases import Case
from hansieve.baselines.parts import Links

NO_MENTION = -1
SIZES = np.array([1, 2, 4])  # an entity has a flag for each that it exceeds


class Entities(NamedTuple):
    """For each hypothesis and each of an anaphor's candidates, the entity that the candidate is in."""

    labels: Array
    together: Array  # (hypotheses, candidates, candidates)
    flags: Array  # those that some pair with a member of the entity has, and then its size

    @classmethod
    def of(cls, partitions: Array, antecedents: Array, pair_flags: Array) -> "Entities":
        """`partitions` covers the mentions before the anaphor, and `pair_flags` is of floats."""
        labels = partitions[:, antecedents]
        together = labels[:, :, None] == labels[:, None, :]
        sizes = (partitions[:, None, :] == labels[:, :, None]).sum(axis=2)
        pooled = together.astype(np.float32) @ pair_flags > 0
        return cls(labels, together, np.concatenate([pooled, sizes[:, :, None] > SIZES], axis=2))

    def once_each(self, scores: Array) -> Array:
        """An entity is as good as its best candidate; the others, and what is no mention, get -inf."""
        if not scores.size:
            return scores
        best = np.where(self.together, scores[:, None, :], -np.inf).argmax(axis=2)
        return np.where((best == np.arange(scores.shape[1])) & (self.labels != NO_MENTION), scores, -np.inf)


class Beam:
    """The best partitions of the mentions so far. An entity is known by the row of its first mention."""

    def __init__(self, case: Case, width: int, margin: float = np.inf) -> None:
        self._case, self._width, self._margin = case, width, margin
        self.partitions = np.empty((1, 0), np.int64)
        self.scores = np.zeros(1)
        self._steps: list[tuple[Array, Array, Array]] = []

    def best_options(self, gains: Array) -> tuple[Array, Array]:
        """The hypotheses to extend, and how. The options are each candidate, a new entity, and no mention."""
        totals = (self.scores[:, None] + gains).ravel()
        best = np.argsort(-totals, kind="stable")[: self._width]
        return np.divmod(best[totals[best] > totals[best[0]] - self._margin], gains.shape[1])

    def extend(
        self, parents: Array, options: Array, gains: Array, entities: Entities, chances: Array
    ) -> None:
        """`chances` has the confidence of each link, which is only recorded."""
        row, count = self.partitions.shape[1], entities.labels.shape[1]
        others = np.broadcast_to([row, NO_MENTION], (len(self.scores), 2))
        labels = np.concatenate([entities.labels, others], axis=1)[parents, options]
        self.partitions = np.concatenate([self.partitions[parents], labels[:, None]], axis=1)
        self.scores = self.scores[parents] + gains[parents, options]
        self._steps.append((parents, np.where(options < count, options, -1), chances))

    def links(self) -> Links:
        found, hypothesis = [], int(self.scores.argmax())
        for row, (parents, options, chances) in reversed(list(enumerate(self._steps))):
            hypothesis, option = parents[hypothesis], options[hypothesis]
            if option >= 0:
                antecedent = self._case.antecedents[self._case.starts[row] + option]
                found.append((row, antecedent, chances[hypothesis, option]))
        anaphors, antecedents, confidences = np.array(found[::-1]).reshape(-1, 3).T
        return Links(anaphors.astype(np.int64), antecedents.astype(np.int64), confidences)
