"""What an entity is called, and what else its mentions say of it: its type, aliases and gender."""

from typing import NamedTuple

from hansieve.document import EVERYDAY, Span
from hansieve.layout.markup import BLANK
from hansieve.mention.table import Mentions

_SURE_OF_GENDER = 0.85


class Naming(NamedTuple):
    name: str
    type: str
    aliases: tuple[str, ...]
    bearers: list[int]  # the rows that say this very name


def naming_of(mentions: Mentions, rows: list[int]) -> Naming:
    """The user's own name and type for the entity win over those that its mentions suggest."""
    naming = _from_mentions(mentions, rows)
    if mentions.known is None:
        return naming
    names, types = mentions["known_entity"], mentions["known_type"]
    # A speaker's label, which may be a mere letter, yields to any proper name.
    given = [row for row in rows if names[row] and (mentions["known"][row] or not naming.type)]
    name = names[given[0]] if given else naming.name
    others = [naming.name] * bool(naming.type) + list(naming.aliases)
    return Naming(
        name,
        next((types[row] for row in rows if types[row]), naming.type),
        tuple(other for other in others if other != name),
        given or naming.bearers,
    )


def _from_mentions(mentions: Mentions, rows: list[int]) -> Naming:
    """The proper name that the text uses most; without one, the first phrase that is no pronoun."""
    names, is_list = mentions["name"], mentions["coordinated"]
    by_name: dict[str, list[int]] = {}
    if mentions.genre == EVERYDAY or not any(is_list[row] for row in rows):
        for row in rows:
            if names[row]:
                by_name.setdefault(names[row], []).append(row)
    if not by_name:
        texts, kinds = mentions["text"], mentions["kind"]
        first = next((row for row in rows if kinds[row] != "pronoun"), rows[0])
        alike = [row for row in rows if texts[row] == texts[first]]
        return Naming(_written(mentions, mentions.text_spans[first]), "", (), alike)

    # Among equals the first wins, which is not the one in brackets.
    ranked = sorted(by_name, key=lambda name: (len(name) == 1, -len(by_name[name])))
    spans, name_types = mentions["name_span"], mentions["name_type"]
    spellings = [_written(mentions, spans[by_name[name][0]]) for name in ranked]
    # Each mention is judged alone, so the commonest type is the surest.
    types = [name_types[row] for name in ranked for row in by_name[name] if name_types[row]]
    name_type = max(dict.fromkeys(types), key=types.count, default="")
    return Naming(spellings[0], name_type, tuple(spellings[1:]), by_name[ranked[0]])


def _written(mentions: Mentions, span: Span) -> str:
    """As the text spells it, without markup or line breaks."""
    prose = mentions.layout.prose[slice(*span)].replace(BLANK, "")
    return "".join(map(str.strip, prose.splitlines()))


def gender_of(mentions: Mentions, rows: list[int], name_type: str) -> str:
    """What most of its pronouns and titles show, or else what the network is sure of for a person."""
    if mentions.known and (given := next(filter(None, (mentions["known_gender"][row] for row in rows)), "")):
        return given
    if name_type not in ("", "PERSON"):
        return ""
    if shown := list(filter(None, map(mentions["marked_gender"].__getitem__, rows))):
        lead = 2 * shown.count("female") - len(shown)
        return "female" if lead > 0 else "male" if lead else ""
    if name_type and mentions.genre == EVERYDAY:
        female = sum(mentions["network_female"][row] for row in rows) / len(rows)
        return "female" if female > _SURE_OF_GENDER else "male" if female < 1 - _SURE_OF_GENDER else ""
    return ""
