"""The everyday network as the archive that `hansieve.models.everyday` runs, and back again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from hansieve.archive import Archive, Array
from hansieve.document import EVERYDAY
from hansieve.layout import text_layout
from hansieve.lexicon import Lexicon
from hansieve.models.characters import Characters
from hansieve.models.everyday import shortlist
from hansieve.models.everyday.page import Page
from hansieve.models.members import ANY_GENRE, PLAIN_TEXT
from hansieve.models.vocabulary import Vocabulary
from hansieve.training.everyday.lessons import PageLesson
from hansieve.training.everyday.modules import EverydayModule
from hansieve.training.export import export, exported_weights
from hansieve.training.network.archives import typical_inputs
from hansieve.training.network.losses import tensors
from hansieve.training.network.modules import Shape

_SAMPLE_TEXT = "any text will do to trace the shape of the graphs. " * 4
_DROPOUT = {False: 0.2, True: 0.25}  # by whether it reads an encoder, and so learns its corpus sooner
_ORIGINALS = "originals"  # the weights that cannot be read back from a graph


@torch.no_grad()
def packed(
    network: EverydayModule,
    vocabulary: Vocabulary,
    encoder: dict[str, Any] | None,
    lessons: Sequence[PageLesson],
) -> Archive:
    shape, lexicon = network.shape, Lexicon()
    layout = text_layout(_SAMPLE_TEXT, lexicon)
    page = Page.laid_out(Characters.of(layout.folded, layout.sentences, layout.speakers), layout, lexicon)
    spans = np.arange(40)[:, None] + [0, 2]
    found = shortlist.shortlist(page, spans, np.zeros(len(spans)), np.zeros((len(page), 5)))
    sample = tensors(shortlist.reader_inputs(page, vocabulary) | shortlist.linker_inputs(page, found))
    count, antecedents = len(found.spans), network.linker.antecedents
    sample |= {
        "states": torch.zeros(len(page), shape.width),
        "convention": torch.tensor([0]),
        "chosen": torch.zeros(count, antecedents, dtype=torch.int64),
        "links": torch.zeros(count, antecedents),
        "pair": torch.zeros(count, antecedents, network.judge.pair.in_features),
        "mentions": torch.zeros(count, network.linker.entry.out_features),
    }
    header: dict[str, Any] = {"labels": shape.labels, "conventions": shape.conventions, "weights": [1]}
    typical: list[dict[str, Array]] = []
    if encoder:
        sample["encoded"] = torch.zeros(len(page), shape.encoder_layers, shape.encoder_width)
        header["encoder"] = encoder
    else:
        texts = [(lesson.page, lesson.words) for lesson in lessons]
        typical = list(
            typical_inputs(network.reader, lambda each: shortlist.reader_inputs(each, vocabulary), texts)
        )
    arrays = {}
    for head, part in network.named_children():
        graph = arrays[f"{head}/0"] = export(part, sample, quantise=True, typical=typical)
        state = part.state_dict()
        for name in sorted(state.keys() - exported_weights(graph).keys()):
            arrays[f"{_ORIGINALS}/{head}/{name}"] = state[name].half().numpy()
    return Archive(header, arrays)


def blank(archive: Archive, vocabulary: Vocabulary, taught: set[str]) -> EverydayModule:
    """An untrained network with the inputs and labels of this one, for the conventions to be `taught`."""
    genres = sorted(taught - {EVERYDAY, ANY_GENRE})
    conventions = [EVERYDAY, *([PLAIN_TEXT, ANY_GENRE, *genres] if taught - {EVERYDAY} else [])]
    mix = _weights(archive, "reader").get("mix")
    shape = Shape.usual(archive.header["labels"], conventions, *() if mix is None else mix.shape)
    return EverydayModule(replace(shape, dropout=_DROPOUT[mix is not None]), vocabulary)


def unpacked(archive: Archive, vocabulary: Vocabulary, taught: set[str]) -> EverydayModule:
    """An everyday network to train on from; or a character network, with its new parts untrained.

    Of several members it is the first. A new convention starts like that of plain text.
    """
    network, known = blank(archive, vocabulary, taught), archive.header["conventions"]
    plain = PLAIN_TEXT if PLAIN_TEXT in known else EVERYDAY
    rows = [known.index(name if name in known else plain) for name in network.shape.conventions]
    for head, part in network.named_children():
        if f"{head}/0" in archive.arrays:
            weights = _weights(archive, head)
            if "conventions.weight" in weights:
                weights["conventions.weight"] = weights["conventions.weight"][rows]
            part.load_state_dict(weights, strict=False)
    return network


def _weights(archive: Archive, head: str) -> dict[str, torch.Tensor]:
    prefix = f"{_ORIGINALS}/{head}/"
    originals = {
        name.removeprefix(prefix): each for name, each in archive.arrays.items() if name.startswith(prefix)
    }
    weights = exported_weights(archive.arrays[f"{head}/0"])
    # The mix of an encoder's layers is the only factor among the weights, and the exporter renames it.
    for name in [name for name in weights if name.startswith("onnx::Mul_")]:
        weights["mix"] = weights.pop(name)
    return weights | tensors(originals)
