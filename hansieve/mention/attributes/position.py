"""Where a mention stands: in its tree, in its sentence and among the other mentions."""

from bisect import bisect_right
from collections import Counter

from hansieve.mention.table import Column, Mentions, attribute

_ROLES = {
    "clause": "subject",
    "verb_phrase": "object",
    "oblique_phrase": "oblique",
    "genitive_phrase": "possessor",
    "noun_phrase": "modifier",
}


@attribute("number")
def sentence(mentions: Mentions) -> Column:
    """The index of the mention's sentence."""
    sentence_of = mentions.syntax.sentence_of
    return [sentence_of[start] for start, _ in mentions.spans]


@attribute("number")
def clause(mentions: Mentions) -> Column:
    """The index of the stretch between commas in which the head stands."""
    cuts = mentions.syntax.clause_cuts
    return [bisect_right(cuts, head) - 1 for head in mentions["head_position"]]


@attribute()
def label(mentions: Mentions) -> Column:
    """NP, QP or DP, if the mention is such a node of the tree."""
    labels = mentions.syntax.trees.labels
    return [None if node is None else labels[node] for node in mentions.nodes]


@attribute(values=("subject", "object", "oblique", "possessor", "modifier", "core", "conjunct", "other"))
def role(mentions: Mentions) -> Column:
    """The mention's part in the phrase above it. A core ends a longer noun phrase, whose head it shares."""
    syntax = mentions.syntax
    trees = syntax.trees
    conjuncts = {part for parts in syntax.conjuncts.values() for part in parts}
    under = {label: role for name, role in _ROLES.items() for label in mentions.lexicon.tags[name]}
    roles = []
    for span, node in zip(mentions.spans, mentions.nodes, strict=True):
        parent = syntax.node_over(span[0]) if node is None else trees.parents[node]
        role = under.get(trees.labels[parent], "other") if parent >= 0 else "other"
        if role == "modifier" and trees.ends[parent] == span[1]:
            role = "core"
        roles.append("conjunct" if span in conjuncts else role)
    return roles


@attribute()
def previous_word(mentions: Mentions) -> Column:
    """The word before the mention."""
    words = mentions.syntax.words
    return [words[start - 1] if start else None for start, _ in mentions.spans]


@attribute()
def next_word(mentions: Mentions) -> Column:
    """The word after the mention."""
    words = [*mentions.syntax.words, None]
    return [words[end] for _, end in mentions.spans]


@attribute()
def previous_tag(mentions: Mentions) -> Column:
    """The tag of the word before."""
    tags = mentions.syntax.tags
    return [tags[start - 1] if start else None for start, _ in mentions.spans]


@attribute()
def next_tag(mentions: Mentions) -> Column:
    """The tag of the word after."""
    tags = [*mentions.syntax.tags, None]
    return [tags[end] for _, end in mentions.spans]


@attribute("number")
def crossings(mentions: Mentions) -> Column:
    """How many phrases of the tree overlap the mention's start or end without holding it or lying in it."""
    syntax, trees = mentions.syntax, mentions.syntax.trees

    def count(start: int, end: int) -> int:
        crossed = 0
        for word in (start, end - 1):
            node = syntax.node_over(word)
            while node >= 0 and not (trees.starts[node] <= start and end <= trees.ends[node]):
                crossed += trees.starts[node] < start or trees.ends[node] > end
                node = trees.parents[node]
        return crossed

    rows = zip(mentions.spans, mentions.nodes, strict=True)
    return [count(*span) if node is None else 0 for span, node in rows]


@attribute("flag", relative=True)
def inner(mentions: Mentions) -> Column:
    """Whether a longer mention, not a list, ends where this one ends."""
    rows = zip(reversed(mentions.spans), reversed(mentions["coordinated"]), strict=True)
    longest = {end: start for (start, end), is_list in rows if not is_list}
    return [longest.get(end, start) < start for start, end in mentions.spans]


@attribute("flag", relative=True)
def outer(mentions: Mentions) -> Column:
    """Whether a shorter mention ends where this one ends."""
    shortest = {end: start for start, end in mentions.spans}
    return [shortest[end] > start for start, end in mentions.spans]


@attribute("number", relative=True)
def text_count(mentions: Mentions) -> Column:
    """How many mentions have this string."""
    return _counts(mentions["text"])


@attribute("number")
def head_count(mentions: Mentions) -> Column:
    """How often the head word occurs in the document."""
    counts = Counter(mentions.syntax.words)
    return [counts[head] for head in mentions["head"]]


@attribute("number", relative=True)
def earlier_texts(mentions: Mentions) -> Column:
    """How many earlier mentions have this string."""
    return _counts_so_far(mentions["text"])


@attribute("number", relative=True)
def earlier_heads(mentions: Mentions) -> Column:
    """How many earlier mentions have this head."""
    return _counts_so_far(mentions["head"])


def _counts(values: Column) -> Column:
    counts = Counter(values)
    return [counts[value] for value in values]


def _counts_so_far(values: Column) -> Column:
    seen: dict[str, int] = {}
    counts = []
    for value in values:
        counts.append(count := seen.get(value, 0))
        seen[value] = count + 1
    return counts
