"""Trains the network on the whole corpus and once without each fold, side by side."""

import hashlib
import logging
import multiprocessing
import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import nn

from hansieve.archive import Archive
from hansieve.models.encoder import Encoder
from hansieve.models.members import ANY_GENRE, PLAIN_TEXT
from hansieve.models.vocabulary import Vocabulary
from hansieve.training.corpus import FOLDS, Example
from hansieve.training.network.archives import ensemble, packed
from hansieve.training.network.course import Fitting
from hansieve.training.network.encoded import EncodedTexts
from hansieve.training.network.lessons import Lesson, label_sets
from hansieve.training.network.modules import CharacterModule, Shape
from hansieve.training.progress import log, show_progress

# A fold's network only has to make mistakes of the right kinds. One that reads an encoder learns faster.
_MOST_FOLD_EPOCHS = {False: 6, True: 5}


@dataclass(frozen=True)
class NetworkPlan:
    vocabulary: Vocabulary
    encoder: Encoder | None
    reads_encoder: bool  # if not, the encoder is only its teacher
    epochs: int
    seed: int
    work: Path
    jobs: int
    members: int  # each but the first goes on from a fold's network

    def encoded(self, encoder: Encoder) -> EncodedTexts:
        return EncodedTexts(self.work, encoder.checksum, encoder.layers, encoder.width)

    def train(self, examples: Sequence[Example]) -> dict[int | None, Archive]:
        """The networks, by the fold that each never saw."""
        labels = label_sets(examples)
        conventions = [
            PLAIN_TEXT,
            ANY_GENRE,
            *sorted({example.document.genre for example in examples} - {""}),
        ]
        lessons = [Lesson.of(example, labels) for example in examples]
        encoded = None
        shape = Shape.usual(labels, conventions)
        if self.encoder:
            log.info("encoding the corpus")
            encoded = self.encoded(self.encoder)
            encoded.add(self.encoder, [lesson.source for lesson in lessons])
            if self.reads_encoder:
                shape = Shape.usual(labels, conventions, len(encoded.layers), encoded.width)
        fitting = Fitting(self.vocabulary, self.epochs, self.seed, encoded)
        shorter = replace(fitting, epochs=min(self.epochs, _MOST_FOLD_EPOCHS[self.reads_encoder]))
        runs: dict[int | None, _Run] = {None: _Run("network", shape, fitting, lessons, self.work)}
        for fold in range(FOLDS):
            seen = [each for each, example in zip(lessons, examples, strict=True) if example.fold != fold]
            runs[fold] = _Run(f"network-without-fold-{fold}", shape, shorter, seen, self.work)
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(self.jobs, context, _start, (log.getEffectiveLevel(),)) as executor:
            networks = dict(zip(runs, executor.map(_Run.train, runs.values()), strict=True))
            others = [runs[fold].continued(fold + 1, runs[None]) for fold in range(self.members - 1)]
            trained = [networks[None], *executor.map(_Run.train, others)]
            networks[None] = ensemble(trained, ("reader", "finder", "linker"), first_say=0.5)
        return networks


@dataclass(frozen=True)
class _Run:
    name: str
    shape: Shape
    fitting: Fitting
    lessons: Sequence[Lesson]
    work: Path
    start: Path | None = None  # the checkpoint of a network to go on from

    @property
    def checkpoint(self) -> Path:
        """Named by all that it is trained from, so that another run never resumes from it."""
        fitting, vocabulary = self.fitting, self.fitting.vocabulary
        settings = self.shape, fitting.epochs, fitting.seed, fitting.encoded and fitting.encoded.checksum
        digest = hashlib.sha256(repr(settings).encode())
        digest.update(vocabulary.char_vectors.tobytes() + vocabulary.word_vectors.tobytes())
        for lesson in self.lessons:
            digest.update(repr((lesson.source, lesson.chains)).encode() + lesson.words.labels.tobytes())
        return self.work / f"{self.name}.{digest.hexdigest()[:12]}.safetensors"

    def continued(self, member: int, whole: "_Run") -> "_Run":
        """This fold's network, taught the whole corpus. It errs differently from the one that began there."""
        fitting = replace(
            whole.fitting, epochs=(whole.fitting.epochs + 1) // 2, seed=whole.fitting.seed + member
        )
        shape = replace(self.shape, dropout=2 * self.shape.dropout)
        return _Run(f"member-{member}", shape, fitting, whole.lessons, self.work, self.checkpoint)

    def train(self) -> Archive:
        torch.manual_seed(self.fitting.seed)
        network = CharacterModule(self.shape, self.fitting.vocabulary)
        if self.start:
            nn.ModuleDict({"network": network}).load_state_dict(load_file(self.start), strict=False)
        self.fitting.fit(network, self.lessons, self.checkpoint)
        return packed(network, self.fitting.vocabulary, self.fitting.encoded, self.lessons)


def _start(log_level: int) -> None:
    torch.set_num_threads(1)  # the result then does not depend on the number of cores
    # Few matrix shapes recur, and keeping a thousand kernels for the rest fragments the heap.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "160")
    if log_level <= logging.INFO:
        show_progress()
