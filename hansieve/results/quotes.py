"""The quotations that are speech, each with its speaker and its addressee where they are known."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping

from hansieve.document import Entity, Quote, Span
from hansieve.mention.table import Mentions
from hansieve.results.trees import Tie


def quotes_of(
    mentions: Mentions,
    attributions: Mapping[int, tuple[Tie, Span]],
    entity_of: Mapping[int, Entity],
) -> Iterator[Quote]:
    layout, spans = mentions.layout, mentions.text_spans
    row_at = {spans[row][0]: row for row in mentions.quotation_rows}
    for start, end, _, _ in layout.quotations:
        if (row := row_at.get(start)) is None:
            continue
        end = start + len(layout.folded[start:end].rstrip())
        if row in attributions:
            (tie, span), speaker = attributions[row], entity_of[row]
            addressee = _addressee(mentions, row, (start, end), entity_of)
            yield Quote(start, end, speaker.name, span, addressee, *tie.described, speaker)
        elif mentions["network_mention"][row] > 0.5 or mentions.lexicon.pattern("speech_mark").search(
            layout.folded, start, end
        ):
            yield Quote(start, end)


def _addressee(mentions: Mentions, quotation: int, span: Span, entity_of: Mapping[int, Entity]) -> str | None:
    """Whom its second-person pronouns stand for."""
    for row in range(
        quotation, bisect_left(mentions.text_spans, span[1], quotation, key=lambda each: each[0])
    ):
        entity = entity_of.get(row)
        is_addressed = mentions["person"][row] == "second" and mentions["quotation"][row] == span[0]
        if is_addressed and entity and any(mention.kind != "pronoun" for mention in entity.mentions):
            return entity.name if entity is not entity_of[quotation] else None
    return None
