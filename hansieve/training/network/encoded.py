"""A pretrained encoder's vectors for the training texts, computed once and kept on disk."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import torch

from hansieve.archive import Array
from hansieve.files import replacing
from hansieve.models.encoder import Encoder
from hansieve.training.progress import progress

ENCODER_LAYERS = (6, 8, 10)


class Excerpt(Protocol):
    @property
    def source(self) -> str: ...
    @property
    def offset(self) -> int: ...
    def __len__(self) -> int: ...


@dataclass(frozen=True)
class EncodedTexts:
    work: Path
    checksum: str
    layers: list[int]
    width: int

    def add(self, encoder: Encoder, texts: Iterable[str]) -> None:
        for chars in progress(
            [chars for chars in texts if chars and not self._path(chars).exists()], "encoding"
        ):
            self._path(chars).parent.mkdir(exist_ok=True)
            with replacing(self._path(chars)) as scratch, scratch.open("wb") as stream:
                vectors = torch.from_numpy(encoder.read(chars))
                # NumPy has no bfloat16, so its bits are stored as integers.
                np.save(stream, vectors.bfloat16().view(torch.int16).numpy())

    def get(self, chars: str, start: int, length: int) -> torch.Tensor:
        stored = np.load(self._path(chars), mmap_mode="r")[start : start + length]
        return torch.from_numpy(stored.copy()).view(torch.bfloat16)

    def of(self, excerpts: Iterable[Excerpt]) -> torch.Tensor:
        vectors = [self.get(each.source, each.offset, len(each)) for each in excerpts]
        return torch.cat(vectors).to(torch.get_default_device())

    def reader(self, encoder: Encoder) -> Callable[[str], Array]:
        """Encodes any text, from the disk if it is there."""

        def encode(chars: str) -> Array:
            self.add(encoder, [chars])
            return self.get(chars, 0, len(chars)).float().numpy()

        return encode

    def _path(self, chars: str) -> Path:
        return self.work / f"encoder-{self.checksum[:12]}" / f"{hashlib.sha1(chars.encode()).hexdigest()}.npy"
