"""The losses of one batch of lessons. The reader and the tagger take the batch as one long text."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from hansieve.archive import Array
from hansieve.models import search
from hansieve.models.vocabulary import Vocabulary
from hansieve.training.network.lessons import IGNORED, Lesson
from hansieve.training.network.modules import IMPOSSIBLE, Network

_HIDDEN_SHARE = 0.04  # of characters and dictionary words, so that unknown ones are nothing new
_MOST_EXTRA_EDGES = 0.25  # an untrained reader would otherwise allow every span
_ANY_SPAN = torch.tensor([0, 1])
_ROUND_TO = 256  # few distinct shapes let the matrix library reuse its kernels


def batch_losses(
    network: Network, vocabulary: Vocabulary, lessons: Sequence[Lesson], encoded: Tensor | None
) -> tuple[dict[str, Tensor], Tensor]:
    """Summed losses by task, and the reader's states."""
    offsets = list(accumulate((len(lesson.passage) for lesson in lessons), initial=0))
    parts = [search.encoder_inputs(lesson.passage, vocabulary) for lesson in lessons]
    inputs = {name: torch.tensor(np.concatenate([part[name] for part in parts])) for name in parts[0]}
    inputs["ids"] *= torch.rand(inputs["ids"].shape) > _HIDDEN_SHARE
    inputs["words"] *= torch.rand(*inputs["words"].shape[:2], 1) > _HIDDEN_SHARE
    if encoded is not None:
        inputs["encoded"] = encoded
    states, edges = network.reader(**{name: _rounded_up(values) for name, values in inputs.items()})

    losses = {"words": _tagging_loss(network, lessons, offsets, states)}
    lengths = [*np.diff(offsets).tolist(), len(states) - offsets[-1]]
    pieces = zip(lessons, states.split(lengths), edges.float().split(lengths), parts, strict=False)
    for lesson, its_states, its_edges, part in pieces:
        for task, loss in _span_losses(network, lesson, its_states, its_edges, part["repeats"]).items():
            losses[task] = losses[task] + loss if task in losses else loss
    return losses, states[: offsets[-1]]


def _rounded_up(rows: Tensor, filler: Tensor | int = 0) -> Tensor:
    return torch.cat([rows, rows.new_zeros(-len(rows) % _ROUND_TO, *rows.shape[1:]) + filler])


def _tagging_loss(network: Network, lessons: Sequence[Lesson], offsets: list[int], states: Tensor) -> Tensor:
    words = np.concatenate([lesson.words + offset for lesson, offset in zip(lessons, offsets, strict=False)])
    labels = _rounded_up(torch.tensor(np.concatenate([lesson.labels for lesson in lessons])), IGNORED)
    logits = network.tagger(states, _rounded_up(torch.tensor(words), _ANY_SPAN)).float()
    by_task = logits.split([len(names) for names in network.shape.labels.values()], dim=1)
    losses = [
        functional.cross_entropy(part, labels[:, task], reduction="sum") for task, part in enumerate(by_task)
    ]
    return torch.stack(losses).sum()


def _span_losses(
    network: Network, lesson: Lesson, states: Tensor, edges: Tensor, repeats: Array
) -> dict[str, Tensor]:
    length = len(lesson.passage)
    entity_of = {span: number for number, spans in enumerate(lesson.chains, 1) for span in spans}
    mentions = np.array(list(entity_of), dtype=np.int64).reshape(-1, 2)
    phrases = np.concatenate([lesson.phrases, mentions])
    true_edges = np.zeros((length, 3), dtype=bool)
    true_edges[lesson.words[:, 1] - 1, 0] = true_edges[phrases[:, 0], 1] = True
    true_edges[phrases[:, 1] - 1, 2] = True
    losses = {"edges": _binary_loss(edges, true_edges)}

    likely = edges.detach().numpy() > search.EDGE_LOGIT
    extra = likely & ~true_edges
    extra &= np.random.random(extra.shape) * extra.mean(0) < _MOST_EXTRA_EDGES
    spans = search.spans_between(lesson.passage, *(true_edges | extra).T[1:])
    if not len(spans):
        return losses
    convention = torch.tensor([network.shape.conventions.index(lesson.convention)])
    logits = network.finder(
        states, torch.tensor(repeats), _rounded_up(torch.tensor(spans), _ANY_SPAN), convention
    )
    logits = logits[: len(spans)].float()
    numbering = np.array([length + 1, 1])
    losses["mentions"] = _binary_loss(logits[:, 0], np.isin(spans @ numbering, mentions @ numbering))
    losses["phrases"] = _binary_loss(logits[:, 1], np.isin(spans @ numbering, phrases @ numbering))

    kept = search.likeliest(spans, logits[:, 0].detach().numpy(), length)
    if len(kept) > 1:
        inputs = search.linker_inputs(lesson.passage, spans[kept])
        tensors = {name: torch.tensor(values) for name, values in inputs.items()}
        chosen, rough, final = network.linker(
            states, logits=logits[kept, 0], convention=convention, **tensors
        )
        entities = torch.tensor([entity_of.get((start, end), 0) for start, end in spans[kept].tolist()])
        coreferent = (entities[:, None] == entities) & (entities > 0)
        losses["rough"] = ranking_loss(rough, coreferent)
        losses["links"] = ranking_loss(final, coreferent.gather(1, chosen))
    return losses


def _binary_loss(logits: Tensor, truth: Array) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, torch.tensor(truth).float(), reduction="sum")


def ranking_loss(logits: Tensor, correct: Tensor) -> Tensor:
    """Minus the log of each row's probability of a correct antecedent, or of none where none is correct."""
    correct = correct & (logits > IMPOSSIBLE / 2)
    correct = torch.cat([~correct.any(1, keepdim=True), correct], dim=1)
    logits = functional.pad(logits.clamp(min=-50), (1, 0))
    return (logits.logsumexp(1) - logits.masked_fill(~correct, -80).logsumexp(1)).sum()
