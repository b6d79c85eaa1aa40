"""Writes a config that extends another, or a copy of one that can be moved."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import yaml

from hansieve.config.loader import PRESETS, LoadedConfig, load_config
from hansieve.config.schema import FORMAT
from hansieve.errors import located
from hansieve.formats.streams import write_text

_COPY, _KNOWLEDGE = "config.yaml", "knowledge.json"
_PLAIN = re.compile(r"[\w·]*|[ -~]*")


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        """Without quotes, a name with Chinese punctuation in it would be refused as a slip."""
        return super().represent_scalar(tag, value, style if _PLAIN.fullmatch(value) else '"')


def check_destination(path: Path | None, base: LoadedConfig) -> None:
    if path and any(path.resolve() == file.resolve() for file, _ in base.origins.files):
        raise located(
            path, None, "the new config extends this file, so it cannot replace it; choose another name"
        )


def way_to(target: Path, folder: Path | None) -> str:
    """How a config in this folder names another file: with forward slashes, which every system reads."""
    target = target.resolve()
    if folder:
        with suppress(ValueError):  # on Windows, no relative path leads to another drive
            target = Path(os.path.relpath(target, folder.resolve()))
    return target.as_posix()


def write_config(
    path: Path | None, base: LoadedConfig, values: Mapping[str, Any], comments: Sequence[str]
) -> None:
    check_destination(path, base)
    extended = base.origins.files[-1][0]
    extends = (
        extended.stem if extended in PRESETS.values() else way_to(extended, path and path.resolve().parent)
    )
    body = yaml.dump(
        {"format": FORMAT, "extends": extends, **values}, Dumper=_Dumper, allow_unicode=True, sort_keys=False
    )
    write_text(path, "".join(f"# {comment}\n" for comment in comments) + body)


def write_copy(loaded: LoadedConfig, folder: Path) -> None:
    """The user's own files, models and knowledge. Presets stay names, so the copy follows later releases."""
    presets = [path.stem for path, _ in loaded.origins.files if path in PRESETS.values()]
    own = [(path, parsed.data) for path, parsed in loaded.origins.files[len(presets) :]] or [(folder, {})]
    folder.mkdir(parents=True, exist_ok=True)
    extends = presets[-1] if presets else None
    for number, (path, data) in enumerate(own, 1):
        values: dict[str, Any] = data | {"extends": extends, "knowledge": None}
        if model := data.get("model"):
            values["model"] = f"model-{number}"
            _copy_model(path.parent / model, folder / values["model"])
        if (encoder := data.get("encoder")) and (path.parent / encoder).is_dir():
            values["encoder"] = way_to(path.parent / encoder, None)
        name = _COPY if number == len(own) else f"base-{number}.yaml"
        # In quotes, no value can be taken for a slip of punctuation.
        body = yaml.safe_dump(values, allow_unicode=True, sort_keys=False, default_style='"')
        write_text(folder / name, body)
        extends = name
    write_text(folder / _KNOWLEDGE, msgspec.json.encode(loaded.config.knowledge).decode())


def _copy_model(source: Path, target: Path) -> None:
    if source.resolve() != target.resolve():
        target.mkdir(exist_ok=True)
        for earlier in target.glob("*.npz"):
            earlier.unlink()
        for part in source.glob("*.npz"):
            shutil.copyfile(part, target / part.name)


def read_copy(folder: Path) -> LoadedConfig:
    return load_config(folder / _COPY).amended(msgspec.json.decode((folder / _KNOWLEDGE).read_bytes()))
