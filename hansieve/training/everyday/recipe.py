"""Trains the everyday network, measures its confidences, and writes both as a model folder."""

import hashlib
import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch

from hansieve.archive import Archive
from hansieve.conversion import annotated_around
from hansieve.document import EVERYDAY, Document
from hansieve.layout import corpus_layout, text_layout
from hansieve.models.store import Models
from hansieve.resolver import Resolver
from hansieve.training.everyday.archives import blank, packed, unpacked
from hansieve.training.everyday.cast import Recaster
from hansieve.training.everyday.confidences import fit_calibration
from hansieve.training.everyday.corpora import LabelledText
from hansieve.training.everyday.course import PageFitting
from hansieve.training.everyday.lessons import PageLesson
from hansieve.training.network.archives import ensemble
from hansieve.training.network.encoded import ENCODER_LAYERS, EncodedTexts
from hansieve.training.progress import log, progress

_CALIBRATION = f"{EVERYDAY}_calibration"
_HELD_OUT = 20  # one text in this many measures the confidences
_FEWEST_HELD_OUT_CHARS = 10_000  # with less, all texts are for training, and the model keeps its confidences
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
    members: int = 1  # networks whose scores are averaged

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
        path = resolver.models.path(EVERYDAY if self.adapt else "network")
        start, vocabulary = Archive.load(path), resolver.models.vocabulary
        lessons = [
            _lesson(text, resolver, start.header["labels"])
            for text in progress(texts, "reading")
            if text.document.text.strip()
        ]
        wanted, size = start.header.get("encoder"), sum(map(len, lessons))
        first = PageFitting(
            lessons,
            vocabulary,
            self._encoded(resolver.models, wanted, lessons),
            # A pretrained encoder already knows names, and its cached vectors could not follow new ones.
            None if wanted else Recaster(lessons, resolver.lexicon),
            self.epochs,
            self.seed,
        )
        # The others start from nothing, so that they err differently, and need longer.
        others = [
            replace(first, epochs=3 * self.epochs // 2, seed=self.seed + n) for n in range(1, self.members)
        ]
        if self.adapt:
            rate = min(max(size / _CHARS_FOR_FULL_RATE, _LEAST_ADAPTING_RATE), 1)
            first = replace(first, rate=rate, repeats=max(1, _FEWEST_ADAPTING_CHARS / size))
        members: list[Archive] = []
        for fitting in (first, *others):
            torch.manual_seed(fitting.seed)
            network = (blank if members else unpacked)(
                start, vocabulary, {each.convention for each in lessons}
            )
            fitting.fit(network, self._checkpoint(b"" if members else path.read_bytes(), fitting))
            members.append(packed(network, vocabulary, wanted, lessons))
        return ensemble(members, ("reader", "finder", "linker", "judge"), first_say=1 / len(members))

    def _encoded(
        self, models: Models, wanted: dict[str, Any] | None, lessons: Sequence[PageLesson]
    ) -> EncodedTexts | None:
        if not (wanted or self.teacher):
            return None
        log.info("encoding the corpus")
        encoder = models.encoder(wanted["layers"]) if wanted else models.encoder(ENCODER_LAYERS, self.teacher)
        encoded = EncodedTexts(self.work, encoder.checksum, encoder.layers, encoder.width)
        encoded.add(encoder, [lesson.source for lesson in lessons])
        return encoded

    def _checkpoint(self, start: bytes, fitting: PageFitting) -> Path:
        """Named by all that it is trained from, so that another run never resumes from it."""
        digest = hashlib.sha256(start + repr((fitting.epochs, fitting.seed, self.teacher)).encode())
        for each in fitting.lessons:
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
