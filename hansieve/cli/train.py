"""`train` and `tune`: make a model folder, and a config."""

from pathlib import Path

from hansieve import formats
from hansieve.cli import baselines, common
from hansieve.cli.common import Commands, Options
from hansieve.document import EVERYDAY, ONTONOTES
from hansieve.errors import HansieveError, requiring
from hansieve.formats.streams import STANDARD_STREAM
from hansieve.resolver import Resolver


def register(commands: Commands) -> None:
    trainer, tuner = common.command(commands, train), common.command(commands, tune)
    for parser in (trainer, tuner):
        common.add_inputs(parser, "CORPUS")
        common.add_config(parser)
    trainer.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FOLDER", help="the model folder to write"
    )
    trainer.add_argument(
        "--gold",
        type=Path,
        nargs="+",
        default=[],
        metavar="FILE",
        help="the same documents with gold names and trees, if CORPUS has automatic ones",
    )
    trainer.add_argument(
        "--network",
        choices=("train", "keep"),
        default="train",
        help="`keep` uses the config's own network, and suits a small corpus that it has not seen",
    )
    trainer.add_argument(
        "--adapt",
        action="store_true",
        help="train the config's own model further; best for a small corpus",
    )
    trainer.add_argument(
        "--epochs",
        type=common.positive,
        default=4,
        metavar="N",
        help="passes of the network over the corpus (default: %(default)s)",
    )
    trainer.add_argument(
        "--members",
        type=common.positive,
        metavar="N",
        help="average the scores of N networks (default: 3 with an encoder under `ontonotes`, otherwise 1)",
    )
    trainer.add_argument(
        "--teacher", metavar="NAME|FOLDER", help="a pretrained encoder for the network to imitate"
    )
    trainer.add_argument(
        "--dictionary",
        type=Path,
        metavar="FILE",
        help="rebuild the vocabulary from this jieba dictionary and the teacher",
    )
    trainer.add_argument(
        "--work",
        type=Path,
        metavar="FOLDER",
        help="for checkpoints, from which a stopped run resumes (default: FOLDER.work)",
    )
    trainer.add_argument("--seed", type=int, default=0)
    trainer.add_argument(
        "-j",
        "--jobs",
        type=common.positive,
        default=2,
        metavar="N",
        help="train N folds at once (default: %(default)s)",
    )
    baselines.add_training_options(trainer)
    tuner.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="the config to write (default: standard output)"
    )
    tuner.add_argument(
        "--cross-validate", action="store_true", help="also estimate the score on documents not tuned on"
    )
    tuner.add_argument(
        "--keep-rules", action="store_true", help="move only thresholds, and turn no rule, filter or veto off"
    )


def train(options: Options) -> None:
    """Learn a config's tables and scores from an annotated corpus."""
    from hansieve.training.corpus import examples_of
    from hansieve.training.progress import show_progress
    from hansieve.training.recipe import Recipe

    show_progress()
    if baselines.is_baseline(options.config):
        baselines.train(options)
        return
    if options.dev or options.unlabelled:
        raise HansieveError("--dev and --unlabelled are for baselines; `hansieve tune` tunes other configs")
    resolver = common.resolver_of(options)
    if _is_everyday(resolver, options):
        _train_everyday(resolver, options)
        return
    corpus, gold = (
        list(formats.read(paths, options.source_format, options.encoding))
        for paths in (options.inputs, options.gold)
    )
    recipe = Recipe(
        output=options.output,
        work=options.work,
        keep_network=options.network == "keep",
        adapt=options.adapt,
        epochs=options.epochs,
        teacher=options.teacher,
        dictionary=options.dictionary,
        seed=options.seed,
        jobs=options.jobs,
        members=options.members,
    )
    examples = examples_of(corpus, gold)
    del corpus, gold
    with requiring("train"):
        written = recipe.train(resolver, examples)
    common.report(f"done; use it with -c {written}")


def _is_everyday(resolver: Resolver, options: Options) -> bool:
    """Adapting trains whatever would resolve the corpus."""
    from hansieve.training.everyday.corpora import is_listing

    if options.convention or any(map(is_listing, options.inputs)):
        return bool(options.convention != ONTONOTES)
    if not options.adapt or Path(STANDARD_STREAM) in options.inputs:
        return False
    first = next(iter(formats.read(options.inputs, options.source_format, options.encoding)), None)
    return first is not None and resolver.begin(first.document).document.genre == EVERYDAY


def _train_everyday(resolver: Resolver, options: Options) -> None:
    from hansieve.training.everyday.corpora import read_corpora
    from hansieve.training.folder import ModelFolder

    if options.gold or options.dictionary or options.network == "keep":
        raise HansieveError("--gold, --dictionary and --network are for `--convention ontonotes`")
    if not resolver.rulebook(EVERYDAY).needs_network:
        raise HansieveError("this config has no learned scores; use `fast` or `accurate`")
    with requiring("train"):
        from hansieve.training.everyday.recipe import EverydayRecipe
    texts = read_corpora(options.inputs, options.source_format, options.encoding)
    folder = ModelFolder.claimed(options.output, options.work, resolver)
    settings = options.adapt, options.epochs, options.seed, options.teacher, options.members or 1
    EverydayRecipe(folder.path, folder.workplace(), *settings).train(resolver, texts)
    common.report(f"done; use it with -c {folder.finish({})}")


def tune(options: Options) -> None:
    """Search a config's thresholds and rule switches on a dev set, and write the best as a config."""
    from hansieve.config.writer import check_destination, write_config
    from hansieve.training.corpus import examples_of
    from hansieve.training.progress import show_progress
    from hansieve.training.tuner import Tuner

    show_progress()
    resolver = common.resolver_of(options)
    check_destination(options.output, resolver.loaded)
    examples = examples_of(list(formats.read(options.inputs, options.source_format, options.encoding)))
    tuner, everything = Tuner(resolver, examples, options.keep_rules), range(len(examples))
    tuned = tuner.tune(everything)
    figures = {"On the tuning set": tuner.score(tuned, everything)}
    if options.cross_validate:
        figures["Cross-validated"] = tuner.cross_validated()
    notes = [
        f"{name}: CoNLL F1 {common.percent(each.conll)}, MUC {common.percent(each['muc'].f1)}"
        for name, each in figures.items()
    ]
    write_config(options.output, resolver.loaded, tuned.as_config(), ["Written by `hansieve tune`.", *notes])
    for note in notes:
        common.report(note)
