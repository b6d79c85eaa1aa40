"""A BERT as it is published: its files on a hub or in a folder, and what they hold."""

import hashlib
import json
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import RemoteEntryNotFoundError
from safetensors import safe_open

from hansieve.archive import Array

# The commits that the bundled models were trained on, which no later upload can change.
REVISIONS = {"google-bert/bert-base-chinese": "8f23c25b06e129b6c986331a13d8d025a92cf0ea"}


class Settings(msgspec.Struct):
    """What we read of `config.json`. The defaults are BERT's own."""

    model_type: str = "bert"
    hidden_size: int = 768
    num_hidden_layers: int = 12
    num_attention_heads: int = 12
    layer_norm_eps: float = 1e-12
    hidden_act: str = "gelu"
    position_embedding_type: Literal["absolute"] = "absolute"


class Checkpoint:
    def __init__(self, source: str) -> None:
        self.settings = msgspec.json.decode(_file(source, "config.json").read_bytes(), type=Settings)
        if self.settings.model_type != "bert":
            raise ValueError(f"its model_type is '{self.settings.model_type}', and only 'bert' can be run")
        self.ids = _ids(_file(source, "vocab.txt", "tokenizer.json"))
        self.path = _file(source, "model.safetensors")
        with safe_open(self.path, "numpy") as file:
            self._stored_names = {_usual(name): name for name in file.offset_keys()}

    def weights(self, name: str) -> Array:
        if name not in self._stored_names:
            raise ValueError(f"{self.path.name} has no {name}")
        # Opened for each tensor: every page of a mapped file that was read counts as our memory.
        with safe_open(self.path, "numpy") as file:
            return np.asarray(file.get_tensor(self._stored_names[name]), np.float32)

    def checksum(self, depth: int) -> str:
        """Of the embeddings and the first layers. Trained models store it, so its recipe cannot change."""
        parts = ("embeddings.", *(f"encoder.layer.{layer}." for layer in range(depth)))
        digest = hashlib.sha256()
        for name in sorted(self._stored_names):
            if name.startswith(parts) and name.endswith((".weight", ".bias")):
                digest.update(self.weights(name).data)
        return digest.hexdigest()


def _usual(name: str) -> str:
    """A checkpoint with a head has a prefix, and one that came from TensorFlow has other words."""
    return name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")


def _file(source: str, *names: str) -> Path:
    """Any one of these files. The disk comes first, as an unreachable hub takes minutes to give up on."""
    if Path(source).is_dir():
        for name in names:
            if Path(source, name).is_file():
                return Path(source, name)
    else:
        revision = REVISIONS.get(source, "main")
        for name in names:
            if isinstance(cached := try_to_load_from_cache(source, name, revision=revision), str):
                return Path(cached)
        for name in names:
            try:
                return Path(hf_hub_download(source, name, revision=revision))
            except RemoteEntryNotFoundError:
                continue
    raise FileNotFoundError(f"it has no {' or '.join(names)}")


def _ids(path: Path) -> dict[str, int]:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".json":
        ids = dict(json.loads(text)["model"]["vocab"])
    else:  # not `splitlines`, which would break at tokens such as U+2028
        ids = {token: number for number, token in enumerate(text.removesuffix("\n").split("\n"))}
    if missing := {"[CLS]", "[SEP]", "[UNK]"} - ids.keys():
        raise ValueError(f"{path.name} has no {min(missing)}")
    return ids
