"""Gives a document the layers that it lacks: sentences, speakers, words, tags, names and trees."""

from dataclasses import dataclass, replace

from hansieve.annotate.bio import tagged_names
from hansieve.annotate.embedded import NetworkPass
from hansieve.annotate.layout import layout_of
from hansieve.document import Document
from hansieve.lexicon.folding import fold_prose
from hansieve.models.network import Proposals
from hansieve.models.store import Models


@dataclass(frozen=True)
class Annotated:
    document: Document  # with every layer
    words: list[str]  # folded, and without white space
    proposals: Proposals | None  # with spans that count words
    is_plain_text: bool
    has_own_trees: bool


def annotate(document: Document, models: Models, *, propose: bool) -> Annotated:
    """With `propose`, also ask the network for likely mentions and links."""
    is_plain_text, has_own_trees = document.words is None, document.trees is not None
    folded = fold_prose(document.text)
    if document.sentences is None:
        layout = layout_of(folded)
        document = replace(document, sentences=layout.sentences, speakers=layout.speakers)
    if document.speakers is None:
        document = replace(document, speakers=[""] * len(document.sentences or []))
    proposals = None
    if propose or document.words is None or document.tags is None or document.trees is None:
        document, proposals = NetworkPass(document, folded, models.network, propose).run()
    words = [folded[start:end] for start, end in document.words or []]
    if not has_own_trees:
        words = ["".join(word.split()) for word in words]
    if document.names is None:
        document = replace(document, names=tagged_names(models.name_tagger.tag(words, document.tags or [])))
    return Annotated(document, words, proposals, is_plain_text, has_own_trees)
