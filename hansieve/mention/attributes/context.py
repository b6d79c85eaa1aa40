"""The text around a mention, for a rule to match."""

from hansieve.mention.table import Column, Mentions, attribute

_REACH = 60  # characters


@attribute()
def text_before(mentions: Mentions) -> Column:
    """Its sentence up to the mention, without spaces; at most the last 60 characters."""
    syntax, offsets = mentions.syntax, mentions.syntax.offsets
    bounds = [(offsets[syntax.sentence_around(start)[0]], offsets[start]) for start, _ in mentions.spans]
    return [syntax.text[max(start, end - _REACH) : end] for start, end in bounds]


@attribute()
def text_after(mentions: Mentions) -> Column:
    """The rest of its sentence, without spaces; at most the first 60 characters."""
    syntax, offsets = mentions.syntax, mentions.syntax.offsets
    bounds = [(offsets[end], offsets[syntax.sentence_around(start)[1]]) for start, end in mentions.spans]
    return [syntax.text[start : min(end, start + _REACH)] for start, end in bounds]
