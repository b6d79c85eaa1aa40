"""The networks' training loop. It is seeded, and after an interruption goes on exactly as it would have."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from hansieve.files import replacing
from hansieve.training.optimisers import Optimiser
from hansieve.training.progress import log, progress

_BATCH_CHARS = 3500
Excerpt = TypeVar("Excerpt", bound=Sized)


@dataclass(frozen=True)
class Course(Generic[Excerpt]):
    """What a network is taught, and for how long."""

    epochs: int
    seed: int
    excerpts: Callable[[int, random.Random], list[Excerpt]]  # of one epoch
    losses: Callable[[Sequence[Excerpt]], Mapping[str, Tensor]]  # of one batch, summed, by task
    weights: Mapping[str, float]  # by task
    done: Callable[[float], float]  # how far the learning rate has run down after so many epochs
    rate: float = 1  # as a share of the usual learning rate

    def teach(self, trainee: nn.Module, checkpoint: Path) -> None:
        device = "cuda" if torch.cuda.is_available() else "cpu"
        optimiser, finished = Optimiser(trainee.to(device), self.rate), 0
        if checkpoint.exists():
            saved = load_file(checkpoint)
            finished = int(saved["epochs"])
            trainee.load_state_dict({name: saved[name] for name in trainee.state_dict()})
            optimiser.restore(saved)
        for epoch in range(finished, self.epochs):
            with nullcontext() if device == "cpu" else torch.device(device):  # which slows every call
                self._epoch(trainee.train(), optimiser, epoch, checkpoint.name.partition(".")[0], device)
            state = {**trainee.state_dict(), **optimiser.state(), "epochs": torch.tensor(epoch + 1)}
            with replacing(checkpoint) as scratch:
                save_file({name: values.cpu().clone() for name, values in state.items()}, scratch)
        trainee.cpu().eval()

    def _epoch(self, trainee: nn.Module, optimiser: Optimiser, epoch: int, name: str, device: str) -> None:
        chance = random.Random(f"{self.seed}/{epoch}")
        torch.manual_seed(chance.getrandbits(32))
        np.random.seed(chance.getrandbits(32))
        excerpts = self.excerpts(epoch, chance)
        chance.shuffle(excerpts)
        batches = list(_batches(excerpts))
        totals: Counter[str] = Counter()
        for number, batch in enumerate(progress(batches, f"{name}, epoch {epoch + 1}")):
            with torch.autocast(device, torch.bfloat16, enabled=_has_bfloat16(device)):
                losses = self.losses(batch)
            total = torch.stack([self.weights[task] * loss for task, loss in losses.items()]).sum()
            optimiser.step(total / _BATCH_CHARS, done=self.done(epoch + number / len(batches)))
            totals.update({task: loss.item() / _BATCH_CHARS for task, loss in losses.items()})
        means = ", ".join(f"{task} {total / len(batches):.3f}" for task, total in totals.items())
        log.info("%s, epoch %d of %d: %s", name, epoch + 1, self.epochs, means)


def _has_bfloat16(device: str) -> bool:
    """Whether the hardware multiplies bfloat16 natively; emulation is slower than float32."""
    if device.startswith("cuda"):
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu._is_avx512_bf16_supported())


def _batches(excerpts: Sequence[Excerpt]) -> Iterator[list[Excerpt]]:
    batch, size = [], 0
    for number, excerpt in enumerate(excerpts, 1):
        batch.append(excerpt)
        size += len(excerpt)
        if size >= _BATCH_CHARS or number == len(excerpts):
            yield batch
            batch, size = [], 0
