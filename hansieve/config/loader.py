"""Finds a config, lays it over those that it extends, and checks it against the schema."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

import msgspec

from hansieve.config.knowledge import with_facts, with_knowledge_rules
from hansieve.config.origins import Origins
from hansieve.config.overlay import overlay
from hansieve.config.parser import Parsed, parse_file
from hansieve.config.schema import FORMAT, Annotator, Config
from hansieve.config.shapes import check_file
from hansieve.errors import HansieveError, located, unknown
from hansieve.knowledge.facts import GeneralFacts, KnowledgeError, Stated, facts_of
from hansieve.knowledge.terms import Knowledge
from hansieve.models.store import BUNDLED
from hansieve.sieves.custom import CUSTOM_CONDITIONS, CustomConditions

DEFAULT_PRESET = "fast"
PRESETS = {path.stem: path for path in Path(__file__).with_name("presets").glob("*.yaml")}


@dataclass(frozen=True)
class LoadedConfig:
    config: Config
    origins: Origins
    model_folders: list[Path]  # the most specific first
    sent_conditions: CustomConditions = field(default_factory=dict)  # from the process that loaded it

    @property
    def python_conditions(self) -> CustomConditions:
        return CUSTOM_CONDITIONS | self.sent_conditions

    def __getstate__(self) -> dict[str, Any]:
        """A new process has not run the user's program, so the Python conditions in use go along."""
        import cloudpickle  # unlike pickle, it can send a function that was defined in a notebook

        known = self.python_conditions
        used = {name: known[name] for name in self.config.named_conditions() & known.keys()}
        return vars(self) | {"sent_conditions": cloudpickle.dumps(used)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        import cloudpickle

        vars(self).update(state, sent_conditions=cloudpickle.loads(state["sent_conditions"]))

    def amended(self, knowledge: Stated | None = None, annotator: str | None = None) -> "LoadedConfig":
        """The same, with more knowledge or another annotator."""
        config = self.config
        if annotator:
            if annotator not in get_args(Annotator):
                raise HansieveError(unknown("annotator", annotator, get_args(Annotator)))
            config = msgspec.structs.replace(config, annotator=annotator)
        if knowledge:
            config = with_facts(config, facts_of(knowledge, GeneralFacts))
        return replace(self, config=config)

    def informed(self) -> "LoadedConfig":
        """The same, with the rules that apply the knowledge which a document brings."""
        return replace(self, config=with_knowledge_rules(self.config))


def load_config(source: str | Path, renamed: Mapping[str, str] | None = None) -> LoadedConfig:
    """`source` is a preset's name or a file. `renamed` gives presets to read in place of others."""
    presets = PRESETS | {name: PRESETS[other] for name, other in (renamed or {}).items()}
    origins, folders = Origins(), list[Path]()
    data: dict[str, Any] = {}
    for path, parsed in _lineage(source, presets):
        origins.files.append((path, parsed))
        check_file(parsed.data, origins)
        data = overlay(data, parsed.data, origins)
        if model := parsed.data.get("model"):
            folders.insert(0, _model_folder(model, path, origins))
        if (encoder := parsed.data.get("encoder")) and (path.parent / encoder).is_dir():
            data["encoder"] = str(path.parent / encoder)
        if dictionaries := (parsed.data.get("knowledge") or {}).get("dictionaries"):
            data["knowledge"]["dictionaries"] = [str(path.parent / name) for name in dictionaries]
    return LoadedConfig(
        _with_own_knowledge(msgspec.convert(data, Config, strict=False), origins), origins, folders
    )


def _with_own_knowledge(config: Config, origins: Origins) -> Config:
    if config.knowledge is None:
        return config
    try:
        Knowledge(config.knowledge)  # here, while a fault can still be given its line
    except KnowledgeError as error:
        raise origins.error(("knowledge", *error.where), str(error)) from None
    return with_facts(msgspec.structs.replace(config, knowledge=None), config.knowledge)


def _lineage(source: str | Path, presets: Mapping[str, Path]) -> list[tuple[Path, Parsed]]:
    """The config's files, the most basic first."""
    path = _find(source, Path(), presets)
    if path is None:
        raise HansieveError(f"there is no config file '{source}', and {unknown('preset', source, PRESETS)}")
    files: list[tuple[Path, Parsed]] = []
    while True:
        parsed = parse_file(path)
        files.insert(0, (path, parsed))
        if (version := parsed.data.get("format", str(FORMAT))) != str(FORMAT):
            problem = f"config format {version} is not format {FORMAT}; correct it, or upgrade hansieve"
            raise located(path, parsed.lines["format",], problem)
        if "decoder" in parsed.data:
            problem = "this is a baseline, which has no rules; it works with `train` and `resolve` only"
            raise located(path, parsed.lines["decoder",], f"{problem}, and in Python with BaselineResolver")
        if (base := parsed.data.get("extends")) is None:
            return files
        found = _find(str(base), path.parent, presets)
        if found is None:
            problem = f"there is no config file '{base}', and {unknown('preset', base, PRESETS)}"
            raise located(path, parsed.lines["extends",], problem)
        if any(found.samefile(earlier) for earlier, _ in files):
            raise located(path, parsed.lines["extends",], f"'{base}' extends itself; extend a preset instead")
        path = found


def _find(source: str | Path, folder: Path, presets: Mapping[str, Path]) -> Path | None:
    if isinstance(source, str) and source.lower() in presets:
        return presets[source.lower()]
    return folder / source if (folder / source).exists() else None


def _model_folder(model: str, config: Path, origins: Origins) -> Path:
    folder = (BUNDLED if config in PRESETS.values() else config.parent) / model
    if not any(folder.glob("*.npz")):
        raise origins.error(("model",), f"there is no model in {folder}; `hansieve train` makes one")
    return folder
