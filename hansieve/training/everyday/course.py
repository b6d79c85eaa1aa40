"""How one everyday network is taught."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from torch import Tensor, nn

from hansieve.models.vocabulary import Vocabulary
from hansieve.training.everyday.cast import Recaster
from hansieve.training.everyday.lessons import PageLesson
from hansieve.training.everyday.losses import WEIGHTS, batch_losses
from hansieve.training.everyday.modules import EverydayModule
from hansieve.training.loop import Course
from hansieve.training.network.course import imitation_loss
from hansieve.training.network.encoded import EncodedTexts

_RENAMED_SHARE = 0.5


@dataclass(frozen=True)
class PageFitting:
    lessons: Sequence[PageLesson]
    vocabulary: Vocabulary
    encoded: EncodedTexts | None  # the network's input if it has an encoder, and otherwise its teacher
    recaster: Recaster | None
    epochs: int
    seed: int
    rate: float = 1  # as a share of the usual learning rate
    repeats: float = 1  # passes over the lessons in an epoch

    def fit(self, network: EverydayModule, checkpoint: Path) -> None:
        reads_encoder = bool(network.shape.encoder_layers)
        trainee = nn.ModuleDict({"network": network})
        if self.encoded and not reads_encoder:
            trainee["imitation"] = nn.Linear(network.shape.width, self.encoded.width)

        def losses(batch: Sequence[PageLesson]) -> dict[str, Tensor]:
            vectors = self.encoded.of(batch) if self.encoded else None
            found, states = batch_losses(network, self.vocabulary, batch, vectors if reads_encoder else None)
            if vectors is not None and not reads_encoder:
                found["teacher"] = imitation_loss(trainee["imitation"](states), vectors)
            return found

        course = Course(
            self.epochs,
            self.seed,
            self._excerpts,
            losses,
            WEIGHTS,
            lambda done: done / self.epochs,
            self.rate,
        )
        course.teach(trainee, checkpoint)

    def _excerpts(self, epoch: int, chance: random.Random) -> list[PageLesson]:
        drawn = [
            each for each in self.lessons for _ in range(int(self.repeats * each.weight + chance.random()))
        ]
        pieces = [excerpt for lesson in drawn for excerpt in lesson.excerpts(chance)]
        return [
            self.recaster(each, chance) if self.recaster and chance.random() < _RENAMED_SHARE else each
            for each in pieces
        ]
