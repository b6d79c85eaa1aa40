"""The document's kind, and the voice in which a mention is uttered."""

from typing import get_args

from hansieve.document import EVERYDAY
from hansieve.mention.speech import SpeakerKind
from hansieve.mention.table import Column, Mentions, attribute


@attribute()
def genre(mentions: Mentions) -> Column:
    """The document's genre, such as the `nw` of a CoNLL document named `nw/…`."""
    return [mentions.genre or None] * len(mentions)


@attribute(values=("text", "words", "trees"))
def given(mentions: Mentions) -> Column:
    """What the input gave: plain text, words, or words with trees."""
    return [mentions.given] * len(mentions)


@attribute()
def speaker(mentions: Mentions) -> Column:
    """Who utters the mention: the quotation's speaker, the sentence's, or the narrator."""
    return [voice.speaker.label for voice in mentions.of_words(mentions.speech.voices)]


@attribute(values=get_args(SpeakerKind))
def speaker_kind(mentions: Mentions) -> Column:
    """Whether that is one named speaker, several at once, someone whom the text does not name, or nobody."""
    return [voice.speaker.kind for voice in mentions.of_words(mentions.speech.voices)]


@attribute()
def addressee(mentions: Mentions) -> Column:
    """To whom the mention is uttered."""
    return [voice.addressee and voice.addressee.label for voice in mentions.of_words(mentions.speech.voices)]


@attribute("flag")
def quoted(mentions: Mentions) -> Column:
    """Whether the mention is inside quoted speech."""
    if mentions.genre == EVERYDAY:
        return [start is not None for start in mentions["quotation"]]
    return [voice.is_quoted for voice in mentions.of_words(mentions.speech.voices)]


@attribute("number")
def speakers(mentions: Mentions) -> Column:
    """How many speakers the document names."""
    return [len(set(mentions.document.speakers or []) - {""})] * len(mentions)


@attribute("flag")
def voiced(mentions: Mentions) -> Column:
    """Whether the mention is in a quotation or a named speaker's turn, and so not the narrator's."""
    return [kind != "narrator" for kind in mentions["speaker_kind"]]


@attribute("flag")
def is_speaker(mentions: Mentions) -> Column:
    """Whether the mention is the name of whoever is speaking, as at the start of `名字：`."""
    return [text == speaker for text, speaker in zip(mentions["text"], mentions["speaker"], strict=True)]
