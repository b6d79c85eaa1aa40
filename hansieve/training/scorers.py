"""The pruner and the rankers: small networks over features, whose per-mention half is computed once."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from hansieve.archive import Archive, Array
from hansieve.mention.table import Mentions
from hansieve.models.scorer import FeatureNames, FeatureSpace, feature_names
from hansieve.models.search import IMPOSSIBLE, places_in_runs
from hansieve.training.export import export, exported_weights
from hansieve.training.network.losses import ranking_loss
from hansieve.training.network.modules import SharedDropout
from hansieve.training.optimisers import Optimiser

_CATEGORIES = (
    *("head", "first_word", "previous_word", "next_word", "last_char", "head_tag", "first_tag"),
    *("previous_tag", "next_tag", "label", "role", "kind", "name_type", "determiner", "genre", "given"),
)
_NUMBERS = (
    *("length", "characters", "crossings", "coordinated", "inner", "outer", "text_count", "head_count"),
    *("earlier_texts", "earlier_heads", "head_rate", "text_rate", "network_mention", "network_phrase"),
    *("network_anaphor", "network_antecedent", "best_rival", "best_twin", "speakers", "quoted"),
)
_RANKER_CATEGORIES = (*_CATEGORIES, "person", "number", "gender", "animacy")
_RANKER_NUMBERS = (*_NUMBERS, "mention", "anaphoric")
_FEWEST_DOCUMENTS = 25  # a rarer value would only be memorised; the network has already read the words
_EMBEDDING = 32
_BATCH_ROWS = 1500
_FEWEST_FURTHER_STEPS = 120  # a small corpus in full batches would end before the warm-up does

Instance = dict[str, Array]  # one document's inputs, and its `truth`


def feature_space(tables: Sequence[Mentions], *, for_pairs: bool) -> FeatureSpace:
    least = min(_FEWEST_DOCUMENTS, len(tables) // 20 + 1)
    categories = {}
    for name in _RANKER_CATEGORIES if for_pairs else _CATEGORIES:
        counts = Counter(value for mentions in tables for value in set(mentions[name]) - {None})
        categories[name] = sorted(value for value, count in counts.items() if count >= least)
    return FeatureSpace(categories, _RANKER_NUMBERS if for_pairs else _NUMBERS)


class Describer(nn.Module):
    """A mention's features as one vector."""

    def __init__(self, space: FeatureSpace, extra: int, width: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(
            space.size, _EMBEDDING, _weight=0.05 * torch.randn(space.size, _EMBEDDING)
        )
        inputs = _EMBEDDING + 2 * len(space.numbers) + extra
        self.layers = nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), SharedDropout(0.1))

    def forward(self, categories: Tensor, numbers: Tensor, *extra: Tensor) -> Tensor:
        if self.training:
            categories = categories * (torch.rand(categories.shape) > 0.1)
        # Counts are best seen on a log scale, and probabilities as logits.
        clipped = numbers.clamp(1e-4, 1 - 1e-4)
        views = [(numbers.clamp(max=60) + 2).log() - 1, (clipped / (1 - clipped)).log() / 4]
        described: Tensor = self.layers(torch.cat([self.embedding(categories).sum(1), *views, *extra], dim=1))
        return described


class Pruner(nn.Module):
    """The logits that a candidate is a mention, and that it has an antecedent."""

    def __init__(self, space: FeatureSpace, sample: Instance) -> None:
        super().__init__()
        self.describer = Describer(space, 0, 128)
        self.layers = nn.Sequential(nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, 2))

    def forward(self, categories: Tensor, numbers: Tensor) -> Tensor:
        logits: Tensor = self.layers(self.describer(categories, numbers))
        return logits

    @staticmethod
    def loss(logits: Tensor, batch: dict[str, Tensor]) -> Tensor:
        return functional.binary_cross_entropy_with_logits(logits, batch["truth"].float(), reduction="sum")


class Ranker(nn.Module):
    """A correction to each pair's prior logit."""

    def __init__(self, space: FeatureSpace, sample: Instance, width: int = 96) -> None:
        super().__init__()
        self.describer = Describer(space, sample["entities"].shape[1], 128)
        self.as_anaphor, self.as_antecedent = nn.Linear(128, width), nn.Linear(128, width)
        self.pair = nn.Linear(sample["features"].shape[1] + 1, width)
        self.layers = nn.Sequential(nn.ReLU(), nn.Linear(width, 64), nn.ReLU(), nn.Linear(64, 1))

    def forward(
        self,
        categories: Tensor,
        numbers: Tensor,
        entities: Tensor,
        anaphors: Tensor,
        antecedents: Tensor,
        features: Tensor,
        prior: Tensor,
    ) -> Tensor:
        mentions = self.describer(categories, numbers, entities)
        hidden = self.pair(torch.cat([features, prior[:, None] / 4], dim=1))
        hidden = hidden + functional.embedding(anaphors, self.as_anaphor(mentions))
        hidden = hidden + functional.embedding(antecedents, self.as_antecedent(mentions))
        logits: Tensor = 0.5 * prior + self.layers(hidden)[:, 0]
        return logits

    @staticmethod
    def loss(logits: Tensor, batch: dict[str, Tensor]) -> Tensor:
        places = torch.tensor(places_in_runs(batch["anaphors"].numpy()))
        cells = (places == 0).cumsum(0) - 1, places
        shape = int(cells[0][-1]) + 1, int(places.max()) + 1
        correct = torch.zeros(shape, dtype=torch.bool).index_put(cells, batch["truth"])
        return ranking_loss(torch.full(shape, IMPOSSIBLE).index_put(cells, logits), correct)


@dataclass(frozen=True)
class ScorerFitting:
    kind: Callable[[FeatureSpace, Instance], Pruner | Ranker]
    space: FeatureSpace
    rules: Sequence[str]
    seed: int
    epochs: int = 3
    inputs: FeatureNames = field(default_factory=dict)
    start: Archive | None = None  # a scorer of this kind and space, to go on from
    hopeless: float | None = None  # the prior below which a ranker is not to be asked

    @classmethod
    def further(
        cls, kind: Callable[[FeatureSpace, Instance], Pruner | Ranker], start: Archive, seed: int
    ) -> "ScorerFitting":
        space = FeatureSpace(start.header["categories"], start.header["numbers"])
        return cls(kind, space, start.header["rules"], seed, inputs=feature_names(start.header), start=start)

    def fit(self, instances: Sequence[Instance]) -> Archive:
        torch.manual_seed(self.seed)
        chance = np.random.default_rng(self.seed)
        model = self.kind(self.space, instances[0])
        if self.start:
            model.load_state_dict(exported_weights(self.start.arrays["graph"]), strict=False)
        optimiser = Optimiser(model)
        rows = sum(len(instance["numbers"]) for instance in instances)
        order = np.concatenate([chance.permutation(len(instances)) for _ in range(self.epochs)])
        steps = max(self.epochs * rows // _BATCH_ROWS, _FEWEST_FURTHER_STEPS if self.start else 1)
        batches = np.array_split(order, min(len(order), steps))
        for step, chosen in enumerate(batches):
            batch = _joined([instances[number] for number in chosen])
            logits = model(**{name: values for name, values in batch.items() if name != "truth"})
            optimiser.step(model.loss(logits, batch) / _BATCH_ROWS, done=step / len(batches))
        header = {"categories": self.space.categories, "numbers": self.space.numbers, "rules": self.rules}
        named: dict[str, object] = {"inputs": self.inputs if self.kind is Ranker else {}}
        if self.hopeless is not None:
            named["hopeless"] = self.hopeless
        return Archive(header | named, {"graph": export(model, _joined(instances[:2]))})


def _joined(instances: Sequence[Instance]) -> dict[str, Tensor]:
    """Several documents as one, with the rows that pairs name renumbered."""
    offsets = np.cumsum([0, *(len(instance["numbers"]) for instance in instances)])
    joined = {}
    for name in instances[0]:
        shifts = offsets if name in ("anaphors", "antecedents") else None
        parts = [each[name] if shifts is None else each[name] + shifts[n] for n, each in enumerate(instances)]
        values = torch.from_numpy(np.concatenate(parts))
        joined[name] = values.float() if values.is_floating_point() else values
    return joined
