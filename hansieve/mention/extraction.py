"""The sources of candidate mentions. A config's `extract` names those to use.

Each is given the document's table of mentions, which has no rows yet.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

from hansieve.document import PROPER_TYPES, Span
from hansieve.lexicon.folding import fold
from hansieve.mention.table import Mentions

_LONGEST_REPEAT = 6  # words
_LONGEST_MENTION = 300  # words; the strings of nested phrases would otherwise take quadratic space


def _labelled(table: Mentions, *classes: str) -> Iterable[Span]:
    trees, labels = table.syntax.trees, table.syntax.of_classes(*classes)
    return [(trees.starts[n], trees.ends[n]) for n in table.syntax.nominal_nodes if trees.labels[n] in labels]


def phrases(table: Mentions) -> Iterable[Span]:
    """NP and QP nodes."""
    return _labelled(table, "noun_phrase", "quantity_phrase")


def determiners(table: Mentions) -> Iterable[Span]:
    """DP nodes, such as a lone 这些."""
    return _labelled(table, "determiner_phrase")


def lone_words(table: Mentions) -> Iterable[Span]:
    """Every proper noun and pronoun, even inside a flat phrase."""
    return [(word, word + 1) for word in table.syntax.tagged("proper_noun", "pronoun")]


def names(table: Mentions) -> Iterable[Span]:
    """Tagged proper names."""
    return [(name.start, name.end) for name in table.names.ending_at.values() if name.type in PROPER_TYPES]


def prefixes(table: Mentions) -> Iterable[Span]:
    """The beginnings of a noun phrase that are all nouns, which a flat tree leaves without a node."""
    nouns = table.syntax.of_classes("common_noun", "proper_noun")
    for start, end in _labelled(table, "noun_phrase"):
        for word in range(start, min(end - 1, start + _LONGEST_REPEAT)):
            if table.syntax.tags[word] not in nouns:
                break
            yield start, word + 1


def repeats(table: Mentions) -> Iterable[Span]:
    """Words that are a noun phrase elsewhere in the document."""
    words = table.syntax.words
    strings = {tuple(words[s:e]) for s, e in _labelled(table, "noun_phrase") if e - s <= _LONGEST_REPEAT}
    lengths: dict[str, set[int]] = {}
    for string in strings:
        lengths.setdefault(string[0], set()).add(len(string))
    for start, word in enumerate(words):
        for length in lengths.get(word, ()):
            if (
                start + length <= table.syntax.sentence_around(start)[1]
                and tuple(words[start : start + length]) in strings
            ):
                yield start, start + length


def speakers(table: Mentions) -> Iterable[Span]:
    """The speaker's name at the start of a sentence, as in `名字：`."""
    text, offsets, colon = table.syntax.text, table.syntax.offsets, table.lexicon.pattern("colon")
    for first, speaker in zip(table.syntax.sentence_cuts, table.document.speakers or [], strict=False):
        name = "".join(fold(speaker).split())
        if name and text.startswith(name, offsets[first]) and colon.match(text, offsets[first] + len(name)):
            yield first, bisect_left(offsets, offsets[first] + len(name))


def network(table: Mentions) -> Iterable[Span]:
    """The spans that the character network proposes."""
    proposals = table.proposals
    return [(start, end) for start, end in proposals.spans.tolist()] if proposals else []


def known(table: Mentions) -> Iterable[Span]:
    """The names and mentions that the user gave."""
    return table.known_spans


SOURCES: dict[str, Callable[[Mentions], Iterable[Span]]] = {
    source.__name__: source
    for source in (phrases, determiners, lone_words, names, prefixes, repeats, speakers, network, known)
}


def extract(table: Mentions, sources: Sequence[str]) -> Mentions:
    spans = set().union(*(SOURCES[source](table) for source in sources))
    return table.with_spans([span for span in spans if span[1] - span[0] <= _LONGEST_MENTION])
