"""Moves the boundaries of a document's sentences and words, and keeps its other layers in step."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from hansieve.document import Document, Name, Span, Trees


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
