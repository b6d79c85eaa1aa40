"""Reads a rule's example: segmented text such as `[王 先生]1 说 [他/PN]1 同意`.

`[…]1` is a mention of entity 1, and `[…]` one of no entity; `[∅]1` is a dropped subject. A word may
carry a `/TAG`, or a name's type such as `/PERSON`. `(VP … )` is a phrase, and `|` starts a new line.
The annotator supplies the rest.
"""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby

from hansieve.document import (
    EVERYDAY,
    NAME_TYPES,
    ONTONOTES,
    PROPER_TYPES,
    Document,
    Name,
    Span,
    Trees,
    word_spans,
)
from hansieve.lexicon import Lexicon
from hansieve.resolver import Resolver
from hansieve.sieves.rules import PHRASES_ONLY
from hansieve.sieves.verdicts import GAP

_TOKEN = re.compile(rf"\[{GAP}\]\d*|\[|\]\d*|\([A-Z]+(?=[\s\[(])|[()|\n]|[^\s\[\]()|]+")
_TAGGED = re.compile(r"(.+)/([A-Z][A-Z_]*)")
_CLASS_OF_NAME = (
    dict.fromkeys(NAME_TYPES, "cardinal")
    | dict.fromkeys(PROPER_TYPES, "proper_noun")
    | dict.fromkeys(["DATE", "TIME"], "time_noun")
)


class ExampleError(ValueError):
    """The example is not well formed."""


@dataclass
class MarkedText:
    """Spans count words."""

    lines: list[list[str]] = field(default_factory=lambda: [[]])
    labels: list[str] = field(default_factory=list)  # for each word its tag, its name's type or nothing
    entities: dict[Span, str] = field(default_factory=dict)  # for each mention its number, or nothing
    phrases: list[tuple[Span, str]] = field(
        default_factory=list
    )  # the inner ones first; a mention has no label


def parse(text: str) -> MarkedText:
    marked, opened = MarkedText(), list[tuple[str, int]]()
    for token in _TOKEN.findall(text):
        if token in "|\n":
            marked.lines.append([])
        elif token.startswith(f"[{GAP}]"):
            marked.entities[len(marked.labels), len(marked.labels)] = token.partition("]")[2]
        elif token == "(":
            raise ExampleError(
                "a phrase opens with its label, as in (VP … ); write other brackets full-width"
            )
        elif token[0] in "[(":
            opened.append((token, len(marked.labels)))
        elif token[0] in "])":
            _close(token, opened, marked)
        else:
            tagged = _TAGGED.fullmatch(token)
            marked.lines[-1].append(tagged[1] if tagged else token)
            marked.labels.append(tagged[2] if tagged else "")
    if opened:
        raise ExampleError(f"a {opened[-1][0]} is never closed")
    if len(marked.entities) < 2:
        raise ExampleError("mark at least two mentions, as in [王 先生]1 说 [他]1 同意")
    return marked


def _close(token: str, opened: list[tuple[str, int]], marked: MarkedText) -> None:
    if not opened or opened[-1][0][0] + token[0] not in ("[]", "()"):
        raise ExampleError(f"a {token[0]} closes nothing, or closes the other kind of bracket")
    opening, start = opened.pop()
    span = start, len(marked.labels)
    if span[0] == span[1]:
        raise ExampleError("a pair of brackets holds no word")
    marked.phrases.append((span, opening[1:]))
    if opening == "[":
        marked.entities[span] = token[1:]


def document_of(marked: MarkedText, genre: str, resolver: Resolver) -> Document:
    """An example that writes out any phrase gives its whole tree, and one that types any name gives all."""
    convention = EVERYDAY if genre == EVERYDAY else ONTONOTES
    # Given any layer, the annotator keeps the words, even if each is one character.
    document = Document.from_words(
        list(filter(None, marked.lines)), genre=genre, names=[], convention=convention
    )
    guessed = resolver.analyse(replace(document, sentences=None), "annotate", PHRASES_ONLY).document
    if guessed.words != document.words:
        raise ExampleError("it holds markup, or a word that the config's knowledge cuts")
    classes = resolver.lexicon.tags
    tags = [
        classes[_CLASS_OF_NAME[label]][0] if label in _CLASS_OF_NAME else label or guess
        for label, guess in zip(marked.labels, guessed.tags or [], strict=True)
    ]
    has_tree = len(marked.phrases) > sum(start < end for start, end in marked.entities)
    sentences = word_spans([list(guessed.sentences or [])], document.words or [])[0]
    return replace(
        guessed,
        genre=genre,
        tags=tags,
        names=_names(marked.labels) or None,
        trees=_trees(marked.phrases, sentences, resolver.lexicon) if has_tree else guessed.trees,
    )


def _names(labels: list[str]) -> list[Name]:
    """Neighbouring words of one type are one name."""
    names, start = [], 0
    for label, run in groupby(labels):
        end = start + len(list(run))
        if label in NAME_TYPES:
            names.append(Name(start, end, label))
        start = end
    return names


def _trees(phrases: list[tuple[Span, str]], sentences: list[Span], lexicon: Lexicon) -> Trees:
    """Each sentence is a clause."""
    nodes = [*((span, lexicon.tags["clause"][0]) for span in sentences), *reversed(phrases)]
    trees, above = Trees(), list[int]()
    for (start, end), label in sorted(nodes, key=lambda node: (node[0][0], -node[0][1])):
        if not any(first <= start and end <= last for first, last in sentences):
            raise ExampleError("a pair of brackets runs over the end of a sentence")
        while above and trees.ends[above[-1]] <= start:
            above.pop()
        trees.parents.append(above[-1] if above else -1)
        above.append(len(trees.labels))
        trees.labels.append(label or lexicon.tags["noun_phrase"][0])
        trees.starts.append(start)
        trees.ends.append(end)
    return trees
