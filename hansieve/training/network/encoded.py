"""A pretrained encoder's vectors for the training texts, computed once and kept on disk."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch

from hansieve.formats.streams import replacing
from hansieve.models.encoder import Encoder
from hansieve.training.progress import progress

ENCODER_LAYERS = (6, 8, 10)


class EncodedTexts:
    def __init__(self, encoder: Encoder, work: Path) -> None:
        self.encoder = encoder
        self._folder = work / f"encoder-{encoder.checksum[:12]}"
        self._folder.mkdir(parents=True, exist_ok=True)

    def add(self, texts: Iterable[str]) -> None:
        for chars in progress([chars for chars in texts if not self._path(chars).exists()], "encoding"):
            with replacing(self._path(chars)) as scratch, scratch.open("wb") as stream:
                # NumPy has no bfloat16, so its bits are stored as integers.
                np.save(stream, self.encoder.read(chars).bfloat16().view(torch.int16).numpy())

    def get(self, chars: str, start: int, length: int) -> torch.Tensor:
        stored = np.load(self._path(chars), mmap_mode="r")[start : start + length]
        return torch.from_numpy(stored.copy()).view(torch.bfloat16)

    def _path(self, chars: str) -> Path:
        return self._folder / f"{hashlib.sha1(chars.encode()).hexdigest()}.npy"
