"""The words inside a mention."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from hansieve.mention.table import Column, Mentions, attribute

NOTHING: frozenset[str] = frozenset()
_MOST_WORDS = 60  # of a mention's last words are compared, so that nested phrases cost no more than linearly


def _shared(sets: Iterable[frozenset[str]]) -> Column:
    """Equal sets as one object: even an empty one takes 200 bytes."""
    seen: dict[frozenset[str], frozenset[str]] = {}
    return [seen.setdefault(each, each) if each else NOTHING for each in sets]


def _words_before_head(mentions: Mentions, eligible: Sequence[int]) -> Column:
    """`eligible` are the positions of the words that count, in order."""
    words = list(map(mentions.syntax.words.__getitem__, eligible))

    def between(start: int, end: int) -> frozenset[str]:
        first = bisect_left(eligible, start if end - start < _MOST_WORDS else end - _MOST_WORDS)
        return frozenset(words[first : bisect_left(eligible, end, first)])

    rows = zip(mentions.spans, mentions["head_position"], strict=True)
    return _shared(between(start, head) if start < head else NOTHING for (start, _), head in rows)


@attribute("set")
def content_words(mentions: Mentions) -> Column:
    """The words before the head, but for determiners, classifiers, particles and punctuation."""
    tags, empty = mentions.syntax.tags, mentions.syntax.of_classes("function_word")
    return _words_before_head(mentions, [word for word, tag in enumerate(tags) if tag not in empty])


@attribute("set")
def modifiers(mentions: Mentions) -> Column:
    """The nouns, adjectives, numerals, verbs and pronouns before the head."""
    return _words_before_head(mentions, mentions.syntax.tagged("modifier"))


@attribute("set")
def numerals(mentions: Mentions) -> Column:
    """The numerals and dates before the head, but for 一."""
    syntax, articles = mentions.syntax, mentions.lexicon.lists["articles"]
    return _words_before_head(
        mentions, [word for word in syntax.tagged("numeral") if syntax.words[word] not in articles]
    )


@attribute("set")
def proper_modifiers(mentions: Mentions) -> Column:
    """The proper nouns before the head, which are mostly places."""
    return _words_before_head(mentions, mentions.syntax.tagged("proper_noun"))


@attribute("set")
def contrasts(mentions: Mentions) -> Column:
    """The words before the head that tell it from a twin: directions, 新, 旧, 前 and the like."""
    contrasts = mentions.lexicon.lists["contrasts"]
    return _shared(words and words & contrasts for words in mentions["content_words"])


@attribute("set")
def place_chars(mentions: Mentions) -> Column:
    """The telling characters of the proper nouns before the head: 美国 and 美方 share one, 法国 none."""
    places, common = mentions["proper_modifiers"], mentions.lexicon.lists["common_place_chars"]
    return _shared(words and frozenset("".join(words)) - common for words in places)


@attribute("set")
def conjuncts(mentions: Mentions) -> Column:
    """The last word of each part of a list."""
    words, parts = mentions.syntax.words, mentions.syntax.conjuncts
    return [
        frozenset([words[end - 1] for _, end in parts[span]]) if span in parts else NOTHING
        for span in mentions.spans
    ]
