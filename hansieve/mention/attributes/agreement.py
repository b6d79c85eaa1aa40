"""Person, number, gender and animacy: from rules first, then from the labels learned for each head."""

from collections.abc import Mapping
from functools import lru_cache

from hansieve.document import THING_TYPES
from hansieve.mention.table import Column, Mentions, attribute

LEARNED = ("number", "gender", "animacy")
_INANIMATE_TYPES = frozenset({*THING_TYPES, "DATE", "TIME"})
_NUMBER_REACH = 8  # words before the head in which a numeral or determiner can count it


def _labelled(mentions: Mentions, **lists: str) -> Mapping[str, str]:
    """Each word of the named lists, with its label. A later list wins."""
    return _by_word(*[(mentions.lexicon.lists[name], label) for name, label in lists.items()])


@lru_cache
def _by_word(*lists: tuple[frozenset[str], str]) -> Mapping[str, str]:
    return {word: label for words, label in lists for word in words}


@attribute(values=("first", "second", "third"))
def person(mentions: Mentions) -> Column:
    """Everything but 我, 你 and their kin is in the third person; a bare 自己 has none."""
    persons: dict[str, str | None] = dict.fromkeys(mentions.lexicon.lists["reflexive"])
    persons |= _labelled(mentions, first_person="first", second_person="second")
    return [persons.get(text, "third") for text in mentions["text"]]


@attribute(values=("singular", "plural"))
def marked_number(mentions: Mentions) -> Column:
    """Number that the phrase itself shows: a pronoun, a name, a list, 们, a numeral or a determiner."""
    words, tags = mentions.syntax.words, mentions.syntax.tags
    of_pronoun = _labelled(
        mentions, plural_words="plural", pair_pronouns="plural", singular_pronouns="singular"
    )
    of_modifier = _labelled(mentions, plural_words="plural", singular_words="singular")
    counters, cardinals, genitives = (
        mentions.lexicon.tags[name] for name in ("counter", "cardinal", "genitive")
    )
    suffixes = mentions.lexicon.lists["plural_suffixes"]

    def counted(start: int, head: int) -> str | None:
        number = None
        for word in range(head - 1, max(start, head - _NUMBER_REACH) - 1, -1):
            if tags[word] in counters:
                number = of_modifier.get(words[word], "plural" if tags[word] in cardinals else None)
                if number:
                    break
            elif tags[word] in genitives:
                break
        return number

    rows = zip(
        mentions.spans,
        mentions["head_position"],
        mentions["head"],
        mentions["kind"],
        mentions["coordinated"],
        strict=True,
    )
    return [
        "plural"
        if is_list or head[-1] in suffixes
        else "singular"
        if kind == "name"
        else of_pronoun.get(head)
        if start == position
        else counted(start, position)
        for (start, _), position, head, kind, is_list in rows
    ]


@attribute(values=("male", "female"))
def marked_gender(mentions: Mentions) -> Column:
    """Gender that a pronoun, a title or a kinship term shows, unless the user gave another."""
    genders = _labelled(
        mentions, male_words="male", female_words="female", male_pronouns="male", female_pronouns="female"
    )
    rows = zip(mentions["head"], mentions["title"], mentions["coordinated"], strict=True)
    shown = [
        None
        if is_list
        else genders.get(head) or genders.get(title) or (genders.get(head[-2:]) if len(head) > 2 else None)
        for head, title, is_list in rows
    ]
    if mentions.known is None:
        return shown
    return [known or own for known, own in zip(mentions["known_gender"], shown, strict=True)]


@attribute(values=("animate", "inanimate"))
def marked_animacy(mentions: Mentions) -> Column:
    """Animacy that a pronoun, a name's type, a gendered word or a suffix such as 者 shows."""
    lists = mentions.lexicon.lists
    known = {
        **_labelled(mentions, first_person="animate", second_person="animate", third_person="animate"),
        **dict.fromkeys(lists["neutral_pronouns"]),
        **_labelled(mentions, inanimate_pronouns="inanimate"),
    }
    suffixes = lists["person_suffixes"]
    rows = zip(mentions["head"], mentions["name_type"], mentions["marked_gender"], strict=True)
    return [
        known[head]
        if head in known
        else "inanimate"
        if name_type in _INANIMATE_TYPES
        else "animate"
        if name_type == "PERSON" or gender or head[-1] in suffixes
        else None
        for head, name_type, gender in rows
    ]


def _marked_or_learned(mentions: Mentions, name: str) -> Column:
    learned = mentions.counts.labels[name]
    return [
        marked or learned.get(head)
        for marked, head in zip(mentions[f"marked_{name}"], mentions["head"], strict=True)
    ]


@attribute(values=("singular", "plural"))
def number(mentions: Mentions) -> Column:
    """The marked number, or else the usual one of the head in training."""
    return _marked_or_learned(mentions, "number")


@attribute(values=("male", "female"))
def gender(mentions: Mentions) -> Column:
    """The marked gender, or else the usual one of the head in training."""
    return _marked_or_learned(mentions, "gender")


@attribute(values=("animate", "inanimate"))
def animacy(mentions: Mentions) -> Column:
    """The marked animacy, or else the usual one of the head in training."""
    return _marked_or_learned(mentions, "animacy")
