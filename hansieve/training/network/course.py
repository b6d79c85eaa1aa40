"""How the character network is taught: on the corpus, and then for a while with its people renamed."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from hansieve.models.vocabulary import Vocabulary
from hansieve.training.loop import Course
from hansieve.training.network.encoded import EncodedTexts
from hansieve.training.network.lessons import Lesson
from hansieve.training.network.losses import WEIGHTS, batch_losses
from hansieve.training.network.modules import CharacterModule
from hansieve.training.network.new_names import Renamer

_EPOCHS_PER_RENAMED = 8
_REPEATED_STRETCH = 0.2


@dataclass(frozen=True)
class Fitting:
    vocabulary: Vocabulary
    epochs: int
    seed: int
    encoded: EncodedTexts | None  # the network's input if it has an encoder, and otherwise its teacher

    def fit(self, network: CharacterModule, lessons: Sequence[Lesson], checkpoint: Path) -> None:
        reads_encoder = bool(network.shape.encoder_layers)
        trainee = nn.ModuleDict({"network": network})
        if self.encoded and not reads_encoder:
            trainee["imitation"] = nn.Linear(network.shape.width, self.encoded.width)
        # A pretrained encoder already knows names, and its cached vectors could not follow new ones.
        renamer = None if reads_encoder else Renamer(lessons, network.shape.labels)
        epochs = self.epochs + (-(-self.epochs // _EPOCHS_PER_RENAMED) if renamer else 0)

        def excerpts(epoch: int, chance: random.Random) -> list[Lesson]:
            pieces = [excerpt for lesson in lessons for excerpt in lesson.excerpts(chance)]
            return [renamer(each, chance) for each in pieces] if renamer and epoch >= self.epochs else pieces

        def losses(batch: Sequence[Lesson]) -> dict[str, Tensor]:
            vectors = self.encoded.of(batch) if self.encoded else None
            found, states = batch_losses(network, self.vocabulary, batch, vectors if reads_encoder else None)
            if vectors is not None and not reads_encoder:
                found["teacher"] = imitation_loss(trainee["imitation"](states), vectors)
            return found

        def done(epoch: float) -> float:
            """The epochs with new names run the last stretch again."""
            if epoch < self.epochs:
                return epoch / self.epochs
            return 1 - _REPEATED_STRETCH * (epochs - epoch) / (epochs - self.epochs)

        Course(epochs, self.seed, excerpts, losses, WEIGHTS, done).teach(trainee, checkpoint)


def imitation_loss(guessed: Tensor, vectors: Tensor) -> Tensor:
    """How far the network is from the middle one of its teacher's layers."""
    return 4 * (guessed - vectors[:, 1]).square().mean(dtype=torch.float32) * len(guessed)
