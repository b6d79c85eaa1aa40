"""Which phrases, gaps and quotations the everyday network links, and in what order.

Training and resolving search alike, through these functions.
"""

from typing import NamedTuple

import numpy as np

from hansieve.archive import Array
from hansieve.document import NAMED_TYPES
from hansieve.models import search
from hansieve.models.characters import changes
from hansieve.models.everyday.page import Page, stretches
from hansieve.models.proposals import GAP, PHRASE, QUOTATION
from hansieve.models.vocabulary import Vocabulary

# The reader's logits for each character.
WORD_END, MENTION_START, MENTION_END, GAP_BEFORE, SPEECH_START = range(5)
TYPES = NAMED_TYPES
GENDERS = ("male", "female")
NAME_REACH = 32  # characters from a mention's start, within which its name lies
_GAP_LOGIT, _SPEECH_LOGIT = -2.5, -4.0
_TAG_REACH = 40  # characters after a quotation in which its speaker may still be named


class Shortlist(NamedTuple):
    """In linking order. A gap spans the rest of its clause, and a quotation all that is quoted."""

    spans: Array
    kinds: Array
    logits: Array
    origins: Array  # for a phrase, its index among the spans that were scored
    turns: Array


def reader_inputs(page: Page, vocabulary: Vocabulary) -> dict[str, Array]:
    return search.encoder_inputs(page, vocabulary) | {"layout": page.layout_features()}


def shortlist(page: Page, spans: Array, logits: Array, edges: Array) -> Shortlist:
    kept = search.likeliest(page, spans, logits)
    quotations = np.concatenate([stretches(page.quotations), stretches(page.inner_quotations)])
    quotations = quotations[edges[quotations[:, 0], SPEECH_START] > _SPEECH_LOGIT]
    gaps, gap_logits = _gaps(page, edges[:, GAP_BEFORE])
    spans = np.concatenate([spans[kept], gaps, quotations])
    kinds = np.repeat([PHRASE, GAP, QUOTATION], [len(kept), len(gaps), len(quotations)])
    logits = np.concatenate([logits[kept], gap_logits, edges[quotations[:, 0], SPEECH_START]])
    origins = np.pad(kept, (0, len(spans) - len(kept)))
    turns = _turns_to_link(page)[spans[:, 0]]
    order = np.lexsort((-spans[:, 1], -kinds, spans[:, 0], turns))
    return Shortlist(*(each[order] for each in (spans, kinds, logits.astype(np.float32), origins, turns)))


def of_phrases(spans: Array, logits: Array, kept: Array) -> Shortlist:
    """For a corpus's convention, which has no gaps or quotations, and links in the order of the text."""
    return Shortlist(spans[kept], np.full(len(kept), PHRASE), logits[kept], kept, 2 * spans[kept, 0])


def _gaps(page: Page, logits: Array) -> tuple[Array, Array]:
    """The likeliest place for a dropped subject in each clause, and the logit that the clause has one."""
    clauses = stretches(page.clauses)
    best = np.lexsort((-logits, page.clauses))[clauses[:, 0]]
    totals = np.logaddexp.reduceat(logits, clauses[:, 0])
    likely = totals > _GAP_LOGIT
    return np.stack([best, clauses[:, 1]], axis=1)[likely], totals[likely]


def _turns_to_link(page: Page) -> Array:
    """When each character's mentions are linked: in text order, but a quotation after the tag behind it.

    The speaker is then always an antecedent, wherever the tag stands.
    """
    turns = 2 * np.arange(len(page))
    quotations = stretches(page.quotations)
    cuts = page.sentence_cuts()
    ends = quotations[:, 1]
    limits = np.minimum(cuts[np.searchsorted(cuts, ends, "right").clip(max=len(cuts) - 1)], ends + _TAG_REACH)
    limits = np.minimum(limits, np.append(quotations[1:, 0], len(page))[: len(ends)])
    limits = np.minimum(limits, page.text_ends(quotations[:, 0]))
    for (start, end), limit in zip(quotations.tolist(), limits.tolist(), strict=True):
        turns[start:end] = 2 * limit - 1
    return turns


def linker_inputs(page: Page, found: Shortlist) -> dict[str, Array]:
    inputs = search.linker_inputs(page, found.spans)
    is_wordless, starts = found.kinds != PHRASE, found.spans[:, 0]
    inputs["keys"][is_wordless, :5] = -found.kinds[is_wordless, None]
    own_kind = found.kinds[:, None] == [GAP, QUOTATION]
    inputs["bags"] = np.concatenate([inputs["bags"] * ~is_wordless[:, None], own_kind], 1, dtype=np.float32)
    depth = (page.quotations > 0).astype(np.int64) + (page.inner_quotations > 0)
    voices = np.cumsum(changes(page.quotations) & (page.quotations > 0))
    places = [page.clauses, page.paragraphs, voices, np.cumsum(changes(page.headings + page.rows)), depth]
    return inputs | {
        "kinds": found.kinds,
        "logits": found.logits,
        "places": np.stack([each[starts] for each in places], axis=1).astype(np.int64),
    }
