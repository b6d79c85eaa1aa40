"""A trained baseline behind the ordinary `Resolver`: the same mentions in, the same results out."""

from pathlib import Path
from typing import Any

import msgspec

from hansieve.analysis import Analysis
from hansieve.baselines.cases import Case
from hansieve.baselines.decoders import DECODERS
from hansieve.baselines.model import Model, renamed_presets
from hansieve.baselines.schema import System
from hansieve.baselines.system_files import read_system
from hansieve.config.loader import LoadedConfig, load_config
from hansieve.config.schema import Config
from hansieve.errors import HansieveError, located
from hansieve.resolver import Resolver
from hansieve.stages import Stage, stage

PART = "baseline"


class BaselineConfig(Config, kw_only=True):
    """The config that gives the mentions, with the system that links them."""

    system: System


def load_baseline(source: str | Path) -> LoadedConfig:
    """`source` is the config that `hansieve train` wrote."""
    file = read_system(source, with_members=False)  # a trained model holds them
    if file.system.model is None:
        advice = f"run `hansieve train CORPUS -c {source} -o FOLDER`, and then use -c FOLDER/config.yaml"
        raise HansieveError(f"the baseline {source} is not trained; {advice}")
    folder = file.path.parent / file.system.model
    if not (path := folder / f"{PART}.npz").is_file():
        raise file.origins.error(("model",), f"there is no model in {folder}; `hansieve train` makes one")
    base = load_config(file.mentions, renamed_presets(path))
    config = BaselineConfig(**msgspec.structs.asdict(base.config), system=file.system)
    return LoadedConfig(config, base.origins, [folder, *base.model_folders])


class BaselineResolver(Resolver):
    """Takes the options of `Resolver`."""

    def __init__(self, config: str | Path | LoadedConfig, **options: Any) -> None:
        super().__init__(config if isinstance(config, LoadedConfig) else load_baseline(config), **options)
        assert isinstance(self.loaded.config, BaselineConfig)
        path, system = self.models.path(PART), self.loaded.config.system
        trained = Model.load(path)
        if changed := _needing_training(trained.system, system):
            raise located(
                path, None, f"this was trained with another `{changed[0]}`; undo that, or train again"
            )
        self.model = Model(system, trained.parameters, trained.members)

    def __repr__(self) -> str:
        return f"BaselineResolver({self.model.system.learner!r}, {self.model.system.decoder!r})"

    @property
    def stages(self) -> dict[str, Stage]:
        return super().stages | {"link": _link(self)}


@stage
def _link(analysis: Analysis, resolver: BaselineResolver) -> None:
    analysis.state = resolver.model.link(resolver.model.evidence(Case(analysis, resolver)))


def _needing_training(trained: System, wanted: System) -> list[str]:
    """Thresholds and vetoes may change after training, and so may a decoder that learns nothing."""
    fixed = ["instances", "features", "learner", "members"]
    if wanted.decoder not in DECODERS or DECODERS[wanted.decoder].fit or _has_own_learner(trained):
        fixed.append("decoder")
    if trained.anaphoricity_filter is None:
        fixed.append("anaphoricity_filter")
    return [key for key in fixed if getattr(trained, key) != getattr(wanted, key)]


def _has_own_learner(system: System) -> bool:
    return system.decoder not in DECODERS or bool(DECODERS[system.decoder].own_learners)
