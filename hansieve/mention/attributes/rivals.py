"""The parts of names and of roles that tell two parties apart."""

from functools import cache

from hansieve.mention.attributes.words import NOTHING
from hansieve.mention.table import Column, Mentions, attribute


def _part_of_name(mentions: Mentions, pattern: str) -> Column:
    names, match = mentions["name"], mentions.lexicon.pattern(pattern).fullmatch
    parts = {name: found[found.lastindex or 0] for name in set(names) if name and (found := match(name))}
    return list(map(parts.get, names))


@attribute()
def given_name(mentions: Mentions) -> Column:
    """The first part of a foreign name that has several."""
    return _part_of_name(mentions, "given_name")


@attribute()
def addressed_as(mentions: Mentions) -> Column:
    """The Chinese surname of a name that is only that and a title or a familiar prefix."""
    surnames = mentions.lexicon.lists["surnames"]
    return [part if part in surnames else None for part in _part_of_name(mentions, "form_of_address")]


@attribute()
def surname(mentions: Mentions) -> Column:
    """The Chinese surname in a form of address, or in a person's name of three characters."""
    surnames = mentions.lexicon.lists["surnames"]
    rows = zip(mentions["addressed_as"], mentions["name"], mentions["name_type"], strict=True)
    return [
        addressed
        or (name[0] if name_type == "PERSON" and name and len(name) == 3 and name[0] in surnames else None)
        for addressed, name, name_type in rows
    ]


@attribute("set")
def opponents(mentions: Mentions) -> Column:
    """For a party to a contract or a case, the labels of the other parties."""
    others = _other_parties(mentions.lexicon.lists["parties"])
    return [others.get(text, NOTHING) for text in mentions["text"]]


@cache
def _other_parties(parties: frozenset[str]) -> dict[str, frozenset[str]]:
    groups = [frozenset(group.split(":")) for group in parties]
    return {label: group - {label} for group in groups for label in group}
