"""A fitted network as the archive that `hansieve.models.network` runs."""

from collections.abc import Sequence
from typing import Any

import torch

from hansieve.archive import Archive
from hansieve.models import search
from hansieve.models.characters import Characters
from hansieve.models.vocabulary import Vocabulary
from hansieve.training.export import export
from hansieve.training.network.encoded import EncodedTexts
from hansieve.training.network.modules import CharacterModule

_SAMPLE_TEXT = "anytextwilldototracetheshapeofthegraphs" * 2


def packed(network: CharacterModule, vocabulary: Vocabulary, encoded: EncodedTexts | None) -> Archive:
    shape = network.shape
    passage = Characters.of(_SAMPLE_TEXT, [(0, len(_SAMPLE_TEXT))], [""])
    spans = passage.from_text([(start, start + 2) for start in range(40)])
    arrays = search.encoder_inputs(passage, vocabulary) | search.linker_inputs(passage, spans)
    sample = {name: torch.tensor(values) for name, values in arrays.items()}
    sample["states"] = torch.zeros(len(passage), shape.width)
    sample["logits"] = torch.zeros(len(spans))
    sample["convention"] = torch.tensor([0])
    header: dict[str, Any] = {"labels": shape.labels, "conventions": shape.conventions, "weights": [1]}
    if encoded and shape.encoder_layers:
        sample["encoded"] = torch.zeros(len(passage), shape.encoder_layers, shape.encoder_width)
        header["encoder"] = {"layers": encoded.layers, "checksum": encoded.checksum}
    return Archive(
        header, {f"{name}/0": export(part, sample, quantise=True) for name, part in network.named_children()}
    )


def ensemble(members: Sequence[Archive]) -> Archive:
    """Their average. The first, which trained longest, has half the say and the only tagger."""
    arrays = dict(members[0].arrays)
    for number, member in enumerate(members):
        arrays |= {f"{head}/{number}": member.arrays[f"{head}/0"] for head in ("reader", "finder", "linker")}
    others = len(members) - 1
    return Archive(members[0].header | {"weights": [0.5, *[0.5 / others] * others]}, arrays)
