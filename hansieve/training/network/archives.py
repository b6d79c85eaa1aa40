"""A fitted network as the archive that `hansieve.models.network` runs."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import torch

from hansieve.archive import Archive, Array
from hansieve.models import search
from hansieve.models.characters import Characters
from hansieve.models.vocabulary import Vocabulary
from hansieve.training.export import export
from hansieve.training.network.encoded import EncodedTexts
from hansieve.training.network.lessons import Lesson, WordLesson
from hansieve.training.network.losses import tensors
from hansieve.training.network.modules import CharacterModule, Reader

_SAMPLE_TEXT = "anytextwilldototracetheshapeofthegraphs" * 2
# Without an encoder, linking takes much of the time. Once trained, a network can do with a narrower search.
_FEW_ANTECEDENTS, _LIKELIER_MENTION_LOGIT = 8, -3.5
_OWN_WORDS_LOGIT = 3.0  # or in a dialogue, a speaker's last "I" would often not be among so few
_TYPICAL_PASSAGES = 40
Passage = TypeVar("Passage", bound=Characters)


def packed(
    network: CharacterModule, vocabulary: Vocabulary, encoded: EncodedTexts | None, lessons: Sequence[Lesson]
) -> Archive:
    shape = network.shape
    passage = Characters.of(_SAMPLE_TEXT, [(0, len(_SAMPLE_TEXT))], [""])
    spans = passage.from_text([(start, start + 2) for start in range(40)])
    arrays = search.encoder_inputs(passage, vocabulary) | search.linker_inputs(passage, spans)
    sample = {name: torch.tensor(values) for name, values in arrays.items()}
    sample["states"] = torch.zeros(len(passage), shape.width)
    sample["logits"] = torch.zeros(len(spans))
    sample["convention"] = torch.tensor([0])
    header: dict[str, Any] = {"labels": shape.labels, "conventions": shape.conventions, "weights": [1]}
    typical: list[dict[str, Array]] = []
    if encoded and shape.encoder_layers:
        sample["encoded"] = torch.zeros(len(passage), shape.encoder_layers, shape.encoder_width)
        header["encoder"] = {"layers": encoded.layers, "checksum": encoded.checksum}
    else:
        network.linker.antecedents, header["least_mention"] = _FEW_ANTECEDENTS, _LIKELIER_MENTION_LOGIT
        network.linker.own_words = _OWN_WORDS_LOGIT
        texts = [(lesson.passage, lesson.words) for lesson in lessons]
        typical = list(
            typical_inputs(network.reader, lambda each: search.encoder_inputs(each, vocabulary), texts)
        )
    graphs = {
        f"{name}/0": export(part, sample, quantise=True, typical=typical)
        for name, part in network.named_children()
    }
    return Archive(header, graphs)


@torch.no_grad()
def typical_inputs(
    reader: Reader,
    inputs_of: Callable[[Passage], dict[str, Array]],
    texts: Sequence[tuple[Passage, WordLesson]],
) -> Iterator[dict[str, Array]]:
    """The reader's and the tagger's, for the openings of texts from all over the corpus."""
    texts = [(passage, words) for passage, words in texts if len(words.between(0, passage.at_once).spans)]
    for passage, words in texts[:: len(texts) // _TYPICAL_PASSAGES + 1]:
        inputs = inputs_of(passage[: passage.at_once])
        states, _ = reader.eval()(**tensors(inputs))
        yield inputs | {"states": states.numpy(), "spans": words.between(0, len(states)).spans}


def ensemble(members: Sequence[Archive], heads: Sequence[str], first_say: float) -> Archive:
    """Their average, in which the others share what say the first leaves. Only it keeps its other heads."""
    arrays = dict(members[0].arrays)
    for number, member in enumerate(members):
        arrays |= {f"{head}/{number}": member.arrays[f"{head}/0"] for head in heads}
    others = len(members) - 1
    weights = [first_say, *[(1 - first_say) / others] * others] if others else [1]
    return Archive(members[0].header | {"weights": weights}, arrays)
