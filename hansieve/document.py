"""What goes into the resolver and what comes out. Every span is end-exclusive."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain
from typing import Any, NamedTuple

MAX_CHARS = 5_000_000  # in one document

Span = tuple[int, int]
Chains = list[list[Span]]


class Name(NamedTuple):
    """A named entity over words `start` to `end`, with its OntoNotes type."""

    start: int
    end: int
    type: str


@dataclass(frozen=True, slots=True)
class Trees:
    """The phrases of every sentence in preorder, as parallel lists over the document's word indices.

    Tags are not nodes. A sentence's root has the parent -1.
    """

    labels: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)

    def extend(self, other: "Trees", words_before: int) -> None:
        nodes_before = len(self.labels)
        self.labels.extend(other.labels)
        self.starts.extend([start + words_before for start in other.starts])
        self.ends.extend([end + words_before for end in other.ends])
        self.parents.extend([parent + nodes_before if parent >= 0 else -1 for parent in other.parents])


@dataclass(frozen=True, slots=True)
class Document:
    """A text and whatever annotation it came with; a layer that is None is missing.

    `sentences` and `words` are code-point spans of `text`. There is one speaker a sentence ("" if
    unknown) and one Treebank tag a word. Gold chains never travel in here.
    """

    text: str
    name: str = ""
    genre: str = ""
    sentences: Sequence[Span] | None = None
    speakers: Sequence[str] | None = None
    words: Sequence[Span] | None = None
    tags: Sequence[str] | None = None
    names: Sequence[Name] | None = None
    trees: Trees | None = None

    @classmethod
    def from_words(cls, sentences: Sequence[Sequence[str]], **layers: Any) -> "Document":
        """Join segmented sentences into a text without spaces, one sentence a line."""
        lines = ["".join(words) for words in sentences]
        starts = accumulate((len(line) + 1 for line in lines), initial=0)
        spans = [(start, start + len(line)) for start, line in zip(starts, lines, strict=False)]
        cuts = [
            list(accumulate(map(len, words), initial=start))
            for (start, _), words in zip(spans, sentences, strict=True)
        ]
        words = list(chain.from_iterable(zip(cut, cut[1:], strict=False) for cut in cuts))  # noqa: RUF007
        return cls("\n".join(lines), sentences=spans, words=words, **layers)


class Mention(NamedTuple):
    """A phrase at `text[start:end]`. Its kind is "name", "nominal" or "pronoun".

    Every mention but its entity's first has the span of its `antecedent`, the `sieve` and `rule` that
    linked the two, and the `confidence` that the link is right.
    """

    start: int
    end: int
    text: str
    kind: str
    quoted: bool = False
    antecedent: Span | None = None
    sieve: str | None = None
    rule: str | None = None
    confidence: float | None = None

    def __repr__(self) -> str:
        return f"Mention({self.text!r}, {self.start}, {self.end})"


@dataclass(frozen=True, slots=True)
class Entity:
    """Mentions that refer to one thing, in text order.

    `type` is the OntoNotes type of the canonical `name`, or "" where the entity has no proper name.
    """

    name: str
    type: str
    mentions: tuple[Mention, ...]
    confidence: float

    def __repr__(self) -> str:
        return f"Entity({self.name!r}: {', '.join(mention.text for mention in self.mentions)})"


@dataclass(frozen=True, slots=True)
class Result:
    """A document, as annotated, with its entities in order of first mention."""

    document: Document
    entities: tuple[Entity, ...]

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def clusters(self) -> Chains:
        return [[(mention.start, mention.end) for mention in entity.mentions] for entity in self.entities]

    @property
    def clusters_strings(self) -> list[list[str]]:
        return [[mention.text for mention in entity.mentions] for entity in self.entities]

    def __repr__(self) -> str:
        shown = self.text if len(self.text) <= 40 else self.text[:40] + "…"
        return f"Result({shown!r}, entities={list(self.entities)})"

    def _repr_html_(self) -> str:
        """How Jupyter shows it."""
        from hansieve.formats import html  # which imports this module

        return html.inline(self)


def longest_only(chains: Chains) -> Chains:
    """Drop each mention that ends where a longer one of its chain ends, then the chains left with one."""
    longest = [{end: start for start, end in sorted(spans, reverse=True)} for spans in chains]
    return [sorted((start, end) for end, start in ends.items()) for ends in longest if len(ends) > 1]
