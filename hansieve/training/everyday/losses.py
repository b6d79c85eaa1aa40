"""The losses of one batch of everyday lessons. A layer that a lesson's corpus does not mark costs nothing."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from hansieve.archive import Array
from hansieve.document import EVERYDAY
from hansieve.models import search
from hansieve.models.everyday import shortlist
from hansieve.models.everyday.shortlist import Shortlist
from hansieve.models.proposals import GAP, PHRASE, QUOTATION
from hansieve.models.search import IMPOSSIBLE
from hansieve.models.vocabulary import Vocabulary
from hansieve.training.everyday.lessons import LABEL, PageLesson
from hansieve.training.everyday.modules import EverydayModule
from hansieve.training.network.lessons import IGNORED
from hansieve.training.network.losses import (
    add_to,
    binary_loss,
    ranking_loss,
    read_together,
    rounded,
    rounded_up,
    span_losses,
    tensors,
)

WEIGHTS = {
    "words": 0.1,
    "edges": 0.5,
    "unwritten": 1.0,
    "phrases": 0.2,
    "mentions": 1.0,
    "rough": 0.3,
    "links": 0.7,
    "judged": 0.7,
    "pairs": 0.03,
    "aliases": 0.2,
    "traits": 0.3,
    "names": 0.3,
    "teacher": 0.3,
}
_UNREPEATED_SHARE = 0.15
_LAYER_OF = {GAP: "dropped", QUOTATION: "quotes"}
_UNLABELLED = np.array([(0, 0, PHRASE, 0, *[IGNORED] * 4)], dtype=LABEL)


def batch_losses(
    network: EverydayModule, vocabulary: Vocabulary, lessons: Sequence[PageLesson], encoded: Tensor | None
) -> tuple[dict[str, Tensor], Tensor]:
    """Summed losses by task, and the reader's states."""
    parts = [shortlist.reader_inputs(lesson.page, vocabulary) for lesson in lessons]
    for part in parts:  # or it would learn that what is said only once cannot be an antecedent
        part["repeats"] *= np.random.random() > _UNREPEATED_SHARE
    losses, states, pieces = read_together(
        network.reader, network.tagger, network.shape, parts, [each.words for each in lessons], encoded
    )
    for lesson, piece in zip(lessons, pieces, strict=True):
        add_to(losses, _lesson_losses(network, lesson, *piece))
    return losses, states


def _lesson_losses(
    network: EverydayModule, lesson: PageLesson, states: Tensor, edges: Tensor, repeats: Array
) -> dict[str, Tensor]:
    labels, page = lesson.labels, lesson.page
    phrases = labels[labels["kind"] == PHRASE]
    mentions = np.stack([phrases["start"], phrases["end"]], axis=1)
    convention = torch.tensor([network.shape.conventions.index(lesson.convention)])
    is_everyday = lesson.convention == EVERYDAY
    # Under a corpus's convention it scores the spans of the character network, which tries every noun phrase.
    wanted = mentions if is_everyday else np.concatenate([lesson.words.phrases, mentions])
    losses, spans, logits = span_losses(
        network.finder, page, lesson.words, mentions, wanted, states, edges[:, :3], repeats, convention
    )
    seen = edges.detach().cpu().numpy().copy()
    for kind, column in ((GAP, shortlist.GAP_BEFORE), (QUOTATION, shortlist.SPEECH_START)):
        if _LAYER_OF[kind] in lesson.layers:
            truth = np.isin(np.arange(len(page)), labels["start"][labels["kind"] == kind])
            losses["unwritten"] = binary_loss(edges[:, column], truth) + losses.get("unwritten", 0)
        else:
            seen[:, column] = -np.inf
    scores = logits.detach().cpu().numpy()
    if is_everyday:
        found = shortlist.shortlist(page, spans, scores, seen)
    else:
        found = shortlist.of_phrases(spans, scores, search.likeliest(page, spans, scores))
    if len(found.spans) < 2:
        return losses

    matched, count = _labels_of(found, lesson), len(found.spans)
    # Spare mentions at the end are nobody's antecedent, and what is said of them is cut off again.
    found = Shortlist(*(each[np.arange(rounded(count)).clip(max=count - 1)] for each in found))
    inputs = tensors(shortlist.linker_inputs(page, found))
    inputs["bags"] = rounded_up(inputs["bags"].T).T
    if len(spans):  # the finder also learns from what helps to link
        inputs["logits"] = torch.where(inputs["kinds"] == PHRASE, logits[found.origins], inputs["logits"])
    linked = network.linker(rounded_up(states), convention=convention, **inputs)
    chosen, links, _, pair, vectors, *_ = linked
    judged = network.judge(chosen, links, pair, vectors)[:count]
    chosen, links, together, _, _, traits, names, rough = (each[:count] for each in linked)
    chosen, rough = chosen.clamp(max=count - 1), rough[:, :count]

    truth_of = tensors({name: matched[name].copy() for name in ("entity", "type", "gender", "first", "last")})
    coreferent = (truth_of["entity"][:, None] == truth_of["entity"]) & (truth_of["entity"] > 0)
    losses["rough"] = ranking_loss(rough, coreferent)
    losses["links"] = ranking_loss(links, coreferent.gather(1, chosen))
    losses["judged"] = ranking_loss(judged, coreferent.gather(1, chosen))
    # Two different names are the pairs that the sieves ask about.
    has_name, strings = truth_of["first"] >= 0, inputs["keys"][:count, 0]
    is_marked, together_truth = truth_of["entity"] > 0, coreferent.gather(1, chosen).cpu().numpy()
    known = is_marked[:, None] & is_marked[chosen] & (links > IMPOSSIBLE / 2)
    named = known & has_name[:, None] & has_name[chosen] & (strings[:, None] != strings[chosen])
    for task, pairs in (("pairs", known), ("aliases", named)):
        losses[task] = binary_loss(together[pairs], together_truth[pairs.cpu().numpy()])

    is_named, types, genders = traits.float().split([1, len(shortlist.TYPES), len(shortlist.GENDERS)], dim=1)
    losses["traits"] = _choice_loss(types, truth_of["type"]) + _choice_loss(genders, truth_of["gender"])
    if "names" in lesson.layers:
        marked = (matched["entity"] > 0) & (matched["kind"] == PHRASE)
        losses["names"] = (
            binary_loss(is_named[marked, 0], matched["first"][marked] >= 0)
            + _choice_loss(names[:, :, 0], truth_of["first"])
            + _choice_loss(names[:, :, 1], truth_of["last"])
        )
    return losses


def _labels_of(found: Shortlist, lesson: PageLesson) -> Array:
    """The label of each shortlisted item. A gap anywhere in the right clause is the right gap."""

    def key(start: int, end: int, kind: int) -> tuple[int, ...]:
        return (start, end, kind) if kind == PHRASE else (clauses[start] if kind == GAP else start, kind)

    clauses = lesson.page.clauses.tolist()
    rows = {key(*label[:3]): row for row, label in enumerate(lesson.labels.tolist())}
    items = zip(found.spans.tolist(), found.kinds.tolist(), strict=True)
    matched: Array = np.concatenate([lesson.labels, _UNLABELLED])[
        [rows.get(key(start, end, kind), -1) for (start, end), kind in items]
    ]
    return matched


def _choice_loss(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.cross_entropy(logits, truth, ignore_index=IGNORED, reduction="sum")
