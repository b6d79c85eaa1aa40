"""Trains the network on the whole corpus and once without each fold, side by side."""

import hashlib
import logging
import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import torch

from hansieve.archive import Archive
from hansieve.models.encoder import Encoder
from hansieve.models.network import ANY_GENRE, PLAIN_TEXT
from hansieve.models.vocabulary import Vocabulary
from hansieve.training.corpus import FOLDS, Example
from hansieve.training.network.encoded import EncodedTexts
from hansieve.training.network.fitting import Fitting
from hansieve.training.network.lessons import Lesson, label_sets
from hansieve.training.network.modules import Network, Shape
from hansieve.training.network.packing import ensemble, packed
from hansieve.training.progress import log, show_progress

_MOST_FOLD_EPOCHS = 8  # a fold's network only has to make mistakes of the right kinds


@dataclass(frozen=True)
class NetworkPlan:
    vocabulary: Vocabulary
    encoder: Encoder | None
    reads_encoder: bool  # if not, the encoder is only its teacher
    epochs: int
    seed: int
    work: Path
    jobs: int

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
        shape = Shape(192, (1, 2, 4, 8, 1, 2, 16, 1), labels, conventions)
        if self.encoder:
            log.info("encoding the corpus")
            encoded = self.encoded(self.encoder)
            encoded.add(self.encoder, [lesson.source for lesson in lessons])
            if self.reads_encoder:
                shape = Shape(256, (1, 2, 4), labels, conventions, len(encoded.layers), encoded.width)
        runs = {}
        for held_out in (None, *range(FOLDS)):
            chosen = [
                lesson for lesson, example in zip(lessons, examples, strict=True) if example.fold != held_out
            ]
            fitting = Fitting(
                self.vocabulary,
                self.epochs if held_out is None else min(self.epochs, _MOST_FOLD_EPOCHS),
                self.seed,
                encoded,
            )
            runs[held_out] = shape, fitting, chosen, self._checkpoint(shape, fitting, chosen, held_out)
        level = log.getEffectiveLevel()
        with ProcessPoolExecutor(
            self.jobs, multiprocessing.get_context("spawn"), _start, (level,)
        ) as executor:
            futures = {held_out: executor.submit(_train, *run) for held_out, run in runs.items()}
            networks = {held_out: future.result() for held_out, future in futures.items()}
        if self.reads_encoder:  # beside the encoder, more heads cost almost no time
            networks[None] = ensemble(networks[None], [networks[fold] for fold in range(FOLDS)])
        return networks

    def _checkpoint(
        self, shape: Shape, fitting: Fitting, lessons: Sequence[Lesson], held_out: int | None
    ) -> Path:
        """Named by all that it was trained from, so that another run never resumes from it."""
        digest = hashlib.sha256(
            repr((shape, fitting.epochs, fitting.seed, fitting.encoded and fitting.encoded.checksum)).encode()
        )
        digest.update(self.vocabulary.char_vectors.tobytes() + self.vocabulary.word_vectors.tobytes())
        for lesson in lessons:
            digest.update(repr((lesson.source, lesson.chains)).encode() + lesson.labels.tobytes())
        name = "network" if held_out is None else f"network-without-fold-{held_out}"
        return self.work / f"{name}.{digest.hexdigest()[:12]}.safetensors"


def _start(log_level: int) -> None:
    torch.set_num_threads(1)  # the result then does not depend on the number of cores
    if log_level <= logging.INFO:
        show_progress()


def _train(shape: Shape, fitting: Fitting, lessons: Sequence[Lesson], checkpoint: Path) -> Archive:
    torch.manual_seed(fitting.seed)
    network = Network(shape, fitting.vocabulary)
    fitting.fit(network, lessons, checkpoint)
    return packed(network, fitting.vocabulary, fitting.encoded)
