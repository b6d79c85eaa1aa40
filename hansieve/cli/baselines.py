"""Where `-c` names a baseline system, `train` and `resolve` come here. Nothing else loads the baselines."""

import argparse
from difflib import get_close_matches
from pathlib import Path

from hansieve import formats
from hansieve.cli import common
from hansieve.cli.common import Options
from hansieve.config.loader import PRESETS, LoadedConfig, load_config
from hansieve.config.parser import parse_file
from hansieve.config.writer import check_destination
from hansieve.errors import requiring
from hansieve.resolver import Resolver

_SYSTEMS = Path(__file__).parent.parent / "baselines" / "systems"
_HELD_OUT = 10  # without --dev, one document in this many tunes the threshold


def is_baseline(source: str) -> bool:
    """A bundled system's name, or a file that picks parts."""
    if source.lower() in PRESETS:
        return False
    if Path(source).is_file():
        return not {"decoder", "learner"}.isdisjoint(parse_file(Path(source)).data)
    # A misspelt name comes this way too, to be offered the right one.
    return bool(
        get_close_matches(source.lower(), [path.stem for path in _SYSTEMS.glob("*.yaml")], cutoff=0.8)
    )


def load(source: str) -> tuple[LoadedConfig, type[Resolver]]:
    """Any config, with the kind of resolver that runs it."""
    if not is_baseline(source):
        return load_config(source), Resolver
    from hansieve.baselines.resolver import BaselineResolver, load_baseline

    return load_baseline(source), BaselineResolver


def add_training_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("where -c names a baseline system, such as soon or ranker")
    for name, purpose in (
        ("--dev", "tune the threshold on these documents (default: on a tenth of CORPUS, held out)"),
        (
            "--unlabelled",
            "documents without chains, for the counted features and the semi-supervised learners",
        ),
    ):
        group.add_argument(name, type=Path, nargs="+", default=[], metavar="FILE", help=purpose)


def train(options: Options) -> None:
    from hansieve.baselines import trainer
    from hansieve.baselines.system_files import read_system
    from hansieve.training.folder import CONFIG_NAME

    with requiring("baselines"):
        import sklearn  # noqa: F401  (now, so that a missing extra costs no time)
    file = read_system(options.config)
    # With its folder first, as when it is used: a baseline does not learn the everyday convention.
    resolver = common.resolver_of(options, load_config(file.mentions)).with_models(options.output)
    check_destination(options.output / CONFIG_NAME, resolver.loaded)
    corpus, dev, unlabelled = (
        trainer.shuffled(formats.read(paths, options.source_format, options.encoding), options.seed)
        for paths in (options.inputs, options.dev, options.unlabelled)
    )
    if not dev and file.system.is_supervised:
        kept = len(corpus) - len(corpus) // _HELD_OUT
        corpus, dev = corpus[:kept], corpus[kept:]
    if not any(record.chains for record in dev):
        common.warn("there are no chains to tune on, so the threshold stays as it is; give some with --dev")
        dev = []
    model = trainer.train(file, resolver, corpus, dev, unlabelled, options.seed)
    common.report(f"done; use it with -c {trainer.write_folder(model, file, options.output)}")
