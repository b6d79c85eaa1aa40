"""Writes annotated documents in another format, and finds out what is lost by reading them back."""

import io
from collections.abc import Iterator
from dataclasses import replace

from hansieve import formats
from hansieve.boundaries import split_at, with_words
from hansieve.document import ONTONOTES, Chains, Document, Entity, Mention, Result, without_spaces
from hansieve.formats import html, jsonl
from hansieve.formats.record import Record
from hansieve.formats.stated import stated_result
from hansieve.formats.text import segmented
from hansieve.resolver import shared_resolver


def annotated_around(document: Document, chains: Chains) -> Document:
    """With every layer, and with words that no mention of these chains cuts."""
    spans = [span for spans in chains for span in spans if document.text[slice(*span)].strip()]
    marked = replace(document, knowledge={"mentions": spans}, convention=ONTONOTES)
    return shared_resolver("paper").analyse(marked, "annotate").document


class Converter:
    def __init__(self, target: str) -> None:
        self.target = target
        self.losses: set[str] = set()
        self.segmented = False  # whether a document had no words, and got them from the network

    def __call__(self, record: Record, source_format: str) -> str:
        if self.target == "html":
            return html.section(stated_result(record))
        chains = record.chains if record.has_chains else []
        document = record.document  # read even if it is only copied, so that a faulty one is refused
        # A text that came under another name is copied to the field where every command looks for it.
        is_renamed = isinstance(record, jsonl.JsonRecord) and record.text_field != jsonl.TEXT_FIELD
        if source_format == self.target and not is_renamed:
            return record.verbatim
        if self.target == "jsonl" and is_renamed:
            return jsonl.line_with(record, {jsonl.TEXT_FIELD: document.text})
        if document.words is None and self.target not in ("jsonl", "text"):
            document = self._segmented(document, chains)
        elif document.words:  # affixes that the reader joined may have a mention's end between them
            edges = [edge for spans in chains for span in spans for edge in span]
            document = with_words(document, split_at(document.words, edges, document.text))
        written = self._written(record, document, chains)
        self.losses.update(self._lost(record, chains, written))
        return written

    def _segmented(self, document: Document, chains: Chains) -> Document:
        """Words that no mention cuts. The tags and trees made with them are guesses, and are not kept."""
        self.segmented = True
        found = annotated_around(document, chains)
        return replace(document, sentences=found.sentences, speakers=found.speakers, words=found.words)

    def _written(self, record: Record, document: Document, chains: Chains) -> str:
        if self.target == "jsonl":
            # Without its words, a corpus would pass for everyday text, and be resolved as that.
            convention = {} if record.document.is_plain else {"convention": ONTONOTES}
            return jsonl.line_of({**record.fields, **convention, "clusters": chains})
        if self.target in ("text", "segmented"):
            return (document.text if self.target == "text" else segmented(document)).rstrip("\n") + "\n"
        entities = [Entity("", "", tuple(Mention(*span, "", "") for span in spans), 1) for spans in chains]
        return formats.WRITERS[self.target](record, Result(document, tuple(entities)))

    def _lost(self, record: Record, chains: Chains, written: str) -> Iterator[str]:
        yield from record.extras
        copy = next(formats.READERS[self.target](io.StringIO(written, newline=""), record.source))
        ours, theirs = record.document, copy.document
        yield from _layers(ours) - _layers(theirs)
        if record.fields.keys() - copy.fields.keys() - {"clusters"}:
            yield "other fields"
        if not copy.has_chains:
            yield from ["chains"] * bool(chains)
            yield "the names and boundaries of documents"
        elif _compared(chains, ours) != _compared(copy.chains, theirs):
            yield "mentions that cross a sentence or another of their entity, or are in two entities"


def _layers(document: Document) -> set[str]:
    layers = {
        "word boundaries": document.words,
        "speakers": any(document.speakers or ()),
        "the genre": document.genre,
        "tags": document.tags,
        "names": document.names,
        "trees": document.trees,
    }
    return {description for description, layer in layers.items() if layer}


def _compared(chains: Chains, document: Document) -> set[frozenset[tuple[int, int]]]:
    return set(map(frozenset, filter(None, without_spaces(document.text, chains)[1])))
