"""What goes into the resolver and what comes out. Every span is end-exclusive."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain
from operator import index
from typing import Any, NamedTuple

from hansieve.errors import HansieveError, unknown

# Which phrases count, and which links. Under the first, a document's genre is that name too.
EVERYDAY, ONTONOTES = CONVENTIONS = ("everyday", "ontonotes")
MAX_CHARS = 5_000_000  # in one document
NAME_TYPES = (
    *("PERSON", "GPE", "LOC", "FAC", "ORG", "NORP", "EVENT", "WORK_OF_ART", "PRODUCT", "LAW", "LANGUAGE"),
    *("DATE", "TIME", "CARDINAL", "ORDINAL", "MONEY", "PERCENT", "QUANTITY"),
)
PROPER_TYPES = frozenset(NAME_TYPES[: NAME_TYPES.index("DATE")])
# The types of name that an entity of everyday text may have; all but the first are things.
NAMED_TYPES = ("PERSON", "ORG", "GPE", "LOC", "FAC", "PRODUCT", "WORK_OF_ART", "EVENT", "LAW")
THING_TYPES = NAMED_TYPES[1:]
_SEGMENT = re.compile(r"\r\n?|\n|\S+")
_LATIN_PAIR = re.compile(r"[0-9A-Za-z]{2}")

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

    def add(self, label: str, start: int, end: int, parent: int) -> int:
        """Append a node, and return its number."""
        self.labels.append(label)
        self.starts.append(start)
        self.ends.append(end)
        self.parents.append(parent)
        return len(self.labels) - 1

    def extend(self, other: "Trees", words_before: int) -> None:
        # Looking numbers up shares them, where adding would make an object for each.
        words = list(range(words_before, words_before + max(other.ends, default=0) + 1))
        nodes = [*range(len(self.labels), len(self.labels) + len(other.labels)), -1]
        self.labels.extend(other.labels)
        self.starts.extend(map(words.__getitem__, other.starts))
        self.ends.extend(map(words.__getitem__, other.ends))
        self.parents.extend(map(nodes.__getitem__, other.parents))

    def between(self, start: int, end: int) -> "Trees":
        """Those of the sentences from one word up to another, counted from there."""
        low, high = bisect_left(self.starts, start), bisect_left(self.starts, end)
        if high - low == len(self.starts) and start == 0:
            return self
        return Trees(
            self.labels[low:high],
            [word - start for word in self.starts[low:high]],
            [word - start for word in self.ends[low:high]],
            [node - low if node >= 0 else node for node in self.parents[low:high]],
        )


@dataclass(frozen=True, slots=True)
class Document:
    """A text and whatever annotation it came with; a layer that is None is missing.

    `sentences` and `words` are code-point spans of `text`. There is one speaker a sentence ("" if
    unknown) and one Treebank tag a word. Gold chains never travel in here.

    A document with words follows its corpus's conventions, unless it is `plain`: a text that a tool
    has segmented. `knowledge` is what the user knows of this document alone. `convention` overrides the
    choice between "everyday" and "ontonotes".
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
    plain: bool = False
    knowledge: Mapping[str, Any] | None = None
    convention: str = ""

    @property
    def is_plain(self) -> bool:
        return self.plain or self.words is None

    def check(self) -> None:
        """Refuse layers that do not fit the text, or each other. It takes one pass over each."""
        try:
            _check_layers(self)
        except (TypeError, ValueError) as error:
            raise HansieveError(f"{self.name or 'the document'}: {error}") from None

    @classmethod
    def from_segmented(cls, words: str | Iterable[str], name: str = "") -> "Document":
        """Plain text whose words are given: with spaces between them, or one by one as from `jieba.cut`."""
        is_spaced = isinstance(words, str)
        parts, spans, end = [""], [], 0
        for word in _SEGMENT.findall(words) if isinstance(words, str) else words:
            gap = " " if is_spaced and _LATIN_PAIR.match(parts[-1][-1:] + word[:1]) else ""
            parts.append(gap + word)
            end += len(parts[-1])
            if word.strip():
                spans.append((end - len(word.lstrip()), end - len(word) + len(word.rstrip())))
        return cls("".join(parts), name, words=spans, plain=True)

    @classmethod
    def from_turns(cls, turns: Iterable[Sequence[str] | Mapping[str, Any]], name: str = "") -> "Document":
        """A dialogue, one turn a line.

        A turn is a pair of a speaker and what they say, or has the keys `speaker` and `text`, or the keys
        `role` and `content`.
        """
        lines, spans, start = [], [], 0
        for speaker, said in map(_turn, turns):
            if said.strip():
                spans.append((start, start + len(said), speaker))
            lines.append(said)
            start += len(said) + 1
        return cls("\n".join(lines), name, knowledge={"turns": spans})

    @classmethod
    def from_text_and_words(cls, text: str, sentences: Sequence[Sequence[str]], **layers: Any) -> "Document":
        """Keep the text's own spacing, unless it is not these words or has a space after every one."""
        words: list[Span] = []
        spans, end, touching = [], 0, 0
        for sentence in sentences:
            for word in sentence:
                start = text.find(word, end)
                if start < 0 or text[end:start].strip():
                    return cls.from_words(sentences, **layers)
                touching += start == end > 0
                words.append((start, end := start + len(word)))
            spans.append((words[-len(sentence)][0] if sentence else end, end))
        if text[end:].strip() or not touching:
            return cls.from_words(sentences, **layers)
        return cls(text, sentences=spans, words=words, **layers)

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


def _turn(turn: object) -> tuple[str, str]:
    match turn:
        case (
            [str(speaker), str(said)]
            | {"speaker": str(speaker), "text": str(said)}
            | {"role": str(speaker), "content": str(said)}
        ):
            return speaker, said
    shapes = '(speaker, text), {"speaker": …, "text": …} or {"role": …, "content": …}'
    raise HansieveError(f"a turn is two strings, as {shapes}, and not {turn!r:.80}")


def _check_layers(document: Document) -> None:
    text, sentences, words = document.text, document.sentences, document.words
    if not isinstance(text, str):
        raise TypeError(f"`text` is a str, not {type(text).__name__}")
    if document.convention not in ("", *CONVENTIONS):
        raise ValueError(unknown("convention", document.convention, CONVENTIONS))
    if sentences is not None:
        _check_spans("sentences", sentences, text, shortest=0)  # a corpus may have a sentence without words
    if document.speakers:
        _check_labels("speakers", document.speakers, "sentences", len(sentences or ()))
    if words is None:
        if document.tags is not None or document.trees is not None or document.names:
            raise ValueError("`tags`, `names` and `trees` count words, so they need `words`")
        if sentences and text[: sentences[0][0]].strip():
            raise ValueError("the text before the first of the `sentences` belongs to none")
        return
    _check_spans("words", words, text, shortest=1 if document.trees else 0)  # an empty word is only skipped
    if sentences is not None:
        _check_nesting(words, sentences)
    if document.tags is not None:
        _check_labels("tags", document.tags, "words", len(words))
    for name in document.names or ():
        if not (isinstance(name, Name) and 0 <= name.start < name.end <= len(words)):
            raise ValueError(f"`names` has {name!r}; each is a hansieve.document.Name within the `words`")
    if document.trees:
        _check_trees(document.trees, len(words))


def _check_trees(trees: Trees, words: int) -> None:
    starts, ends = [*trees.starts, 0], [*trees.ends, words]  # the parent -1 is the whole document
    if not len(trees.labels) == len(trees.starts) == len(trees.ends) == len(trees.parents):
        raise ValueError("the lists of `trees` differ in length; build them with `Trees.add`")
    for node, parent in enumerate(trees.parents):
        if not (-1 <= parent < node and starts[parent] <= starts[node] < ends[node] <= ends[parent]):
            raise ValueError(
                f"node {node} of `trees` must follow its parent, and lie within it and the `words`"
            )


def _check_spans(layer: str, spans: Sequence[Span], text: str, shortest: int) -> None:
    if not len(spans) and text.strip():
        raise ValueError(f"`{layer}` is empty, and the text is not; leave it out to have it found")
    reached, length = 0, len(text)
    for span in spans:
        try:
            start, end = span
            fits = reached <= index(start) and start + shortest <= index(end) <= length
        except (TypeError, ValueError):
            fits = False
        if not fits:
            rule = (
                f"each is a (start, end) within the text's {length:,} characters, and follows the one before"
            )
            raise ValueError(f"`{layer}` has {span!r:.40}; {rule}")
        reached = end


def _check_nesting(words: Sequence[Span], sentences: Sequence[Span]) -> None:
    remaining, low, high = iter(sentences), 0, -1
    for start, end in words:
        while high < end and (sentence := next(remaining, None)):
            low, high = sentence
        if start < low or high < end:
            raise ValueError(f"the word at ({start}, {end}) does not lie within one of the `sentences`")


def _check_labels(layer: str, labels: Sequence[str], owners: str, count: int) -> None:
    if isinstance(labels, str) or not all(isinstance(label, str) for label in set(labels)):
        raise TypeError(f"`{layer}` is a list of strings")
    if len(labels) != count:
        raise ValueError(f"there are {len(labels)} `{layer}` for {count} `{owners}`; give one for each")


class Quotation(NamedTuple):
    """From the opening mark to just after the closing one, or to where the next quotation opens."""

    start: int
    end: int
    is_closed: bool
    is_inner: bool


@dataclass(frozen=True)
class Layout:
    """A text's structure, found once and before any model reads it."""

    prose: str  # the text, with white space in place of markup
    folded: str  # the same in one spelling
    quotations: list[Quotation]
    paragraphs: list[Span] = field(default_factory=list)
    sentences: list[Span] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)  # for each sentence, its turn's label or ""
    labels: list[Span] = field(default_factory=list)  # of turns
    headings: list[Span] = field(default_factory=list)
    rows: list[Span] = field(default_factory=list)  # of tables
    items: list[Span] = field(default_factory=list)  # of lists


class Mention(NamedTuple):
    """A phrase at `text[start:end]`. Its kind is "name", "nominal" or "pronoun".

    Every mention but its entity's first has the span of its `antecedent`, the `sieve` and `rule` that
    linked the two, and the `confidence` that the link is right. `name_confidence` is the chance that it
    stands for its entity's name.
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
    name_confidence: float = 0

    def __repr__(self) -> str:
        return f"Mention({self.text!r}, {self.start}, {self.end})"


@dataclass(frozen=True, slots=True)
class Entity:
    """Mentions that refer to one thing, in text order.

    `type` is the OntoNotes type of the canonical `name`, or "" where the entity has no proper name.
    `aliases` are its other proper names, and `gender` is "male", "female" or "".
    """

    name: str
    type: str
    mentions: tuple[Mention, ...]
    confidence: float
    aliases: tuple[str, ...] = ()
    gender: str = ""

    def __repr__(self) -> str:
        return f"Entity({self.name!r}: {', '.join(mention.text for mention in self.mentions)})"


class Dropped(NamedTuple):
    """A subject that is left out before `text[at]`. Its `entity` may have only one written mention."""

    at: int
    name: str
    antecedent: Span
    sieve: str
    rule: str
    confidence: float
    name_confidence: float
    quoted: bool
    entity: Entity

    def __repr__(self) -> str:
        return f"Dropped({self.name!r}, {self.at})"


class Quote(NamedTuple):
    """Direct speech at `text[start:end]`, with its marks. The rest is None where no speaker was found."""

    start: int
    end: int
    speaker: str | None = None
    speaker_span: Span | None = None
    addressee: str | None = None
    sieve: str | None = None
    rule: str | None = None
    confidence: float | None = None
    entity: Entity | None = None

    def __repr__(self) -> str:
        return f"Quote({self.speaker!r}, {self.start}, {self.end})"


@dataclass(frozen=True, slots=True)
class Result:
    """A document, as annotated, with its entities in order of first mention."""

    document: Document
    entities: tuple[Entity, ...]
    dropped: tuple[Dropped, ...] = ()
    quotes: tuple[Quote, ...] = ()
    layout: Layout | None = field(default=None, compare=False)
    viewer: Callable[["Result"], str] | None = field(default=None, compare=False)  # draws it as HTML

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

    def _repr_html_(self) -> str | None:
        """How Jupyter shows it."""
        return self.viewer(self) if self.viewer else None


def word_spans(chains: Chains, words: Sequence[Span]) -> Chains:
    """Code-point spans as the spans of the words that they touch."""
    starts = [start for start, _ in words]
    return [
        [(max(bisect_right(starts, start) - 1, 0), bisect_left(starts, end)) for start, end in spans]
        for spans in chains
    ]


def text_spans(chains: Chains, words: Sequence[Span]) -> Chains:
    """Spans of words as code-point spans."""
    return [[(words[start][0], words[end - 1][1]) for start, end in spans] for spans in chains]


def distinct(chains: Chains) -> Chains:
    """Keep each span in its first place only: widening mentions to whole tokens can make two alike."""
    seen: set[Span] = set()
    kept = []
    for spans in chains:
        kept.append([span for span in dict.fromkeys(spans) if span not in seen])
        seen.update(spans)
    return kept


def without_spaces(text: str, chains: Chains) -> tuple[str, Chains]:
    """The text without white space, in which formats differ, and the chains as spans of that."""
    before = list(accumulate((not char.isspace() for char in text), initial=0))
    return "".join(text.split()), [[(before[start], before[end]) for start, end in spans] for spans in chains]


def longest_only(chains: Chains) -> Chains:
    """Drop each mention that ends where a longer one of its chain ends, then the chains left with one."""
    longest = [{end: start for start, end in sorted(spans, reverse=True)} for spans in chains]
    return [sorted((start, end) for end, start in ends.items()) for ends in longest if len(ends) > 1]
