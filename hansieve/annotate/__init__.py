"""Gives a document the layers that it lacks: sentences, speakers, words, tags, names and trees."""

import sys
from dataclasses import replace
from itertools import compress
from typing import Literal

from hansieve.annotate.bio import tagged_names
from hansieve.annotate.embedded import NetworkPass
from hansieve.boundaries import joined_over, with_sentences, with_words
from hansieve.document import EVERYDAY, Document, Layout
from hansieve.knowledge.layers import with_known_names
from hansieve.knowledge.matches import Known
from hansieve.lexicon import Lexicon
from hansieve.models.characters import Characters
from hansieve.models.proposals import Proposals
from hansieve.models.store import Models

Given = Literal["text", "words", "trees"]  # what the input brought


def given_by(document: Document) -> Given:
    return "text" if document.is_plain else "words" if document.trees is None else "trees"


def with_layout(document: Document, layout: Layout, given: Given) -> Document:
    """With its sentences and speakers, and with no word that is only white space or markup."""
    if document.sentences is not None and not (document.plain and document.speakers is None):
        document = replace(document, speakers=document.speakers or [""] * len(document.sentences))
    else:
        sentences = document.sentences or joined_over(layout.sentences, document.words or [])
        laid_out = replace(document, sentences=layout.sentences, speakers=layout.speakers)
        document = with_sentences(laid_out, sentences)
    if document.words and (given != "trees" or document.genre == EVERYDAY):
        lengths = Characters.of(layout.folded, [(0, 0)], [""]).from_text(document.words) @ [-1, 1]
        return document if lengths.all() else with_words(document, list(compress(document.words, lengths)))
    return document


def annotate(
    document: Document,
    given: Given,
    layout: Layout,
    known: Known | None,
    models: Models,
    lexicon: Lexicon,
    *,
    propose: bool,
) -> tuple[Document, list[str], Proposals | None]:
    """The whole document and its folded words; with `propose`, the network's mentions and links too."""
    proposals = None
    if propose or document.words is None or document.tags is None or document.trees is None:
        network = models.everyday_network if document.genre == EVERYDAY else models.network
        document, proposals = NetworkPass(document, layout, lexicon, network, propose, known).run()
    words = [layout.folded[start:end] for start, end in document.words or []]
    if given != "trees":  # a word may hold white space, and a long text repeats its words
        words = [sys.intern("".join(word.split())) for word in words]
    if document.names is None:
        document = replace(document, names=tagged_names(models.name_tagger.tag(words, document.tags or [])))
    return with_known_names(document, known, lexicon) if known else document, words, proposals
