"""Gives a document the layers that it lacks: sentences, speakers, words, tags, names and trees."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress
from typing import Literal

from hansieve.annotate.batches import LaidOut, batches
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
    texts: Iterable[LaidOut], models: Models, lexicon: Lexicon
) -> Iterator[tuple[Document, Proposals | None]]:
    """Each document with its words, tags and trees, and the network's proposals if it needs them."""
    for batch in batches(texts):
        document, _, _, propose = batch.texts[0]
        if propose or document.words is None or document.tags is None or document.trees is None:
            network = models.everyday_network if document.genre == EVERYDAY else models.network
            yield from NetworkPass(batch, lexicon, network).run()
        else:
            yield from ((text.document, None) for text in batch.texts)


def folded_words(document: Document, layout: Layout, given: Given) -> list[str]:
    words = [layout.folded[start:end] for start, end in document.words or []]
    if given == "trees":
        return words
    if (joined := "".join(words)).split() != [joined]:  # a word may hold white space
        words = ["".join(word.split()) for word in words]
    return list(map(sys.intern, words))  # a long text repeats its words


def with_names(
    document: Document, words: list[str], known: Known | None, models: Models, lexicon: Lexicon
) -> Document:
    if document.names is None:
        document = replace(document, names=tagged_names(models.name_tagger.tag(words, document.tags or [])))
    return with_known_names(document, known, lexicon) if known else document
