"""Haghighi & Klein 2007: a Dirichlet-process mixture of entities, with salience. It reads no chains.

An entity emits the head of each full mention, and the gender, number, animacy and person that any mention
shows, each from a distribution of its own around one that the corpus shares. How salient the entity is
decides whether the mention is a pronoun, a name or a nominal.
"""

from collections.abc import Callable

import numpy as np

from hansieve.archive import Array
from hansieve.baselines.cases import Case
from hansieve.baselines.decoders.links import links_within, log_odds
from hansieve.baselines.parts import Evidence, Lessons, Links
from hansieve.baselines.stored import Parameters, hashed, look_up, tally

_KINDS = ("pronoun", "name", "nominal")
_RANKS = np.array([0, 1, 1, 2, 2, 2])  # the most active entities are top, high or middling;
_LOW, _UNSEEN = 3, 4  # the rest are low, or not yet mentioned
_KINDS_PRIOR = np.array([[6, 2, 2], [4, 3, 3], [2, 4, 4], [0.5, 5, 5], [0.1, 4, 6]])  # by salience
_ACTIVITY = 0.5 ** np.arange(20)[::-1]  # of the last mentions
# How far an entity strays in head, gender, number, animacy and person.
_SMOOTHING = np.array([0.001, 0.05, 0.05, 0.05, 0.01])
_CONCENTRATION = 1.0
_ROUNDS = 3
SWEEPS = 2  # of sampling; one more then takes the likeliest entity


def _emissions(case: Case) -> list[list[str | None]]:
    mentions = case.mentions
    voices = zip(mentions["person"], mentions["speaker"], mentions["addressee"], strict=True)
    columns = [
        [
            None if kind == "pronoun" else head
            for kind, head in zip(mentions["kind"], mentions["head"], strict=True)
        ],
        *(mentions[f"marked_{name}"] for name in ("gender", "number", "animacy")),
        [
            {"first": f"I {speaker}", "second": f"you {hearer}"}.get(person, person)
            for person, speaker, hearer in voices
        ],
    ]
    return [[value and f"{number} {value}" for value in column] for number, column in enumerate(columns)]


class _Sampler:
    """Collapsed Gibbs sampling of each mention's entity."""

    def __init__(self, case: Case, model: Parameters, concentration: float) -> None:
        self._size, self._concentration, self._kind_rates = case.size, concentration, model["kinds"]
        self.kinds = np.array([_KINDS.index(kind) for kind in case.mentions["kind"]])
        numbers: dict[str, int] = {}
        shown = [
            [
                (column, numbers.setdefault(value, len(numbers)))
                for column, value in enumerate(values)
                if value
            ]
            for values in zip(*_emissions(case), strict=True)
        ]
        self._shown = [np.array(each, np.int64).reshape(-1, 2).T for each in shown]
        self._frequencies, self._totals = look_up(model["values"], hashed(numbers)) + 1, model["totals"] + 1
        self._values = np.zeros((len(numbers), case.size), np.float32)
        self._columns = np.zeros((len(_SMOOTHING), case.size), np.float32)
        self._members = np.zeros(case.size)
        self.entities = np.full(case.size, -1)
        self.saliences = np.zeros(case.size, np.int64)

    def _count(self, row: int, change: int) -> None:
        (columns, values), entity = self._shown[row], self.entities[row]
        self._values[values, entity] += change
        self._columns[columns, entity] += change
        self._members[entity] += change

    def _saliences(self, row: int) -> Array:
        saliences = np.full(self._size, _UNSEEN)
        saliences[self.entities[:row]] = _LOW
        recent = self.entities[max(0, row - len(_ACTIVITY)) : row]
        activity = np.bincount(recent, _ACTIVITY[len(_ACTIVITY) - len(recent) :])
        active = np.argsort(-activity)[: min(len(_RANKS), np.count_nonzero(activity))]
        saliences[active] = _RANKS[: len(active)]
        return saliences

    def sweep(self, chance: np.random.Generator | None) -> None:
        for row, (columns, values) in enumerate(self._shown):
            if self.entities[row] >= 0:
                self._count(row, -1)
            prior, saliences = self._members.copy(), self._saliences(row)
            prior[prior.argmin()] = self._concentration  # an empty place stands for a new entity
            smoothing = _SMOOTHING[columns, None]
            shared = (self._frequencies[values] / self._totals[columns])[:, None]
            emitting = (self._values[values] + smoothing * shared) / (self._columns[columns] + smoothing)
            odds = prior * emitting.prod(axis=0) * self._kind_rates[saliences, self.kinds[row]]
            entity = (odds / chance.exponential(size=self._size) if chance else odds).argmax()
            self.entities[row], self.saliences[row] = entity, saliences[entity]
            self._count(row, 1)

    def run(self, chance: np.random.Generator) -> "_Sampler":
        for each in (*[chance] * SWEEPS, None):
            self.sweep(each)
        return self


def fit(lessons: Lessons, _: Callable[[Case], Evidence]) -> Parameters:
    cases, chance = [each.case for each in lessons.corpus], lessons.chance()
    emitted = [[list(filter(None, column)) for column in _emissions(case)] for case in cases]
    model = {
        "values": tally(hashed(value for columns in emitted for column in columns for value in column)),
        "totals": np.sum([list(map(len, columns)) for columns in emitted], axis=0),
        "kinds": _KINDS_PRIOR / _KINDS_PRIOR.sum(axis=1, keepdims=True),
    }
    for round_number in range(_ROUNDS):
        batch = cases[round_number::_ROUNDS]
        counts = _KINDS_PRIOR * (1 + len(batch))
        for case in batch:
            sampler = _Sampler(case, model, _CONCENTRATION * case.size).run(chance)
            np.add.at(counts, (sampler.saliences, sampler.kinds), 1)
        model["kinds"] = counts / counts.sum(axis=1, keepdims=True)
    return model


def decode(model: Parameters, evidence: Evidence, threshold: float) -> Links:
    """The threshold's odds scale the concentration, which is the readiness to start a new entity."""
    case = evidence.case
    concentration = _CONCENTRATION * case.size * float(np.exp(log_odds(threshold)))
    return links_within(case, _Sampler(case, model, concentration).run(np.random.default_rng(0)).entities)
