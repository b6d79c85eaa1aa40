"""The sources of candidate mentions. A config's `extract` names those to use."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

from hansieve.document import PROPER_TYPES, Span
from hansieve.lexicon.folding import fold
from hansieve.mention.syntax import Syntax
from hansieve.mention.table import Mentions

_LONGEST_REPEAT = 6  # words
_LONGEST_MENTION = 300  # words; the strings of nested phrases would otherwise take quadratic space


def _labelled(syntax: Syntax, *labels: str) -> Iterable[Span]:
    trees = syntax.trees
    return [(trees.starts[n], trees.ends[n]) for n in syntax.nominal_nodes if trees.labels[n] in labels]


def phrases(syntax: Syntax) -> Iterable[Span]:
    """NP and QP nodes."""
    return _labelled(syntax, "NP", "QP")


def determiners(syntax: Syntax) -> Iterable[Span]:
    """DP nodes, such as a lone 这些."""
    return _labelled(syntax, "DP")


def lone_words(syntax: Syntax) -> Iterable[Span]:
    """Every proper noun and pronoun, even inside a flat phrase."""
    return [(word, word + 1) for word in syntax.tagged("NR", "PN")]


def names(syntax: Syntax) -> Iterable[Span]:
    """Tagged proper names."""
    return [(name.start, name.end) for name in syntax.name_ending_at.values() if name.type in PROPER_TYPES]


def prefixes(syntax: Syntax) -> Iterable[Span]:
    """The beginnings of a noun phrase that are all nouns, which a flat tree leaves without a node."""
    for start, end in _labelled(syntax, "NP"):
        for word in range(start, min(end - 1, start + _LONGEST_REPEAT)):
            if syntax.tags[word] not in ("NN", "NR"):
                break
            yield start, word + 1


def repeats(syntax: Syntax) -> Iterable[Span]:
    """Words that are a noun phrase elsewhere in the document."""
    words = syntax.words
    strings = {tuple(words[s:e]) for s, e in _labelled(syntax, "NP") if e - s <= _LONGEST_REPEAT}
    lengths: dict[str, set[int]] = {}
    for string in strings:
        lengths.setdefault(string[0], set()).add(len(string))
    for start, word in enumerate(words):
        for length in lengths.get(word, ()):
            if (
                start + length <= syntax.sentence_around(start)[1]
                and tuple(words[start : start + length]) in strings
            ):
                yield start, start + length


def speakers(syntax: Syntax) -> Iterable[Span]:
    """The speaker's name at the start of a sentence, as in `名字：`."""
    offsets = syntax.offsets
    for first, speaker in zip(syntax.sentence_cuts, syntax.document.speakers or [], strict=False):
        name = "".join(fold(speaker).split())
        if name and syntax.text.startswith(f"{name}：", offsets[first]):
            yield first, bisect_left(offsets, offsets[first] + len(name))


def network(syntax: Syntax) -> Iterable[Span]:
    """The spans that the character network proposes."""
    proposals = syntax.annotated.proposals
    return [(start, end) for start, end in proposals.spans.tolist()] if proposals else []


def known(syntax: Syntax) -> Iterable[Span]:
    """The names and mentions that the user gave."""
    return syntax.annotated.known.mentions if syntax.annotated.known else []


SOURCES: dict[str, Callable[[Syntax], Iterable[Span]]] = {
    source.__name__: source
    for source in (phrases, determiners, lone_words, names, prefixes, repeats, speakers, network, known)
}


def extract(syntax: Syntax, sources: Sequence[str]) -> Mentions:
    spans = set().union(*(SOURCES[source](syntax) for source in sources))
    return Mentions(syntax, [span for span in spans if span[1] - span[0] <= _LONGEST_MENTION])
