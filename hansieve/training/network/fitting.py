"""The network's training loop: seeded, and resumed from its checkpoint after an interruption."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from hansieve.files import replacing
from hansieve.models.encoder import has_bfloat16
from hansieve.models.vocabulary import Vocabulary
from hansieve.training.network.encoded import EncodedTexts
from hansieve.training.network.lessons import Lesson
from hansieve.training.network.losses import batch_losses
from hansieve.training.network.modules import Network
from hansieve.training.network.renaming import Renamer
from hansieve.training.optimisers import Optimiser
from hansieve.training.progress import log, progress

_BATCH_CHARS = 3500
_EPOCHS_PER_RENAMED = 8
_REPEATED_STRETCH = 0.2
_LOSS_WEIGHTS = {
    "words": 0.2,
    "edges": 0.4,
    "phrases": 0.3,
    "mentions": 1,
    "rough": 0.3,
    "links": 1,
    "teacher": 0.6,
}


@dataclass(frozen=True)
class Fitting:
    vocabulary: Vocabulary
    epochs: int
    seed: int
    encoded: EncodedTexts | None  # the network's input if it has an encoder, and otherwise its teacher

    def fit(self, network: Network, lessons: Sequence[Lesson], checkpoint: Path) -> None:
        trainee = nn.ModuleDict({"network": network})
        if self.encoded and not network.shape.encoder_layers:
            trainee["imitation"] = nn.Linear(network.shape.width, self.encoded.width)
        name, done = checkpoint.name.partition(".")[0], 0
        if checkpoint.exists():
            saved = load_file(checkpoint)
            done = int(saved.pop("epochs"))
            trainee.load_state_dict(saved)
        # A pretrained encoder already knows names, and its cached vectors could not follow new ones.
        renamer = None if network.shape.encoder_layers else Renamer(lessons, network.shape.labels)
        epochs = self.epochs + (-(-self.epochs // _EPOCHS_PER_RENAMED) if renamer else 0)
        for epoch in range(done, epochs):
            if epoch in (done, self.epochs):
                optimiser = Optimiser(trainee)
            trainee.train()
            batches = list(self._batches(lessons, epoch, renamer if epoch >= self.epochs else None))
            totals: Counter[str] = Counter()
            for number, batch in enumerate(progress(batches, f"{name}, epoch {epoch + 1}")):
                losses = self._losses(trainee, network, batch)
                total = torch.stack([_LOSS_WEIGHTS[task] * loss for task, loss in losses.items()]).sum()
                optimiser.step(total / _BATCH_CHARS, done=self._done(epoch + number / len(batches), epochs))
                totals.update({task: loss.item() / _BATCH_CHARS for task, loss in losses.items()})
            means = ", ".join(f"{task} {total / len(batches):.3f}" for task, total in totals.items())
            log.info("%s, epoch %d of %d: %s", name, epoch + 1, epochs, means)
            with replacing(checkpoint) as scratch:
                save_file({**trainee.state_dict(), "epochs": torch.tensor(epoch + 1)}, scratch)
        network.eval()

    def _done(self, epoch: float, epochs: int) -> float:
        """How far the learning rate has run down. The epochs with new names run its last stretch again."""
        if epoch < self.epochs:
            return epoch / self.epochs
        return 1 - _REPEATED_STRETCH * (epochs - epoch) / (epochs - self.epochs)

    def _batches(
        self, lessons: Sequence[Lesson], epoch: int, renamer: Renamer | None
    ) -> Iterator[list[Lesson]]:
        chance = random.Random(f"{self.seed}/{epoch}")
        torch.manual_seed(chance.getrandbits(32))
        np.random.seed(chance.getrandbits(32))
        excerpts = [excerpt for lesson in lessons for excerpt in lesson.excerpts(chance)]
        chance.shuffle(excerpts)
        batch, size = [], 0
        for excerpt in excerpts:
            batch.append(renamer(excerpt, chance) if renamer else excerpt)
            size += len(excerpt.passage)
            if size >= _BATCH_CHARS or excerpt is excerpts[-1]:
                yield batch
                batch, size = [], 0

    def _losses(self, trainee: nn.ModuleDict, network: Network, batch: list[Lesson]) -> dict[str, Tensor]:
        vectors = self._vectors(batch)
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16("cpu")):
            given = vectors if network.shape.encoder_layers else None
            losses, states = batch_losses(network, self.vocabulary, batch, given)
            if vectors is not None and given is None:
                error = trainee["imitation"](states) - vectors[:, 1]
                losses["teacher"] = 4 * error.square().mean(dtype=torch.float32) * len(states)
        return losses

    def _vectors(self, batch: list[Lesson]) -> Tensor | None:
        if self.encoded is None:
            return None
        return torch.cat([self.encoded.get(each.source, each.offset, len(each.passage)) for each in batch])
