"""Replaces pronouns and short references with their entity's name, where that cannot harm the text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hansieve.document import Entity, Mention, Result, Span
from hansieve.lexicon.folding import fold, fold_prose

DEFAULT_CONFIDENCE = 0.75
_PERSONS, _THINGS = {"PERSON"}, {"ORG", "GPE", "LOC", "FAC", "PRODUCT", "WORK_OF_ART", "EVENT", "LAW"}
# 我 and 你 stay, since a name would change who is speaking; so do plurals, which one name cannot stand for.
_PRONOUNS = {"他": _PERSONS, "她": _PERSONS, "它": _THINGS, "其": _PERSONS | _THINGS}
_SHORT_REFERENCE = re.compile(r"(?:该|这[家所座位个]|此人$)[^\W\d的]{0,3}")
# Before these tags 其 is a subject or an object (称其已离职, 将其出售), and needs no 的.
_PREDICATE_TAGS = {
    *("VV", "VA", "VC", "VE", "AD", "P", "BA", "LB", "SB", "MSP"),
    *("DEG", "DEC", "PU", "CC", "LC", "SP"),
}
_QUOTED = re.compile(r"“[^“”]*”?|《[^《》]*》")


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str
    source: Span  # the mention whose name is used


def rewrite(result: Result, min_confidence: float = DEFAULT_CONFIDENCE) -> str:
    """The text with its safe edits made, and every other character as it was."""
    parts, position = [], 0
    for edit in edits(result, min_confidence):
        parts += [result.text[position : edit.start], edit.replacement]
        position = edit.end
    return "".join([*parts, result.text[position:]])


def edits(result: Result, min_confidence: float = DEFAULT_CONFIDENCE) -> list[Edit]:
    """In text order, and never overlapping."""
    document = result.document
    folded = fold_prose(document.text)
    is_quoted = bytearray(len(folded))
    for match in _QUOTED.finditer(folded):
        is_quoted[match.start() : match.end()] = b"\1" * len(match[0])
    word_at = {start: word for word, (start, _) in enumerate(document.words or [])}
    tags = [*(document.tags or []), "PU"]
    found = []
    for entity in result.entities:
        for mention, source in _sure_of_name(entity, min_confidence):
            text = folded[mention.start : mention.end]
            if mention.quoted or is_quoted[mention.start] or not _is_replaceable(text, mention, entity):
                continue
            owns = text == "其" and mention.start in word_at and _owns(tags, word_at[mention.start] + 1)
            found.append(
                Edit(mention.start, mention.end, entity.name + "的" * owns, (source.start, source.end))
            )
    kept: list[Edit] = []
    for edit in sorted(found):
        if not kept or kept[-1].end <= edit.start:
            kept.append(edit)
    return kept


def _sure_of_name(entity: Entity, min_confidence: float) -> Iterator[tuple[Mention, Mention]]:
    """Each mention whose links back to a proper name are, together, confident enough; and that name."""
    by_span = {(mention.start, mention.end): mention for mention in entity.mentions}
    paths: dict[Span | None, tuple[Mention, float]] = {}
    for span, mention in by_span.items():
        if mention.kind == "name":
            if set(fold(mention.text)) & set(fold(entity.name)):
                paths[span] = mention, 1.0
        elif mention.antecedent in paths:
            source, confidence = paths[mention.antecedent]
            paths[span] = source, confidence * (mention.confidence or 0)
            if paths[span][1] >= min_confidence and source.end <= mention.start:
                yield mention, source


def _is_replaceable(text: str, mention: Mention, entity: Entity) -> bool:
    if text in _PRONOUNS:
        return entity.type in _PRONOUNS[text]
    return bool(
        entity.type in _PERSONS | _THINGS and mention.kind == "nominal" and _SHORT_REFERENCE.fullmatch(text)
    )


def _owns(tags: list[str], following: int) -> bool:
    """Whether the 其 before this word is a possessive that needs 的, as in 其收入 but not 其拥有的股份."""
    if tags[following] in _PREDICATE_TAGS:
        return False
    end = following
    while tags[end] not in _PREDICATE_TAGS:
        end += 1
    return tags[end] not in ("DEG", "DEC")
