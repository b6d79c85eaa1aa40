"""What a mention is: its string, head, kind and name."""

import numpy as np

from hansieve.document import EVERYDAY, NAME_TYPES, NAMED_TYPES, PROPER_TYPES, Span
from hansieve.mention.attributes.traits import traits_of
from hansieve.mention.table import Column, Mentions, attribute
from hansieve.models.proposals import LIKELY_NAME

_PRONOUN_LISTS = ("first_person", "second_person", "third_person", "reflexive")


@attribute()
def text(mentions: Mentions) -> Column:
    """The mention's characters: simplified, in lower case, without spaces."""
    text, offsets = mentions.syntax.text, mentions.syntax.offsets
    return [text[offsets[start] : offsets[end]] for start, end in mentions.spans]


@attribute("number")
def head_position(mentions: Mentions) -> Column:
    """The index of the head word: the last that is not punctuation, or the one before a final 自己."""
    words, tags = mentions.syntax.words, mentions.syntax.tags
    marks, emphatic = mentions.lexicon.tags["punctuation"], mentions.lexicon.lists["emphatic_pronouns"]
    doubtful = mentions.syntax.of_classes("punctuation", "pronoun")

    def search(start: int, head: int) -> int:
        while head > start and (tags[head] in marks or words[head] in emphatic):
            head -= 1
        return head

    return [search(start, end - 1) if tags[end - 1] in doubtful else end - 1 for start, end in mentions.spans]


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


def _by_network(mentions: Mentions) -> list[bool]:
    """For each mention, whether its name is the everyday network's to say. The user's own names are not."""
    if mentions.genre != EVERYDAY or not mentions.proposals:
        return [False] * len(mentions)
    rows = zip(mentions["proposal"], map(mentions.known_spans.get, mentions.spans), strict=True)
    return [number >= 0 and not (term and (term.type or term.entity)) for number, term in rows]


@attribute(values=NAME_TYPES)
def name_type(mentions: Mentions) -> Column:
    """The type of the mention's name."""
    names = map(mentions.names.ending_at.get, mentions["head_position"])
    tagged = [name and name.type for name in names]
    if not any(by_network := _by_network(mentions)):
        return tagged
    traits = traits_of(mentions)
    rows = zip(tagged, by_network, traits["is_name"].tolist(), traits["type"].tolist(), strict=True)
    return [
        own if not is_proposed else NAMED_TYPES[number] if chance > LIKELY_NAME else None
        for own, is_proposed, chance, number in rows
    ]


@attribute("flag")
def name_span(mentions: Mentions) -> Column:
    """Where in the text the mention's proper name is, if it has one."""
    names, words = mentions.names.ending_at, mentions.document.words or []
    types, proper = mentions["name_type"], mentions.lexicon.tags["proper_noun"]

    def tagged(start: int, head: int, tag: str, name_type: str | None) -> Span | None:
        if name_type in PROPER_TYPES and names[head].start >= start:
            return words[names[head].start][0], words[head][1]
        return words[head] if tag in proper else None

    by_network = _by_network(mentions)
    folded, brackets = mentions.layout.folded, mentions.lexicon.pairs("brackets")
    proposed = traits_of(mentions)["name"] if any(by_network) else np.empty((0, 2))
    rows = enumerate(zip(mentions.spans, mentions["head_position"], mentions["head_tag"], types, strict=True))
    return [
        (name_type and _with_both_brackets(folded, brackets, *proposed[row].tolist()))
        if by_network[row]
        else tagged(start, head, tag, name_type)
        for row, ((start, _), head, tag, name_type) in rows
    ]


def _with_both_brackets(folded: str, brackets: dict[str, str], start: int, end: int) -> Span:
    """The network points at a name's two ends apart, and may take in only one bracket of a title."""
    if brackets.get(folded[start]) == folded[end : end + 1]:
        return start, end + 1
    return (start - 1, end) if start and brackets.get(folded[start - 1]) == folded[end - 1] else (start, end)


@attribute()
def name(mentions: Mentions) -> Column:
    """The mention's proper name, without titles or other modifiers."""
    folded = mentions.layout.folded
    return [span and "".join(folded[span[0] : span[1]].split()) for span in mentions["name_span"]]


@attribute(values=("pronoun", "name", "nominal", "dropped", "quotation"))
def kind(mentions: Mentions) -> Column:
    """A pronoun, a phrase with a proper name, or one without; or a dropped subject, or a quotation."""
    pronouns = frozenset().union(*(mentions.lexicon.lists[name] for name in _PRONOUN_LISTS))
    rows = zip(mentions["text"], mentions["head"], mentions["head_tag"], mentions["name"], strict=True)
    tagged = mentions.lexicon.tags["pronoun"]
    kinds = [
        "pronoun"
        if text in pronouns or (tag in tagged and text == head)
        else "name"
        if name
        else "nominal"
        if text
        else "dropped"
        for text, head, tag, name in rows
    ]
    for row in mentions.quotation_rows:
        kinds[row] = "quotation"
    return kinds


@attribute("flag")
def whole_phrase(mentions: Mentions) -> Column:
    """Whether the mention is a noun phrase or a name: by the network where it ran, or else by the tree."""
    if mentions.proposals is None:
        return [bool(label) for label in mentions["label"]]
    return [chance > 0.5 for chance in mentions["network_phrase"]]


@attribute("flag")
def coordinated(mentions: Mentions) -> Column:
    """Whether the mention is a list, such as 甲和乙."""
    return list(map(mentions.syntax.conjuncts.__contains__, mentions.spans))


@attribute("flag")
def joins_names(mentions: Mentions) -> Column:
    """Whether a conjunction inside the mention stands just before its name, whatever the tree says."""
    syntax, conjunctions = mentions.syntax, mentions.lexicon.tags["conjunction"]
    names = map(mentions.names.ending_at.get, mentions["head_position"])
    return [
        bool(name and start + 1 < name.start and syntax.tags[name.start - 1] in conjunctions)
        for (start, _), name in zip(mentions.spans, names, strict=True)
    ]


@attribute("flag")
def unbalanced(mentions: Mentions) -> Column:
    """Whether the mention opens a bracket that it does not close, or closes one that it did not open."""
    brackets = mentions.lexicon.pairs("brackets")
    marks = {*"".join([*brackets, *brackets.values()])}
    return [
        not marks.isdisjoint(text)
        and any(text.count(left) != text.count(right) for left, right in brackets.items())
        for text in mentions["text"]
    ]


@attribute(values=("demonstrative", "indefinite", "numeral", "possessive", "none"))
def determiner(mentions: Mentions) -> Column:
    """How a phrase of several words is introduced."""
    lists, tags = mentions.lexicon.lists, mentions.lexicon.tags
    by_word = dict.fromkeys(lists["indefinites"], "indefinite") | dict.fromkeys(
        lists["demonstratives"], "demonstrative"
    )
    by_tag = dict.fromkeys(tags["cardinal"], "numeral") | dict.fromkeys(tags["pronoun"], "possessive")
    rows = zip(mentions["first_word"], mentions["first_tag"], mentions["length"], strict=True)
    return [
        by_word.get(word) or by_tag.get(tag, "none") if length > 1 else "none" for word, tag, length in rows
    ]
