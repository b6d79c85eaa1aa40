"""Finds a config, lays it over those that it extends, and checks it against the schema."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from hansieve.config.checking import check_file
from hansieve.config.merging import overlay
from hansieve.config.origins import Origins
from hansieve.config.reading import Parsed, parse_file
from hansieve.config.schema import FORMAT, Config
from hansieve.errors import HansieveError, located, unknown
from hansieve.models.store import BUNDLED

DEFAULT_PRESET = "fast"
PRESETS = {path.stem: path for path in Path(__file__).with_name("presets").glob("*.yaml")}


@dataclass(frozen=True)
class LoadedConfig:
    config: Config
    origins: Origins
    model_folders: list[Path]  # the most specific first


def load_config(source: str | Path) -> LoadedConfig:
    """`source` is a preset's name or a file."""
    origins, folders = Origins(), list[Path]()
    data: dict[str, Any] = {}
    for path, parsed in _lineage(source):
        origins.files.append((path, parsed))
        check_file(parsed.data, origins)
        data = overlay(data, parsed.data, origins)
        if model := parsed.data.get("model"):
            folders.insert(0, _model_folder(model, path, origins))
        if (encoder := parsed.data.get("encoder")) and (path.parent / encoder).is_dir():
            data["encoder"] = str(path.parent / encoder)
    return LoadedConfig(msgspec.convert(data, Config, strict=False), origins, folders)


def _lineage(source: str | Path) -> list[tuple[Path, Parsed]]:
    """The config's files, the most basic first."""
    path = _find(source, Path())
    if path is None:
        raise HansieveError(f"there is no config file '{source}', and {unknown('preset', source, PRESETS)}")
    files: list[tuple[Path, Parsed]] = []
    while True:
        parsed = parse_file(path)
        files.insert(0, (path, parsed))
        if (version := parsed.data.get("format", str(FORMAT))) != str(FORMAT):
            problem = f"config format {version} is not format {FORMAT}; correct it, or upgrade hansieve"
            raise located(path, parsed.lines["format",], problem)
        if (base := parsed.data.get("extends")) is None:
            return files
        found = _find(str(base), path.parent)
        if found is None:
            problem = f"there is no config file '{base}', and {unknown('preset', base, PRESETS)}"
            raise located(path, parsed.lines["extends",], problem)
        if any(found.samefile(earlier) for earlier, _ in files):
            raise located(path, parsed.lines["extends",], f"'{base}' extends itself; extend a preset instead")
        path = found


def _find(source: str | Path, folder: Path) -> Path | None:
    if isinstance(source, str) and source.lower() in PRESETS:
        return PRESETS[source.lower()]
    return folder / source if (folder / source).exists() else None


def _model_folder(model: str, config: Path, origins: Origins) -> Path:
    folder = (BUNDLED if config in PRESETS.values() else config.parent) / model
    if not any(folder.glob("*.npz")):
        raise origins.error(("model",), f"there is no model in {folder}; `hansieve train` makes one")
    return folder
