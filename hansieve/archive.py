"""The one container for everything learned: an `.npz` of plain arrays with a JSON header. No pickle."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hansieve.errors import located
from hansieve.files import replacing

FORMAT = 1
Array = NDArray[Any]


@dataclass(frozen=True)
class Archive:
    header: dict[str, Any]
    arrays: Mapping[str, Array]

    @classmethod
    def load(cls, path: Path) -> "Archive":
        try:
            with np.load(path, allow_pickle=False) as file:
                arrays = dict(file)
            header = json.loads(arrays.pop("header").tobytes())
            version = header["format"]
        except (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error) as error:
            problem = "this is not a hansieve model file, or it is damaged; copy or train it again"
            raise located(path, None, problem) from error
        if version != FORMAT:
            raise located(path, None, f"model format {version} is not format {FORMAT}; upgrade hansieve")
        return cls(header, arrays)

    def save(self, path: Path) -> None:
        header = pack(json.dumps({**self.header, "format": FORMAT}, ensure_ascii=False).encode())
        arrays: dict[str, Any] = {"header": header, **self.arrays}
        with replacing(path) as scratch, scratch.open("wb") as stream:
            np.savez(stream, **arrays)


def pack(data: bytes) -> Array:
    return np.frombuffer(data, dtype=np.uint8)
