"""Gives a document the layers that it lacks: sentences, speakers, words, tags, names and trees."""

import sys
from dataclasses import dataclass, replace
from itertools import compress

from hansieve.annotate.bio import tagged_names
from hansieve.annotate.embedded import NetworkPass
from hansieve.annotate.informing import informed, with_known_names
from hansieve.annotate.layout import layout_of
from hansieve.document import Chains, Document
from hansieve.knowledge.facts import DocumentFacts, facts_of
from hansieve.knowledge.finding import Known
from hansieve.knowledge.terms import Knowledge
from hansieve.lexicon.folding import fold_prose
from hansieve.models.characters import Characters
from hansieve.models.network import Proposals
from hansieve.models.store import Models
from hansieve.recutting import joined_over, with_sentences, with_words


@dataclass(frozen=True)
class Annotated:
    document: Document  # with every layer
    words: list[str]  # folded, and without white space
    proposals: Proposals | None  # with spans that count words
    is_plain_text: bool
    has_own_trees: bool
    known: Known | None = None  # likewise


def annotate(
    document: Document, models: Models, *, propose: bool, knowledge: Knowledge | None = None
) -> Annotated:
    """With `propose`, also ask the network for likely mentions and links."""
    is_plain_text, has_own_trees = document.is_plain, document.trees is not None
    is_loose = is_plain_text or not has_own_trees  # whether a word may hold white space
    folded, known, proposals = fold_prose(document.text), None, None
    document = _laid_out(document, folded)
    if is_loose and document.words:
        document = _without_blank_words(document, folded)
    if document.knowledge:
        knowledge = Knowledge(facts_of(document.knowledge, DocumentFacts), knowledge)
    if knowledge:
        document, known = informed(document, folded, knowledge)
    if propose or document.words is None or document.tags is None or document.trees is None:
        document, proposals = NetworkPass(document, folded, models.network, propose, known).run()
    words = [folded[start:end] for start, end in document.words or []]
    if is_loose:
        words = [sys.intern("".join(word.split())) for word in words]  # a long text repeats its words
    if document.names is None:
        document = replace(document, names=tagged_names(models.name_tagger.tag(words, document.tags or [])))
    if known:
        known = known.over_words(document.words or [])
        document = with_known_names(document, known)
    return Annotated(document, words, proposals, is_plain_text, has_own_trees, known)


def annotated_around(document: Document, chains: Chains, models: Models) -> Document:
    """With every layer, and with words that no mention of these chains cuts."""
    spans = [span for spans in chains for span in spans if document.text[slice(*span)].strip()]
    return annotate(replace(document, knowledge={"mentions": spans}), models, propose=False).document


def _laid_out(document: Document, folded: str) -> Document:
    """With its sentences and speakers."""
    if document.sentences is not None and not (document.plain and document.speakers is None):
        return replace(document, speakers=document.speakers or [""] * len(document.sentences))
    layout = layout_of(folded)
    sentences = document.sentences or joined_over(layout.sentences, document.words or [])
    return with_sentences(replace(document, sentences=layout.sentences, speakers=layout.speakers), sentences)


def _without_blank_words(document: Document, folded: str) -> Document:
    """Other tokenisers make words of spaces and of invisible characters, which the network skips."""
    words = document.words or []
    lengths = Characters.of(folded, [(0, 0)], [""]).from_text(words) @ [-1, 1]
    return document if lengths.all() else with_words(document, list(compress(words, lengths)))
