"""Moves the boundaries of a document's sentences and words, and keeps its other layers in step."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from hansieve.document import Document, Name, Span, Trees

_SPACE, _TOKEN = re.compile(r"\s+"), re.compile(r"\S+")


def split_at(spans: Sequence[Span], cuts: Iterable[int], text: str) -> list[Span]:
    """The spans in pieces, none of which starts or ends with white space."""
    ordered = sorted(set(cuts))
    pieces = []
    for start, end in spans:
        inner = ordered[bisect_right(ordered, start) : bisect_left(ordered, end)]
        if not inner:
            pieces.append((start, end))
            continue
        for low, high in pairwise([start, *inner, end]):
            if stripped := text[low:high].lstrip():
                pieces.append((high - len(stripped), high - len(stripped) + len(stripped.rstrip())))
    return pieces


def joined_over(spans: Sequence[Span], bridges: Iterable[Span]) -> list[Span]:
    """The spans, with those that one bridge touches made into one."""
    starts = [start for start, _ in spans]
    continuing = {
        number
        for start, end in bridges
        for number in range(bisect_right(starts, start), bisect_left(starts, end))
    }
    joined: list[Span] = []
    for number, (start, end) in enumerate(spans):
        joined.append((joined.pop()[0] if number in continuing and joined else start, end))
    return joined


def with_sentences(document: Document, sentences: Sequence[Span]) -> Document:
    """A sentence takes the speaker of the old one in which it starts."""
    starts, speakers = [start for start, _ in document.sentences or []], document.speakers
    if speakers:
        speakers = [speakers[max(bisect_right(starts, start) - 1, 0)] for start, _ in sentences]
    return replace(document, sentences=sentences, speakers=speakers)


def with_words(document: Document, words: Sequence[Span]) -> Document:
    """A word takes the tag, the name and the place in the tree of the old word in which it ends."""
    if words == document.words:
        return document
    starts = [start for start, _ in document.words or []]
    owners = [bisect_right(starts, end - 1) - 1 for _, end in words]
    cuts = [bisect_left(owners, word) for word in range(len(starts) + 1)]
    names = [Name(cuts[start], cuts[end], name_type) for start, end, name_type in document.names or []]
    return replace(
        document,
        words=words,
        tags=document.tags and [document.tags[owner] for owner in owners],
        names=document.names and [name for name in names if name.start < name.end],
        trees=document.trees and _moved(document.trees, cuts),
    )


def _moved(trees: Trees, cuts: list[int]) -> Trees:
    """Phrases that are left without a word are dropped, and so are all below them."""
    moved, numbers = Trees(), {-1: -1}
    for node, label in enumerate(trees.labels):
        start, end = cuts[trees.starts[node]], cuts[trees.ends[node]]
        if start < end:
            numbers[node] = moved.add(label, start, end, numbers[trees.parents[node]])
    return moved


def with_joined_words(document: Document, continuing: Sequence[int]) -> Document:
    """Join each of these words to the one before it."""
    words = document.words or []
    bridges = [(words[word - 1][0], words[word][1]) for word in continuing]
    return with_words(document, joined_over(words, bridges)) if bridges else document


def with_skipped_words(document: Document, prose: str, tag: str) -> Document:
    """With a word of this tag for each stretch that no word holds, such as markup, which `prose` has blank.

    It belongs to a name or a phrase only where that has words on both sides of it.
    """
    text = document.text
    blanks = [found.span() for found in _SPACE.finditer(prose) if text[slice(*found.span())].strip()]
    document = with_words(document, split_at(document.words or [], chain(*blanks), text))
    old = document.words or []
    edges = [0, *chain(*old), len(text)]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    skipped = [found.span() for gap in gaps for found in _TOKEN.finditer(text, *gap)]
    if not skipped:
        return document
    words = sorted([*old, *skipped])
    places = [bisect_left(words, word) for word in old]
    tags = dict(zip(old, document.tags or (), strict=False))
    names = [Name(places[start], places[end - 1] + 1, kind) for start, end, kind in document.names or []]
    document = _with_whole_lines(document)
    firsts = [bisect_left(words, (start, start)) for start, _ in document.sentences or []]
    return replace(
        document,
        words=words,
        tags=None if document.tags is None else [tags.get(word, tag) for word in words],
        names=document.names and names,
        trees=document.trees and _spread(document.trees, places, firsts, len(words)),
    )


def _with_whole_lines(document: Document) -> Document:
    """Sentences that cover the text: each takes what is before it on its line, and the lines after it."""
    text, words, sentences = document.text, document.words or [], document.sentences or []
    firsts = [bisect_left(words, (start, start)) for start, _ in sentences]
    worded = [number for number, (first, stop) in enumerate(pairwise([*firsts, len(words)])) if first < stop]
    gaps = [(words[firsts[number] - 1][1], words[firsts[number]][0]) for number in worded[1:]]
    cuts = [0, *(max(start, text.rfind("\n", start, end)) for start, end in gaps), len(text)]
    speakers = [document.speakers[number] for number in worded] if document.speakers else None
    return replace(document, sentences=list(pairwise(cuts)), speakers=speakers or None)


def _spread(trees: Trees, places: list[int], firsts: list[int], length: int) -> Trees:
    """Over the words' new places. The roots grow to cover the sentences, which start at `firsts`."""
    starts, ends = [places[start] for start in trees.starts], [places[end - 1] + 1 for end in trees.ends]
    roots = [node for node, parent in enumerate(trees.parents) if parent < 0]
    reached = 0
    for root in roots:  # a very long sentence has several
        reached, starts[root] = ends[root], max(reached, firsts[bisect_right(firsts, starts[root]) - 1])
    for root, end in zip(roots, [*(starts[root] for root in roots[1:]), length], strict=False):
        ends[root] = end
    return replace(trees, starts=starts, ends=ends)
