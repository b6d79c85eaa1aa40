"""The words and characters inside a mention, and the shorter ways of saying it."""

from collections.abc import Container, Iterator
from itertools import product

from hansieve.lexicon.lists import WordLists
from hansieve.mention.table import Column, Mentions, attribute

NOTHING: frozenset[str] = frozenset()
_FUNCTION_TAGS = frozenset({"DT", "M", "DEG", "DEC", "PU", "ETC", "SP", "IJ", "CC"})
_MODIFIER_TAGS = frozenset({"NN", "NR", "NT", "JJ", "CD", "OD", "VV", "VA", "PN"})
_MOST_ACRONYM_WORDS = 4
_MOST_WORDS = 60  # of a mention's last words are compared, so that nested phrases cost no more than linearly


def _words_before_head(mentions: Mentions, eligible: Container[int]) -> Column:
    words = mentions.syntax.words
    return [
        frozenset([words[word] for word in range(max(start, head - _MOST_WORDS), head) if word in eligible])
        if start < head
        else NOTHING
        for (start, _), head in zip(mentions.spans, mentions["head_position"], strict=True)
    ]


@attribute("set")
def content_words(mentions: Mentions) -> Column:
    """The words before the head, but for determiners, classifiers, particles and punctuation."""
    syntax = mentions.syntax
    return _words_before_head(mentions, set(syntax.tagged(*set(syntax.tags) - _FUNCTION_TAGS)))


@attribute("set")
def modifiers(mentions: Mentions) -> Column:
    """The nouns, adjectives, numerals, verbs and pronouns before the head."""
    return _words_before_head(mentions, set(mentions.syntax.tagged(*_MODIFIER_TAGS)))


@attribute("set")
def numerals(mentions: Mentions) -> Column:
    """The numerals and dates before the head, but for 一."""
    syntax = mentions.syntax
    return _words_before_head(
        mentions, {word for word in syntax.tagged("CD", "OD", "NT") if syntax.words[word] != "一"}
    )


@attribute("set")
def proper_modifiers(mentions: Mentions) -> Column:
    """The proper nouns before the head, which are mostly places."""
    return _words_before_head(mentions, set(mentions.syntax.tagged("NR")))


@attribute("set")
def contrasts(mentions: Mentions) -> Column:
    """The words before the head that tell it from a twin: directions, 新, 旧, 前 and the like."""
    contrasts = mentions.syntax.lists["contrasts"]
    return [words and words & contrasts for words in mentions["content_words"]]


@attribute("set")
def chars(mentions: Mentions) -> Column:
    """The mention's characters."""
    return list(map(frozenset, mentions["text"]))


@attribute("set")
def name_chars(mentions: Mentions) -> Column:
    """The characters of the name and of its short forms."""
    forms_of = dict(zip(mentions["name"], mentions["short_forms"], strict=True))
    chars_of = {name: frozenset(name or "").union(*forms) for name, forms in forms_of.items()}
    return [chars_of[name] for name in mentions["name"]]


@attribute("set")
def conjuncts(mentions: Mentions) -> Column:
    """The last word of each part of a list."""
    words, parts = mentions.syntax.words, mentions.syntax.conjuncts
    return [
        frozenset([words[end - 1] for _, end in parts[span]]) if span in parts else NOTHING
        for span in mentions.spans
    ]


@attribute()
def title(mentions: Mentions) -> Column:
    """The noun just before a person's name, as in 总统林肯."""
    syntax = mentions.syntax
    titles: Column = [None] * len(mentions)
    for row, name_type in enumerate(mentions["name_type"]):
        if name_type == "PERSON":
            before = syntax.name_ending_at[mentions["head_position"][row]].start - 1
            if before >= mentions.spans[row][0] and syntax.tags[before] == "NN":
                titles[row] = syntax.words[before]
    return titles


@attribute()
def titled_name(mentions: Mentions) -> Column:
    """The name in a form of address: the 李 of 李先生, 李总 and 老李, the 李明 of 李明教授."""
    syntax = mentions.syntax
    titles, prefixes = syntax.lists["titles"], syntax.lists["familiar_prefixes"]

    def addressed(text: str, start: int, head: int) -> str | None:
        if syntax.words[head] in titles:
            return (
                syntax.words[head - 1]
                if head > start and (syntax.tags[head - 1] == "NR" or len(syntax.words[head - 1]) == 1)
                else None
            )
        if len(text) == 2 and text[0] in prefixes and syntax.tags[head] == "NR":
            return text[1]
        return (
            text[0]
            if start == head
            and text[1:] in titles
            and (len(text) > 3 or syntax.tags[head] == "NR" or text[1:] in ("先生", "女士"))
            else None
        )

    rows = zip(mentions["text"], mentions.spans, mentions["head_position"], strict=True)
    return [addressed(text, start, head) for text, (start, _), head in rows]


@attribute("set")
def short_forms(mentions: Mentions) -> Column:
    """Shorter forms of the name: 上海 and 沪 for 上海市, 北大 for 北京大学, a surname, a given name."""
    syntax = mentions.syntax
    fixed = [pair.partition(":") for pair in syntax.lists["short_names"]]
    short_names = {long: short for long, _, short in fixed}
    known: dict[str | None, frozenset[str]] = {None: NOTHING}
    for name, name_type, head in zip(
        mentions["name"], mentions["name_type"], mentions["head_position"], strict=True
    ):
        if name not in known:
            found = syntax.name_ending_at.get(head)
            words = syntax.words[found.start : found.end] if found else [name]
            if name_type == "PERSON":
                forms = set(_personal_forms(name, syntax.lists))
            else:
                forms = set(_place_forms(name, syntax.lists) if name_type == "GPE" else ())
                forms.update(_acronyms(words, syntax.lists) if name_type != "GPE" else ())
                forms.update([short_names[form] for form in (name, *forms) if form in short_names])
            known[name] = frozenset(forms - {name, ""})
    return [known[name] for name in mentions["name"]]


def _personal_forms(name: str, lists: WordLists) -> Iterator[str]:
    if "·" in name:
        yield from name.split("·")
    elif 2 <= len(name) <= 3 + (name[:2] in lists["double_surnames"]):
        surname = name[:2] if name[:2] in lists["double_surnames"] else name[0]
        yield surname
        if len(name) - len(surname) == 2:
            yield name[-2:]


def _place_forms(name: str, lists: WordLists) -> Iterator[str]:
    stems = [
        name[:-length] for length in range(1, len(name) - 1) if name[-length:] in lists["place_suffixes"]
    ]
    yield from stems
    if not stems:
        yield from (name[0], name[0] + "国", name[0] + "方")


def _acronyms(words: list[str], lists: WordLists) -> Iterator[str]:
    """One character or all of each word, in order; the last word may be left out."""
    name = "".join(words)
    yield from (
        name[:-length] for length in range(2, len(name) - 1) if name[-length:] in lists["company_suffixes"]
    )
    if len(words) == 1 and len(name) >= 4:
        words = [name[:2], name[2:-2], name[-2:]] if len(name) > 4 else [name[:2], name[2:]]
    if 2 <= len(words) <= _MOST_ACRONYM_WORDS:
        choices = [{word[0], word} for word in words[:-1]] + [{words[-1][0], words[-1][-1], words[-1]}]
        yield from map("".join, product(*choices))
    if len(words) > 2:
        yield "".join(words[1:])
