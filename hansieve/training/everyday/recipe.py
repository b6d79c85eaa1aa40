"""Trains the everyday network, measures its confidences, and writes both as a model folder."""

import hashlib
import os
import random
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor, nn

from hansieve.archive import Archive
from hansieve.conversion import annotated_around
from hansieve.document import EVERYDAY, Document
from hansieve.layout import corpus_layout, text_layout
from hansieve.resolver import Resolver
from hansieve.training.everyday.archives import packed, unpacked
from hansieve.training.everyday.cast import Recaster
from hansieve.training.everyday.confidences import fit_calibration
from hansieve.training.everyday.corpora import LabelledText
from hansieve.training.everyday.lessons import PageLesson
from hansieve.training.everyday.losses import WEIGHTS, batch_losses
from hansieve.training.loop import Course
from hansieve.training.network.course import imitation_loss
from hansieve.training.network.encoded import ENCODER_LAYERS, EncodedTexts
from hansieve.training.progress import log, progress

_CALIBRATION = f"{EVERYDAY}_calibration"
_HELD_OUT = 20  # one text in this many measures the confidences
_FEWEST_HELD_OUT_CHARS = 10_000  # with less, all texts are for training, and the model keeps its confidences
_RENAMED_SHARE = 0.5
# Adapting takes enough steps however small the corpus is, and small ones unless it is as large as ours.
_FEWEST_ADAPTING_CHARS, _LEAST_ADAPTING_RATE, _CHARS_FOR_FULL_RATE = 90_000, 0.2, 2_000_000


@dataclass(frozen=True)
class EverydayRecipe:
    output: Path
    work: Path
    adapt: bool  # go on from the config's everyday network, rather than from its character network
    epochs: int
    seed: int
    teacher: str | None = None  # a pretrained encoder for a network without one to imitate

    def train(self, resolver: Resolver, texts: Sequence[LabelledText]) -> None:
        torch.set_num_threads(1)  # the result then does not depend on the number of cores
        # Keep the kernel for each matrix shape that recurs.
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "4000")
        held_out = [text for text in texts if _is_held_out(text)]
        if sum(len(text.document.text) for text in held_out) < _FEWEST_HELD_OUT_CHARS:
            held_out = []
        taught = [text for text in texts if not (held_out and _is_held_out(text))]
        self._network(resolver, taught).save(self.output / f"{EVERYDAY}.npz")
        if held_out:
            log.info("measuring confidences on %d texts", len(held_out))
            trained = resolver.with_models(self.output)
            analyses = [trained.analyse(Document(each.document.text), "link") for each in held_out]
            calibration = fit_calibration(analyses, held_out, resolver.lexicon)
        else:
            calibration = Archive.load(resolver.models.path(_CALIBRATION))
        calibration.save(self.output / f"{_CALIBRATION}.npz")

    def _network(self, resolver: Resolver, texts: Sequence[LabelledText]) -> Archive:
        models = resolver.models
        path = models.path(EVERYDAY if self.adapt else "network")
        start, vocabulary = Archive.load(path), models.vocabulary
        lessons = [
            _lesson(text, resolver, start.header["labels"])
            for text in progress(texts, "reading")
            if text.document.text.strip()
        ]
        torch.manual_seed(self.seed)
        network = unpacked(start, vocabulary, {lesson.convention for lesson in lessons})
        wanted, encoded = start.header.get("encoder"), None
        trainee = nn.ModuleDict({"network": network})
        if wanted or self.teacher:
            log.info("encoding the corpus")
            encoder = (
                models.encoder(wanted["layers"]) if wanted else models.encoder(ENCODER_LAYERS, self.teacher)
            )
            encoded = EncodedTexts(self.work, encoder.checksum, encoder.layers, encoder.width)
            encoded.add(encoder, [lesson.source for lesson in lessons])
            trainee["imitation"] = nn.Identity() if wanted else nn.Linear(network.shape.width, encoder.width)
            del encoder
        # A pretrained encoder already knows names, and its cached vectors could not follow new ones.
        recaster = None if wanted else Recaster(lessons, resolver.lexicon)
        size = sum(map(len, lessons))
        repeats = max(1, _FEWEST_ADAPTING_CHARS / size) if self.adapt else 1

        def excerpts(epoch: int, chance: random.Random) -> list[PageLesson]:
            drawn = [each for each in lessons for _ in range(int(repeats * each.weight + chance.random()))]
            pieces = [excerpt for lesson in drawn for excerpt in lesson.excerpts(chance)]
            return [
                recaster(each, chance) if recaster and chance.random() < _RENAMED_SHARE else each
                for each in pieces
            ]

        def losses(batch: Sequence[PageLesson]) -> dict[str, Tensor]:
            vectors = encoded.of(batch) if encoded else None
            found, states = batch_losses(network, vocabulary, batch, vectors if wanted else None)
            if vectors is not None and not wanted:
                found["teacher"] = imitation_loss(trainee["imitation"](states), vectors)
            return found

        rate = min(max(size / _CHARS_FOR_FULL_RATE, _LEAST_ADAPTING_RATE), 1) if self.adapt else 1
        course = Course(
            self.epochs, self.seed, excerpts, losses, WEIGHTS, lambda done: done / self.epochs, rate
        )
        course.teach(trainee, self._checkpoint(path, lessons))
        return packed(network, vocabulary, wanted)

    def _checkpoint(self, start: Path, lessons: Sequence[PageLesson]) -> Path:
        """Named by all that it is trained from, so that another run never resumes from it."""
        digest = hashlib.sha256(start.read_bytes() + repr((self.epochs, self.seed, self.teacher)).encode())
        for each in lessons:
            facts = each.source, each.convention, sorted(each.layers), each.weight
            digest.update(repr(facts).encode(errors="replace") + each.labels.tobytes())
        return self.work / f"{EVERYDAY}.{digest.hexdigest()[:12]}.safetensors"


def _is_held_out(text: LabelledText) -> bool:
    checksum = zlib.crc32(text.document.text.encode(errors="replace"))
    return text.convention == EVERYDAY and checksum % _HELD_OUT == 0


def _lesson(text: LabelledText, resolver: Resolver, label_set: dict[str, list[str]]) -> PageLesson:
    """The network must also segment, tag and parse. The bundled annotator labels what the corpus lacks."""
    document = text.document
    is_annotated = document.words and document.tags and document.trees
    if is_annotated and text.convention != EVERYDAY:
        layout = corpus_layout(document, resolver.lexicon)
    else:
        layout = text_layout(document.text, resolver.lexicon)
    if not is_annotated:
        prose = Document(layout.folded, sentences=layout.sentences, speakers=layout.speakers)
        document = replace(
            annotated_around(prose, [each.mentions for each in text.entities]), text=document.text
        )
    return PageLesson.of(replace(text, document=document), layout, label_set, resolver.lexicon)
