"""Where training writes: the model's folder with its config, and a folder for checkpoints."""

from dataclasses import dataclass
from pathlib import Path

from hansieve.config.writer import check_destination, write_config
from hansieve.resolver import Resolver

CONFIG_NAME = "config.yaml"


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    work: Path
    base: Resolver

    @classmethod
    def claimed(cls, path: Path, work: Path | None, base: Resolver) -> "ModelFolder":
        check_destination(path / CONFIG_NAME, base.loaded)
        path.mkdir(parents=True, exist_ok=True)
        return cls(path, work or path.resolve().with_name(f"{path.resolve().name}.work"), base)

    def workplace(self) -> Path:
        self.work.mkdir(parents=True, exist_ok=True)
        return self.work

    def finish(self, thresholds: dict[str, float]) -> Path:
        """Write the config that names the new model."""
        values: dict[str, object] = {"model": "."}
        if thresholds:
            values["thresholds"] = thresholds
        if source := self.base.models.encoder_source:
            values["encoder"] = str(Path(source).resolve()) if Path(source).is_dir() else source
        write_config(self.path / CONFIG_NAME, self.base.loaded, values, ["Written by `hansieve train`."])
        return self.path / CONFIG_NAME
