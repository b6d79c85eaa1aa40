"""Writes a config that extends another."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from hansieve.config.loading import PRESETS, LoadedConfig
from hansieve.config.schema import FORMAT
from hansieve.errors import located
from hansieve.formats.streams import write_text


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
    body = yaml.safe_dump(
        {"format": FORMAT, "extends": extends, **values}, allow_unicode=True, sort_keys=False
    )
    write_text(path, "".join(f"# {comment}\n" for comment in comments) + body)
