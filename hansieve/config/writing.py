"""Writes a config that extends another."""

import os
from collections.abc import Mapping, Sequence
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


def write_config(
    path: Path | None, base: LoadedConfig, values: Mapping[str, Any], comments: Sequence[str]
) -> None:
    check_destination(path, base)
    extended = base.origins.files[-1][0]
    if extended in PRESETS.values():
        extends = extended.stem
    else:
        extends = (
            os.path.relpath(extended.resolve(), path.resolve().parent) if path else str(extended.resolve())
        )
    body = yaml.safe_dump(
        {"format": FORMAT, "extends": extends, **values}, allow_unicode=True, sort_keys=False
    )
    write_text(path, "".join(f"# {comment}\n" for comment in comments) + body)
