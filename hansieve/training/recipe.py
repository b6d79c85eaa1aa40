"""Trains every part that a config uses, in order, and writes them as a model folder.

Each part is fitted on the whole corpus, for users, and once without each fold, so that the next part
learns from scores of documents that the scorer never saw.
"""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hansieve.archive import Archive
from hansieve.document import longest_only
from hansieve.errors import HansieveError
from hansieve.files import replacing
from hansieve.formats.streams import Lines
from hansieve.models.store import ADVISER
from hansieve.resolver import Resolver
from hansieve.sieves.rules import PHRASES_ONLY
from hansieve.training.corpus import FOLDS, Example, completed
from hansieve.training.counts import count_lexicon
from hansieve.training.curves import fit_calibration
from hansieve.training.folder import ModelFolder
from hansieve.training.genres import fit_genre_guesser
from hansieve.training.names import fit_name_tagger
from hansieve.training.progress import log, progress
from hansieve.training.thresholds import ThresholdTuner
from hansieve.training.views import View, views_of


@dataclass(frozen=True)
class Recipe:
    output: Path
    work: Path | None = None
    keep_network: bool = False
    adapt: bool = False  # keep all that reads the text, and train the config's own scorers further
    epochs: int = 4
    teacher: str | None = None
    dictionary: Path | None = None
    seed: int = 0
    jobs: int = 2
    members: int | None = None  # networks whose scores are averaged

    def train(self, resolver: Resolver, examples: Sequence[Example]) -> Path:
        """Returns a config that names the new model."""
        if self.adapt and not resolver.rulebook("").needs_network:
            raise HansieveError("this config has no learned scores to adapt; use `fast`, or `hansieve tune`")
        if self.adapt:
            resolver.check_rankers()
        if self.adapt and (self.dictionary or self.teacher):
            raise HansieveError("--adapt keeps the network, so it takes no --dictionary and no --teacher")
        if self.members and (self.adapt or self.keep_network or self.members > 1 + FOLDS):
            raise HansieveError(f"under `ontonotes`, --members is for a new network, and at most {1 + FOLDS}")
        folder = ModelFolder.claimed(self.output, self.work, resolver)
        with tempfile.TemporaryDirectory() as scratch:
            run = _Run(self, folder, examples, Path(scratch))
            run.train()
            for part in run.folder(None).glob("*.npz"):
                with replacing(self.output / part.name) as target:
                    shutil.copyfile(part, target)
        return folder.finish(run.thresholds)


class _Run:
    def __init__(
        self, recipe: Recipe, output: ModelFolder, examples: Sequence[Example], scratch: Path
    ) -> None:
        self._output, base = output, output.base
        self._recipe, self._base, self._examples, self._scratch = recipe, base, examples, scratch
        self.thresholds: dict[str, float] = {}  # those that adapting has changed
        self._is_learned = base.rulebook("").needs_network
        # A part is loaded at its first use, so these find each one that has been saved by then.
        self._resolvers = {fold: base.with_models(self.folder(fold)) for fold in (None, *range(FOLDS))}

    def folder(self, held_out: int | None) -> Path:
        folder = self._scratch / str(held_out)
        folder.mkdir(exist_ok=True)
        return folder

    def train(self) -> None:
        if self._is_learned:
            from hansieve.training import stack  # first, so that a missing extra costs no time
        start = self._base.models if self._recipe.adapt else None
        if start is None:
            self._readers()

        log.info("resolving each fold with the parts trained on the others")
        if self._is_learned:
            views = list(views_of(self._examples, self._recipe.seed))
            pupils = [stack.Pupil(view, self._resolvers[view.fold]) for view in progress(views, "reading")]
            states = stack.fit_scorers(pupils, self._save, self._recipe.seed, start)
        else:
            views = [View(example.document, example.chains, example.fold) for example in self._examples]
            states = [
                self._resolvers[view.fold].analyse(view.document, "link").state
                for view in progress(views, "resolving")
            ]
        resolved = [(state, view.chains) for state, view in zip(states, views, strict=True)]
        calibration = self._recalibration() if start else fit_calibration(resolved)
        calibration.save(self.folder(None) / "calibration.npz")

    def _recalibration(self) -> Archive:
        """Refit the thresholds, and measure the links that they then let through."""
        self.thresholds, states = ThresholdTuner(self._resolvers, self._examples).refit()
        keys = [
            longest_only(each.chains) if each.document.is_plain else each.chains for each in self._examples
        ]
        curves = fit_calibration(list(zip(states, keys, strict=True))).header["curves"]
        # A small corpus leaves some rules unmeasured.
        earlier = Archive.load(self._base.models.path("calibration")).header["curves"]
        return Archive({"curves": earlier | curves}, {})

    def _readers(self) -> None:
        """The parts that read the text itself, and so need much of it."""
        log.info("fitting the name tagger")
        self._save("names", lambda held_out: fit_name_tagger(self._without(held_out), self._recipe.seed))
        if self._is_learned:
            self._save(
                "genres", lambda held_out: fit_genre_guesser(self._without(held_out), self._recipe.seed)
            )
            self._networks()
        self._count()

    def _without(self, held_out: int | None) -> list[Example]:
        return [example for example in self._examples if example.fold != held_out]

    def _save(self, part: str, fit: Callable[[int | None], Archive | None]) -> None:
        """Where a part cannot be fitted, the config's own is kept, so that the folder is complete."""
        for held_out in self._resolvers:
            archive = fit(held_out) or Archive.load(self._base.models.path(part))
            archive.save(self.folder(held_out) / f"{part}.npz")

    def _count(self) -> None:
        log.info("counting the lexicon")
        corpus = []
        for example in progress(self._examples, "reading"):
            phrases = (
                self._resolvers[example.fold].analyse(example.document, "extract", PHRASES_ONLY).mentions
            )
            corpus.append((example.fold, (phrases, example.chains)))
        self._save(
            "counts", lambda held_out: count_lexicon(each for fold, each in corpus if fold != held_out)
        )

    def _networks(self) -> None:
        from hansieve.training.network.encoded import ENCODER_LAYERS
        from hansieve.training.network.folds import NetworkPlan
        from hansieve.training.vocabulary import VOCABULARY_LAYERS, build_vocabulary

        recipe, models = self._recipe, self._base.models
        vocabulary = None
        if recipe.dictionary:
            if recipe.keep_network:
                raise HansieveError(
                    "a new vocabulary needs a new network; drop --dictionary or --network keep"
                )
            vocabulary = build_vocabulary(
                Lines(recipe.dictionary), models.encoder(VOCABULARY_LAYERS, recipe.teacher)
            )
        self._save("vocabulary", lambda _: vocabulary)
        networks: dict[int | None, Archive] = {}
        if not recipe.keep_network:
            reads_encoder = bool(models.encoder_source)
            encoder = (
                models.encoder(ENCODER_LAYERS, None if reads_encoder else recipe.teacher)
                if reads_encoder or recipe.teacher
                else None
            )
            plan = NetworkPlan(
                self._resolvers[None].models.vocabulary,
                encoder,
                reads_encoder,
                recipe.epochs,
                recipe.seed,
                self._output.workplace(),
                recipe.jobs,
                # Beside an encoder, more heads cost almost no time.
                recipe.members or (1 + FOLDS if reads_encoder else 1),
            )
            networks = plan.train(completed(self._examples))
            if encoder and reads_encoder:
                for resolver in self._resolvers.values():
                    resolver.models.encode = plan.encoded(encoder).reader(encoder)
        elif adviser := models.adviser():
            self._save(ADVISER, lambda _: adviser)
        self._save("network", networks.get)
