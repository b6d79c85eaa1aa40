"""The embedded annotator: one pass of the character network over a batch, a passage at a time."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, repeat
from typing import Any

import numpy as np

from hansieve.annotate import tetra
from hansieve.annotate.batches import Batch
from hansieve.annotate.bio import tagged_names
from hansieve.archive import Array
from hansieve.boundaries import split_at, with_sentences
from hansieve.document import Document, Span, Trees
from hansieve.knowledge.terms import KnownTerm
from hansieve.lexicon import Lexicon
from hansieve.models.characters import Characters, run_cuts
from hansieve.models.graphs import release_memory
from hansieve.models.members import ANY_GENRE, PLAIN_TEXT
from hansieve.models.network import Network, Reading
from hansieve.models.proposals import Proposals
from hansieve.models.vocabulary import code_points

_SURE_MENTION_LOGIT = -1.0  # the ends of a mention this likely are word boundaries, whatever else is said
# The least that a user's mention scores. A name may stand alone; those of a full list seldom do.
_GIVEN_MENTION_LOGIT, _ONLY_MENTION_LOGIT = 0.0, 3.0
_LONGEST_PIECE = 1500  # characters
_BOOK = 50_000  # characters, from which the later stages have a use for the memory that the network took
_ALPHANUMERIC = np.array([chr(code).isalnum() for code in range(128)])


def _in_readable_pieces(document: Document) -> Document:
    """With any sentence that would overfill a passage cut between its words."""
    sentences, words = document.sentences or [], document.words
    cuts = [cut for start, end in sentences for cut in range(start + _LONGEST_PIECE, end, _LONGEST_PIECE)]
    if words:
        cuts = [words[bisect_left(words, (cut, 0)) - 1][0] for cut in cuts]
    return with_sentences(document, split_at(sentences, cuts, document.text)) if cuts else document


class NetworkPass:
    """Positions count characters without white space; a cut is the position before a word."""

    def __init__(self, batch: Batch, lexicon: Lexicon, network: Network) -> None:
        self._batch, self._network = batch, network
        first = batch.texts[0]  # the others lack the same layers
        document, self._propose, self._segments = first.document, first.propose, first.is_unsegmented
        layout, pieces = batch.layout(), [_in_readable_pieces(text.document) for text in batch.texts]
        sentences = batch.spans([each.sentences or [] for each in pieces])
        speakers = [speaker for each in pieces for speaker in each.speakers or []]
        characters = Characters.of(layout.folded, sentences, speakers, batch.starts)
        self._characters = network.prepared(characters, layout, lexicon)
        self._convention = PLAIN_TEXT if document.is_plain else document.genre or ANY_GENRE
        self._cuts = np.zeros(len(characters) + 1, dtype=bool)
        self._cuts[characters.sentence_cuts()] = True
        if document.words is None:
            self._allowed = self._cuts_in_plain_text()
        else:
            self._given = characters.from_text(batch.spans([each.words or [] for each in pieces]))
            self._allowed = self._cuts.copy()
            self._allowed[self._given] = True
            if not self._segments:
                self._cuts = self._allowed
        self._mentions: Array | None = None
        self._given_logit = _ONLY_MENTION_LOGIT if first.is_told else _GIVEN_MENTION_LOGIT
        if first.known:
            self._take_in([text.known.terms if text.known else {} for text in batch.texts])
        self._labels = document.tags is None or document.trees is None
        self._tags: list[str] = []
        self._name_tags: list[str] = []
        self._trees = Trees()

    def _cuts_in_plain_text(self) -> Array:
        """A run of Latin letters and digits is cut at its spaces, and nowhere else."""
        latin = _ALPHANUMERIC.take(code_points(self._characters.chars), mode="clip")
        inside_latin, spaced = latin[:-1] & latin[1:], np.diff(self._characters.offsets) > 1
        self._cuts[1:-1] |= inside_latin & spaced
        allowed = self._cuts.copy()
        allowed[1:-1] |= ~inside_latin
        return allowed

    def _take_in(self, known: list[dict[Span, KnownTerm]]) -> None:
        """The user's mentions are always tried, and their terms decide where words are cut."""
        spans = self._characters.from_text(self._batch.spans([list(terms) for terms in known]))
        terms = [term for each in known for term in each.values()]
        self._mentions = spans[np.array([term.is_mention for term in terms], dtype=bool)]
        if self._segments:
            for (start, end), term in zip(spans.tolist(), terms, strict=True):
                if term.is_word:
                    self._cuts[start + 1 : end] = self._allowed[start + 1 : end] = False
            self._cuts[spans] = self._allowed[spans] = True

    def _mentions_between(self, start: int, end: int) -> Array | None:
        if self._mentions is None:
            return None
        inside: Array = self._mentions[(self._mentions[:, 0] >= start) & (self._mentions[:, 1] <= end)]
        return inside - start

    def _read(self) -> Proposals:
        """Cut and label the words, and return the proposals, over characters."""
        found: list[tuple[int, int, Proposals]] = []
        for start, new, end in self._characters.passages():
            reading = self._network.read(self._characters[start:end])
            wanted = np.concatenate([[False], reading.edges[:, 0] > 0])
            if self._propose:
                given = self._mentions_between(start, end)
                cuts = self._allowed[start : end + 1]
                proposals = reading.propose(self._convention, cuts, given, self._given_logit)
                wanted[proposals.spans[proposals.logits[:, 0] > _SURE_MENTION_LOGIT]] = True
                found.append((start, new, proposals))
            if self._segments:
                self._cuts[new:end] |= wanted[new - start : -1] & self._allowed[new:end]
            if self._labels:
                self._label(reading, self._words(new, end) - start)
        return Proposals.joined(found)

    def run(self) -> Iterator[tuple[Document, Proposals | None]]:
        """Each document of the batch with the layers that it lacked, and its proposals."""
        found = self._read()
        if len(self._characters) > _BOOK:
            release_memory()
        words = self._words(0, len(self._characters))
        starts = np.array(self._batch.starts)
        first_chars = np.searchsorted(self._characters.offsets, starts)
        first_words = self._first_words(words, first_chars)
        proposals = (
            found.over_words(words, first_chars).by_text(first_words, starts)
            if self._propose
            else repeat(None)
        )
        return zip(self._annotated(words, first_words), proposals, strict=False)

    def _first_words(self, words: Array, first_chars: Array) -> Array:
        if self._segments:
            return np.searchsorted(words[:, 0], first_chars)
        return np.cumsum([0, *(len(text.document.words or []) for text in self._batch.texts[:-1])])

    def _words(self, start: int, end: int) -> Array:
        if not self._segments:
            return self._given[
                slice(*np.searchsorted(self._given[:, 1], [start, end], "right") * [start > 0, 1])
            ]
        cuts = start + np.flatnonzero(self._cuts[start : end + 1])
        return np.stack([cuts[:-1], cuts[1:]], axis=1)

    def _label(self, reading: Reading, words: Array) -> None:
        logits, labels = reading.label_words(words), self._network.labels
        sentences = reading.passage.sentences[words[:, 1] - 1]
        cuts = run_cuts(sentences)
        sides = [tetra.SideChoices.of(logits[task], labels[task]) for task in ("words", "gaps")]
        self._trees.extend(tetra.best_trees(sides[0], sides[1], cuts), len(self._tags))
        self._tags += [labels["tags"][best] for best in logits["tags"].argmax(1).tolist()]
        self._name_tags += [labels["names"][best] for best in logits["names"].argmax(1).tolist()]

    def _annotated(self, words: Array, first_words: Array) -> Iterator[Document]:
        cuts = [*first_words.tolist(), len(words)]
        spans = self._in_own_texts(words, cuts) if self._segments else []
        for text, (start, end) in zip(self._batch.texts, pairwise(cuts), strict=True):
            document, layers = text.document, dict[str, Any](words=spans[start:end]) if self._segments else {}
            if self._labels and document.tags is None:
                layers["tags"] = self._tags[start:end]
            if self._labels and document.names is None:
                layers["names"] = tagged_names(self._name_tags[start:end])
            if document.trees is None:
                layers["trees"] = self._trees.between(start, end)
            yield replace(document, **layers)

    def _in_own_texts(self, words: Array, cuts: list[int]) -> list[Span]:
        spans = self._characters.to_text(words) - np.repeat(self._batch.starts, np.diff(cuts))[:, None]
        # One word's end is mostly the next one's start, so they share a number.
        edges, places = np.unique(spans.ravel(), return_inverse=True)
        starts, ends = edges.astype(object)[places].reshape(-1, 2).T.tolist()
        return list(zip(starts, ends, strict=True))
