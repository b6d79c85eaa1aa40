"""The losses of one batch of lessons. The reader and the tagger take the batch as one long text."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from hansieve.archive import Array
from hansieve.models import search
from hansieve.models.characters import Characters
from hansieve.models.search import IMPOSSIBLE
from hansieve.models.vocabulary import Vocabulary
from hansieve.training.network.lessons import IGNORED, Lesson, WordLesson
from hansieve.training.network.modules import CharacterModule, Finder, Reader, Shape, Tagger

WEIGHTS = {
    "words": 0.2,
    "edges": 0.4,
    "phrases": 0.3,
    "mentions": 1,
    "rough": 0.3,
    "links": 1,
    "teacher": 0.6,
}
_HIDDEN_SHARE = 0.04  # of characters and dictionary words, so that unknown ones are nothing new
_MOST_EXTRA_EDGES = 0.25  # an untrained reader would otherwise allow every span
_ANY_SPAN = (0, 1)
_LEAST_STEP, _LARGEST_STEP = 16, 256


def batch_losses(
    network: CharacterModule, vocabulary: Vocabulary, lessons: Sequence[Lesson], encoded: Tensor | None
) -> tuple[dict[str, Tensor], Tensor]:
    """Summed losses by task, and the reader's states."""
    parts = [search.encoder_inputs(lesson.passage, vocabulary) for lesson in lessons]
    losses, states, pieces = read_together(
        network.reader, network.tagger, network.shape, parts, [each.words for each in lessons], encoded
    )
    for lesson, piece in zip(lessons, pieces, strict=True):
        add_to(losses, _lesson_losses(network, lesson, *piece))
    return losses, states


def read_together(
    reader: Reader,
    tagger: Tagger,
    shape: Shape,
    parts: Sequence[dict[str, Array]],
    words: Sequence[WordLesson],
    encoded: Tensor | None,
) -> tuple[dict[str, Tensor], Tensor, list[tuple[Tensor, Tensor, Array]]]:
    """The tagger's loss, all the states, and each lesson's own states, edges and repeats."""
    states, edges = reader(**_joined_inputs(parts, encoded))
    lengths = [len(part["ids"]) for part in parts]
    losses = {"words": _tagging_loss(tagger, shape, words, lengths, states)}
    cuts = [*lengths, len(states) - sum(lengths)]  # the last is padding
    repeats = (part["repeats"] for part in parts)
    return (
        losses,
        states[: sum(lengths)],
        list(zip(states.split(cuts), edges.float().split(cuts), repeats, strict=False)),
    )


def _lesson_losses(
    network: CharacterModule, lesson: Lesson, states: Tensor, edges: Tensor, repeats: Array
) -> dict[str, Tensor]:
    entity_of = {span: number for number, spans in enumerate(lesson.chains, 1) for span in spans}
    mentions = np.array(list(entity_of), dtype=np.int64).reshape(-1, 2)
    phrases = np.concatenate([lesson.words.phrases, mentions])
    convention = torch.tensor([network.shape.conventions.index(lesson.convention)])
    losses, spans, logits = span_losses(
        network.finder, lesson.passage, lesson.words, mentions, phrases, states, edges, repeats, convention
    )
    kept = search.likeliest(lesson.passage, spans, logits.detach().cpu().numpy())
    if len(kept) > 1:
        inputs = tensors(search.linker_inputs(lesson.passage, spans[kept]))
        chosen, rough, final = network.linker(states, logits=logits[kept], convention=convention, **inputs)
        entities = torch.tensor([entity_of.get((start, end), 0) for start, end in spans[kept].tolist()])
        coreferent = (entities[:, None] == entities) & (entities > 0)
        losses["rough"] = ranking_loss(rough, coreferent)
        losses["links"] = ranking_loss(final, coreferent.gather(1, chosen))
    return losses


def add_to(totals: dict[str, Tensor], losses: Mapping[str, Tensor]) -> None:
    for task, loss in losses.items():
        totals[task] = loss + totals.get(task, 0)


def tensors(arrays: Mapping[str, Array]) -> dict[str, Tensor]:
    return {name: torch.tensor(values) for name, values in arrays.items()}


def _joined_inputs(parts: Sequence[dict[str, Array]], encoded: Tensor | None) -> dict[str, Tensor]:
    inputs = tensors({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
    inputs["ids"] *= torch.rand(inputs["ids"].shape) > _HIDDEN_SHARE
    inputs["words"] *= torch.rand(*inputs["words"].shape[:2], 1) > _HIDDEN_SHARE
    if encoded is not None:
        inputs["encoded"] = encoded
    return {name: rounded_up(values) for name, values in inputs.items()}


def rounded(count: int) -> int:
    """The matrix library compiles a kernel for each new shape, which costs several times the product."""
    step = min(max(1 << count.bit_length() >> 3, _LEAST_STEP), _LARGEST_STEP)
    return count + -count % step


def rounded_up(rows: Tensor, filler: tuple[int, int] | int = 0) -> Tensor:
    padding = rows.new_zeros(rounded(len(rows)) - len(rows), *rows.shape[1:])
    return torch.cat([rows, padding + rows.new_tensor(filler)])


def _tagging_loss(
    tagger: Tagger, shape: Shape, lessons: Sequence[WordLesson], lengths: list[int], states: Tensor
) -> Tensor:
    offsets = accumulate(lengths, initial=0)
    words = np.concatenate([lesson.spans + offset for lesson, offset in zip(lessons, offsets, strict=False)])
    labels = rounded_up(torch.tensor(np.concatenate([lesson.labels for lesson in lessons])), IGNORED)
    logits = tagger(states, rounded_up(torch.tensor(words), _ANY_SPAN)).float()
    by_task = logits.split([len(names) for names in shape.labels.values()], dim=1)
    losses = [
        functional.cross_entropy(part, labels[:, task], reduction="sum") for task, part in enumerate(by_task)
    ]
    return torch.stack(losses).sum()


def span_losses(
    finder: Finder,
    passage: Characters,
    words: WordLesson,
    mentions: Array,
    wanted: Array,
    states: Tensor,
    edges: Tensor,
    repeats: Array,
    convention: Tensor,
) -> tuple[dict[str, Tensor], Array, Tensor]:
    """Also the spans that were tried, and their logits. The edges learn to admit the `wanted` spans."""
    true_edges = np.zeros((len(passage), 3), dtype=bool)
    true_edges[words.spans[:, 1] - 1, 0] = true_edges[wanted[:, 0], 1] = True
    true_edges[wanted[:, 1] - 1, 2] = True
    losses = {"edges": binary_loss(edges, true_edges)}

    extra = (edges.detach().cpu().numpy() > search.EDGE_LOGIT) & ~true_edges
    extra &= np.random.random(extra.shape) * extra.mean(0) < _MOST_EXTRA_EDGES
    spans = search.spans_between(passage, *(true_edges | extra).T[1:])
    if not len(spans):
        return losses, spans, torch.zeros(0)
    logits = finder(
        rounded_up(states), torch.tensor(repeats), rounded_up(torch.tensor(spans), _ANY_SPAN), convention
    )
    logits = logits[: len(spans)].float()
    numbering = np.array([len(passage) + 1, 1])
    is_mention = np.isin(spans @ numbering, mentions @ numbering)
    losses["mentions"] = binary_loss(logits[:, 0], is_mention)
    is_phrase = is_mention | np.isin(spans @ numbering, words.phrases @ numbering)
    losses["phrases"] = binary_loss(logits[:, 1], is_phrase)
    return losses, spans, logits[:, 0]


def binary_loss(logits: Tensor, truth: Array) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, torch.tensor(truth).float(), reduction="sum")


def ranking_loss(logits: Tensor, correct: Tensor) -> Tensor:
    """Minus the log of each row's probability of a correct antecedent, or of none where none is correct."""
    correct = correct & (logits > IMPOSSIBLE / 2)
    correct = torch.cat([~correct.any(1, keepdim=True), correct], dim=1)
    logits = functional.pad(logits.clamp(min=-50), (1, 0))
    return (logits.logsumexp(1) - logits.masked_fill(~correct, -80).logsumexp(1)).sum()
