"""What a mention is: its string, head, kind and name."""

import re

from hansieve.document import NAME_TYPES, PROPER_TYPES
from hansieve.mention.table import Column, Mentions, attribute

_PRONOUN_LISTS = ("first_person", "second_person", "third_person", "reflexive")
_BRACKETS = {"（": "）", "《": "》", "【": "】", "[": "]"}
_BRACKET = re.compile(f"[{re.escape(''.join([*_BRACKETS, *_BRACKETS.values()]))}]")


@attribute()
def text(mentions: Mentions) -> Column:
    """The mention's characters: simplified, in lower case, without spaces."""
    text, offsets = mentions.syntax.text, mentions.syntax.offsets
    return [text[offsets[start] : offsets[end]] for start, end in mentions.spans]


@attribute("number")
def head_position(mentions: Mentions) -> Column:
    """The index of the head word: the last that is not punctuation, or the one before a final 自己."""
    words, tags = mentions.syntax.words, mentions.syntax.tags

    def search(start: int, head: int) -> int:
        while head > start and (tags[head] == "PU" or words[head] == "自己"):
            head -= 1
        return head

    return [
        search(start, end - 1) if tags[end - 1] in ("PU", "PN") else end - 1 for start, end in mentions.spans
    ]


@attribute()
def head(mentions: Mentions) -> Column:
    """The head word."""
    return mentions.of_words(mentions.syntax.words)


@attribute()
def head_tag(mentions: Mentions) -> Column:
    """The head word's Treebank tag, such as NN, NR, NT or PN."""
    return mentions.of_words(mentions.syntax.tags)


@attribute()
def first_word(mentions: Mentions) -> Column:
    """The mention's first word."""
    words = mentions.syntax.words
    return [words[start] for start, _ in mentions.spans]


@attribute()
def first_tag(mentions: Mentions) -> Column:
    """The tag of the first word."""
    tags = mentions.syntax.tags
    return [tags[start] for start, _ in mentions.spans]


@attribute()
def last_char(mentions: Mentions) -> Column:
    """The head's last character."""
    return [head[-1:] for head in mentions["head"]]


@attribute("number")
def length(mentions: Mentions) -> Column:
    """The number of words."""
    return [end - start for start, end in mentions.spans]


@attribute("number")
def characters(mentions: Mentions) -> Column:
    """The number of characters."""
    return list(map(len, mentions["text"]))


@attribute(values=NAME_TYPES)
def name_type(mentions: Mentions) -> Column:
    """The type of the name that ends at the head."""
    names = map(mentions.syntax.name_ending_at.get, mentions["head_position"])
    return [name and name.type for name in names]


@attribute()
def name(mentions: Mentions) -> Column:
    """The proper name that ends at the head, without titles or other modifiers."""
    syntax = mentions.syntax
    text, offsets, names = syntax.text, syntax.offsets, syntax.name_ending_at
    rows = zip(
        mentions.spans, mentions["head_position"], mentions["head_tag"], mentions["name_type"], strict=True
    )
    return [
        text[offsets[names[head].start] : offsets[head + 1]]
        if name_type in PROPER_TYPES and names[head].start >= start
        else syntax.words[head]
        if tag == "NR"
        else None
        for (start, _), head, tag, name_type in rows
    ]


@attribute(values=("pronoun", "name", "nominal"))
def kind(mentions: Mentions) -> Column:
    """Whether the mention is a pronoun, is headed by a proper name, or is neither."""
    pronouns = frozenset().union(*(mentions.syntax.lists[name] for name in _PRONOUN_LISTS))
    rows = zip(mentions["text"], mentions["head"], mentions["head_tag"], mentions["name"], strict=True)
    return [
        "pronoun" if text in pronouns or (tag == "PN" and text == head) else "name" if name else "nominal"
        for text, head, tag, name in rows
    ]


@attribute("flag")
def coordinated(mentions: Mentions) -> Column:
    """Whether the mention is a list, such as 甲和乙."""
    return list(map(mentions.syntax.conjuncts.__contains__, mentions.spans))


@attribute("flag")
def joins_names(mentions: Mentions) -> Column:
    """Whether a conjunction inside the mention stands just before its name, whatever the tree says."""
    syntax = mentions.syntax
    names = map(syntax.name_ending_at.get, mentions["head_position"])
    return [
        bool(name and start + 1 < name.start and syntax.tags[name.start - 1] == "CC")
        for (start, _), name in zip(mentions.spans, names, strict=True)
    ]


@attribute("flag")
def unbalanced(mentions: Mentions) -> Column:
    """Whether the mention opens a bracket that it does not close, or closes one that it did not open."""
    return [
        bool(_BRACKET.search(text))
        and any(text.count(left) != text.count(right) for left, right in _BRACKETS.items())
        for text in mentions["text"]
    ]


@attribute(values=("demonstrative", "indefinite", "numeral", "possessive", "none"))
def determiner(mentions: Mentions) -> Column:
    """How a phrase of several words is introduced."""
    lists = mentions.syntax.lists
    by_word = dict.fromkeys(lists["indefinites"], "indefinite") | dict.fromkeys(
        lists["demonstratives"], "demonstrative"
    )
    by_tag = {"CD": "numeral", "PN": "possessive"}
    rows = zip(mentions["first_word"], mentions["first_tag"], mentions["length"], strict=True)
    return [
        by_word.get(word) or by_tag.get(tag, "none") if length > 1 else "none" for word, tag, length in rows
    ]
