"""Finds a system file, and checks that its parts exist and fit together."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from hansieve.baselines.decoders import DECODERS, META
from hansieve.baselines.features import FEATURES, FROM_CHAINS, LEXICAL
from hansieve.baselines.instances import INSTANCES
from hansieve.baselines.learners import LEARNERS
from hansieve.baselines.schema import System
from hansieve.config.loader import PRESETS
from hansieve.config.origins import Origins
from hansieve.config.parser import parse_file
from hansieve.config.schema import FORMAT
from hansieve.config.shapes import check_file
from hansieve.errors import HansieveError, unknown

SYSTEMS = {path.stem: path for path in sorted(Path(__file__).with_name("systems").glob("*.yaml"))}
_FEATURELESS = ("string_match", "haghighi_klein")


@dataclass(frozen=True)
class SystemFile:
    system: System
    origins: Origins
    members: tuple[System, ...] = ()

    @property
    def path(self) -> Path:
        return self.origins.files[-1][0]

    @property
    def named_mentions(self) -> str | None:
        return self.origins.files[-1][1].data.get("mentions")

    @property
    def mentions(self) -> str | Path:
        """The config that gives the mentions: a preset, or a file beside this one."""
        name = self.system.mentions
        return name if name.lower() in PRESETS else self.path.parent / name


def read_system(source: str | Path, folder: Path = Path(), *, with_members: bool = True) -> SystemFile:
    """`source` is a bundled system's name or a file."""
    path = SYSTEMS.get(str(source).lower(), folder / source)
    if not path.is_file():
        raise HansieveError(f"there is no system file '{source}', and {unknown('system', source, SYSTEMS)}")
    parsed = parse_file(path)
    origins = Origins([(path, parsed)])
    check_file(parsed.data, origins, System)
    values = {key: value for key, value in parsed.data.items() if value is not None}
    system = msgspec.convert(values, System, strict=False)
    _check_names(system, origins)
    _check_fit(system, origins)
    _check_supervision(system, origins)
    names = system.members if with_members else []
    members = [read_system(name, path.parent, with_members=False) for name in names]
    return _with_members(SystemFile(system, origins), members)


def _with_members(file: SystemFile, members: Sequence[SystemFile]) -> SystemFile:
    """All share their mentions. One that names none takes the system's, or else a member's preset."""
    presets = [name for each in members if (name := each.named_mentions) and name.lower() in PRESETS]
    mentions = file.named_mentions or next(iter(presets), file.system.mentions)
    for number, member in enumerate(members):
        if member.system.decoder == META or member.named_mentions not in (None, mentions):
            problem = f"a member has the same `mentions` as its system, and is not {META} itself"
            raise file.origins.error(("members", number), problem)
    own, *others = (msgspec.structs.replace(each.system, mentions=mentions) for each in (file, *members))
    return SystemFile(own, file.origins, tuple(others))


def _check_names(system: System, origins: Origins) -> None:
    if system.format != FORMAT:
        problem = f"system format {system.format} is not format {FORMAT}; correct it, or upgrade hansieve"
        raise origins.error(("format",), problem)
    origins.check_name(("instances",), "instances", system.instances, INSTANCES)
    origins.check_name(("decoder",), "decoder", system.decoder, (*DECODERS, META))
    for number, name in enumerate(system.features):
        origins.check_name(("features", number), "set of features", name, FEATURES)
    if system.learner is not None:
        origins.check_name(("learner",), "learner", system.learner, LEARNERS)
    if system.documents == 0:
        raise origins.error(("documents",), "`documents` must be 1 or more; leave it out to train on all")


def _check_fit(system: System, origins: Origins) -> None:
    decoder, learner = system.decoder, system.learner
    own = (None,) if decoder == META else DECODERS[decoder].own_learners
    if learner not in (own or LEARNERS):
        wanted = ", ".join(map(str, own or LEARNERS))
        advice = (
            "learns by itself; drop `learner`" if own == (None,) else f"needs a `learner` out of: {wanted}"
        )
        raise origins.error(("learner" if learner else "decoder",), f"the decoder {decoder} {advice}")
    if LEXICAL in system.features and (own or not LEARNERS[str(learner)].reads_lexical):
        able = ", ".join(name for name, each in LEARNERS.items() if each.reads_lexical)
        problem = f"`{LEXICAL}` needs a learner out of {able}, and a decoder that reads its scores of pairs"
        raise origins.error(("features",), problem)
    if not set(system.features) - {LEXICAL} and (learner or decoder) not in _FEATURELESS:
        raise origins.error(("features",), "list the `features` to learn from, such as [basic, conditions]")
    if len(system.members) < 2 if decoder == META else system.members:
        raise origins.error(("members",), f"`members` lists two or more systems, for the decoder {META} only")
    if decoder == META and (system.vetoes or system.anaphoricity_filter is not None):
        raise origins.error(
            ("decoder",), f"{META} makes no links itself; give its members the vetoes or filter"
        )


def _check_supervision(system: System, origins: Origins) -> None:
    """A system that sees no document's whole chains cannot have a part that learns from them."""
    if system.is_supervised and system.learner != "partially_supervised":
        return
    needing = {
        "features": next((name for name in system.features if name in FROM_CHAINS), None),
        "anaphoricity_filter": None if system.anaphoricity_filter is None else "the filter",
        "decoder": "best_cut" if system.decoder == "best_cut" else None,
    }
    for key, part in needing.items():
        if part:
            problem = (
                f"{part} learns from whole chains, which {system.learner or system.decoder} must not see"
            )
            raise origins.error((key,), problem)
