"""The embedded annotator: one pass of the character network over a document, a passage at a time."""

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from hansieve.annotate import tetra
from hansieve.annotate.bio import tagged_names
from hansieve.archive import Array
from hansieve.boundaries import split_at, with_sentences
from hansieve.document import EVERYDAY, Document, Layout, Trees
from hansieve.knowledge.matches import Known
from hansieve.lexicon import Lexicon
from hansieve.models.characters import Characters
from hansieve.models.everyday.page import Page
from hansieve.models.network import PLAIN_TEXT, Network, Reading
from hansieve.models.proposals import Proposals
from hansieve.models.vocabulary import code_points

_SURE_MENTION_LOGIT = -1.0  # the ends of a mention this likely are word boundaries, whatever else is said
# The least that a user's mention scores. A name may stand alone; those of a full list seldom do.
_GIVEN_MENTION_LOGIT, _ONLY_MENTION_LOGIT = 0.0, 3.0
_LONGEST_PIECE = 1500  # characters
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

    def __init__(
        self,
        document: Document,
        layout: Layout,
        lexicon: Lexicon,
        network: Network,
        propose: bool,
        known: Known | None,
    ) -> None:
        self._document, self._network, self._propose = document, network, propose
        pieces = _in_readable_pieces(document)
        characters = Characters.of(layout.folded, pieces.sentences or [], pieces.speakers or [])
        self._characters = (
            Page.laid_out(characters, layout, lexicon) if document.genre == EVERYDAY else characters
        )
        self._cuts = np.zeros(len(characters) + 1, dtype=bool)
        self._cuts[characters.sentence_cuts()] = True
        if document.words is None:
            self._segments, self._convention = True, PLAIN_TEXT
            self._allowed = self._cuts_in_plain_text()
        else:
            self._given = characters.from_text(document.words)
            self._allowed = self._cuts.copy()
            self._allowed[self._given] = True
            # Some corpora give each character a line. Those are places to cut, but they are not words.
            is_bare = document.tags is None and document.names is None and document.trees is None
            self._segments = is_bare and not document.plain and len(document.words) > 0.9 * len(characters)
            self._convention = PLAIN_TEXT if document.plain else document.genre
            if not self._segments:
                self._cuts = self._allowed
        given = [span for span, term in known.terms.items() if term.is_mention] if known else None
        self._mentions = None if given is None else characters.from_text(given)
        self._given_logit = _ONLY_MENTION_LOGIT if known and known.only_mentions else _GIVEN_MENTION_LOGIT
        if known and self._segments:
            self._cut_around(known)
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

    def _cut_around(self, known: Known) -> None:
        spans = self._characters.from_text(list(known.terms))
        for (start, end), term in zip(spans.tolist(), known.terms.values(), strict=True):
            if term.is_word:
                self._cuts[start + 1 : end] = self._allowed[start + 1 : end] = False
        self._cuts[spans] = self._allowed[spans] = True

    def _mentions_between(self, start: int, end: int) -> Array | None:
        if self._mentions is None:
            return None
        inside: Array = self._mentions[(self._mentions[:, 0] >= start) & (self._mentions[:, 1] <= end)]
        return inside - start

    def run(self) -> tuple[Document, Proposals | None]:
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
        words = self._words(0, len(self._characters))
        return self._annotated(words), Proposals.joined(found).over_words(words) if self._propose else None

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
        cuts = np.flatnonzero(np.diff(sentences, prepend=-1, append=-1))
        sides = [tetra.SideChoices.of(logits[task], labels[task]) for task in ("words", "gaps")]
        self._trees.extend(tetra.best_trees(sides[0], sides[1], cuts), len(self._tags))
        self._tags += [labels["tags"][best] for best in logits["tags"].argmax(1).tolist()]
        self._name_tags += [labels["names"][best] for best in logits["names"].argmax(1).tolist()]

    def _annotated(self, words: Array) -> Document:
        document = self._document
        if self._segments:
            # One word's end is mostly the next one's start, so they share a number.
            edges, places = np.unique(self._characters.to_text(words).ravel(), return_inverse=True)
            starts, ends = edges.astype(object)[places].reshape(-1, 2).T.tolist()
            document = replace(document, words=list(zip(starts, ends, strict=True)))
        if not self._labels:
            return document
        return replace(
            document,
            tags=self._tags if document.tags is None else document.tags,
            names=tagged_names(self._name_tags) if document.names is None else document.names,
            trees=self._trees if document.trees is None else document.trees,
        )
