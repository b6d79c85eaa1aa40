"""The parts of names, and the shorter ways of saying them."""

from collections.abc import Iterator

from hansieve.lexicon import WordLists
from hansieve.mention.attributes.words import NOTHING
from hansieve.mention.table import Column, Mentions, attribute


@attribute()
def title(mentions: Mentions) -> Column:
    """The noun just before a person's name, as in 总统林肯."""
    syntax = mentions.syntax
    titles: Column = [None] * len(mentions)
    for row, name_type in enumerate(mentions["name_type"]):
        if name_type == "PERSON" and (name := mentions.names.ending_at.get(mentions["head_position"][row])):
            before = name.start - 1
            if (
                before >= mentions.spans[row][0]
                and syntax.tags[before] in mentions.lexicon.tags["common_noun"]
            ):
                titles[row] = syntax.words[before]
    return titles


@attribute()
def titled_name(mentions: Mentions) -> Column:
    """The name in a form of address: the 李 of 李先生, 李总 and 老李, the 李明 of 李明教授."""
    syntax = mentions.syntax
    words, tags, titles, addressed = (
        syntax.words,
        syntax.tags,
        mentions.lexicon.lists["titles"],
        mentions.names.addressed,
    )

    def name_in(start: int, head: int) -> str | None:
        if head in addressed:
            name, surname = addressed[head]
            return surname if name.start >= start else None
        return (
            words[head - 1]
            if head > start and tags[head - 1] in mentions.lexicon.tags["proper_noun"]
            else None
        )

    return [
        name_in(start, head) if head in addressed or words[head] in titles else None
        for (start, _), head in zip(mentions.spans, mentions["head_position"], strict=True)
    ]


@attribute("set")
def full_name(mentions: Mentions) -> Column:
    """A Chinese surname and given name, and its last two characters, by which it may also be known."""
    surnames = mentions.lexicon.lists["surnames"]
    rows = zip(mentions["name"], mentions["name_type"], mentions["titled_name"], strict=True)
    return [
        frozenset([name, name[-2:]])
        if name_type == "PERSON" and name and not titled and 2 <= len(name) <= 3 and name[0] in surnames
        else NOTHING
        for name, name_type, titled in rows
    ]


@attribute("set")
def short_forms(mentions: Mentions) -> Column:
    """Shorter forms of a person's or a place's name: a surname, a given name, 上海 and 沪 for 上海市."""
    lists = mentions.lexicon.lists
    names = list(zip(mentions["name"], mentions["name_type"], strict=True))
    short_names = mentions.lexicon.pairs("short_names")

    def forms_of(name: str | None, name_type: str | None) -> frozenset[str]:
        if name is None:
            return NOTHING
        if name_type == "PERSON":
            return frozenset(_personal_forms(name, lists)) - {""}
        forms = [name, *(_place_forms(name, lists) if name_type == "GPE" else ())]
        return frozenset([*forms, *filter(None, map(short_names.get, forms))]) - {name}

    known = {name: forms_of(*name) for name in set(names)}
    return [known[name] for name in names]


@attribute("set")
def name_chars(mentions: Mentions) -> Column:
    """The characters of the name and of its short forms."""
    forms_of = dict(zip(mentions["name"], mentions["short_forms"], strict=True))
    chars_of = {name: frozenset(name or "").union(*forms) for name, forms in forms_of.items()}
    return [chars_of[name] for name in mentions["name"]]


def _personal_forms(name: str, lists: WordLists) -> Iterator[str]:
    surname = name[:2] if name[:2] in lists["surnames"] else name[0]
    if marks := lists["name_separators"].intersection(name):
        yield from name.translate(dict.fromkeys(map(ord, marks), " ")).split()
    elif 1 <= len(name) - len(surname) <= 2:
        yield surname
        if len(name) - len(surname) == 2:
            yield name[-2:]


def _place_forms(name: str, lists: WordLists) -> Iterator[str]:
    stems = [
        name[:-length] for length in range(1, len(name) - 1) if name[-length:] in lists["place_suffixes"]
    ]
    yield from stems
    if not stems:
        yield from (name[0] + suffix for suffix in ("", *lists["country_suffixes"]))
