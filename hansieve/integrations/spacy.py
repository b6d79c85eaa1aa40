"""The spaCy component: `nlp.add_pipe("hansieve")`. An entry point lets spaCy find it without an import."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from hansieve.config.loader import DEFAULT_PRESET
from hansieve.config.writer import read_copy, write_copy
from hansieve.document import PROPER_TYPES, Document, Result, distinct, text_spans, word_spans
from hansieve.errors import HansieveError, requiring
from hansieve.formats.streams import write_text
from hansieve.knowledge.facts import TYPE_SYNONYMS
from hansieve.resolver import BATCH_SIZE, Resolver

with requiring("spacy"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span, SpanGroup
    from spacy.util import minibatch

UseEnts = bool | Literal["exact"]
TypedSpan = tuple[int, int, str]
DEFAULTS: dict[str, Any] = {
    "config": DEFAULT_PRESET,
    "min_confidence": 0.0,
    "knowledge": None,
    "use_ents": True,
    "prefix": "coref_clusters",
}


class Coreference:
    """Fills `doc.spans["coref_clusters_1"]` and so on, one group an entity."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        config: str | None,
        min_confidence: float,
        knowledge: dict[str, Any] | None,
        use_ents: UseEnts,
        prefix: str,
    ) -> None:
        self._nlp, self._name = nlp, name
        self._min_confidence, self._use_ents, self._prefix = min_confidence, use_ents, prefix
        if config is not None:  # a saved pipeline has none here, and `from_disk` follows
            self.resolver = Resolver(config, min_confidence=min_confidence, knowledge=knowledge)

    @cached_property
    def resolver(self) -> Resolver:
        raise HansieveError("this component has no `config`; name one, or load it with spacy.load")

    def __call__(self, doc: Doc) -> Doc:
        return self._annotated([doc])[0]

    def pipe(self, docs: Iterable[Doc], batch_size: int = BATCH_SIZE) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            try:
                yield from self._annotated(batch)
            except Exception:
                yield from self._one_by_one(batch)

    def _one_by_one(self, docs: list[Doc]) -> Iterator[Doc]:
        """So that the pipeline's error handler gets only the documents at fault."""
        for doc in docs:
            try:
                yield self(doc)
            except Exception as error:
                self._nlp.default_error_handler(self._name, self, [doc], error)  # type: ignore[no-untyped-call]

    def _annotated(self, docs: list[Doc]) -> list[Doc]:
        # The text is resolved, not the tokens: spaCy's Chinese default makes one of every character.
        is_exact = self._use_ents == "exact"
        documents = [_with_mentions(doc.text, _names(doc) if is_exact else []) for doc in docs]
        for doc, result in zip(docs, self.resolver.stream(documents), strict=True):
            # A tagger's span is often not the whole mention, so it counts only where the models saw nothing.
            if (
                self._use_ents
                and not is_exact
                and (names := _names(doc))
                and (names := _unseen(names, result))
            ):
                result = self.resolver.resolve(_with_mentions(doc.text, names))
            self._set_groups(doc, [(token.idx, token.idx + len(token)) for token in doc], result)
        return docs

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        folder = Path(path)
        write_copy(self.resolver.loaded, folder)
        if (listing := folder.with_name("config.cfg")).is_file():
            self._rewrite_settings(listing, folder.name)

    def _rewrite_settings(self, listing: Path, name: str) -> None:
        """Take the config and the knowledge out of the file that spaCy has just written.

        spaCy reads it before `from_disk`, when the files that it names may be gone, and its syntax
        cannot hold a key such as CS:GO or #MeToo.
        """
        settings = {
            "factory": "hansieve",
            "config": None,
            "min_confidence": self._min_confidence,
            "use_ents": self._use_ents,
            "prefix": self._prefix,
        }
        heading = f"[components.{name}]"
        own = "\n".join([heading, *(f"{key} = {json.dumps(value)}" for key, value in settings.items())])
        sections = [
            own if section.startswith(heading) else section
            for section in listing.read_text("utf-8").split("\n\n")
            if not section.startswith(f"[components.{name}.")
        ]
        write_text(listing, "\n\n".join(sections))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Coreference":
        if Path(path).is_dir():  # release 0.1.0 saved no folder
            self.resolver = Resolver(read_copy(Path(path).resolve()), min_confidence=self._min_confidence)
        return self

    def _set_groups(self, doc: Doc, tokens: list[tuple[int, int]], result: Result) -> None:
        for key in [key for key in doc.spans if re.fullmatch(rf"{re.escape(self._prefix)}_\d+", key)]:
            del doc.spans[key]
        chains = zip(result.entities, distinct(word_spans(result.clusters, tokens)), strict=True)
        for number, (entity, spans) in enumerate([each for each in chains if len(each[1]) > 1], 1):
            key = f"{self._prefix}_{number}"
            facts = {"name": entity.name, "type": entity.type, "confidence": entity.confidence}
            mentions = [Span(doc, start, end, entity.name) for start, end in spans]
            doc.spans[key] = SpanGroup(doc, name=key, attrs=facts, spans=mentions)


def _with_mentions(text: str, names: list[TypedSpan]) -> Document:
    return Document(text, knowledge={"mentions": names} if names else None)


def _names(doc: Doc) -> list[TypedSpan]:
    types = [(name, TYPE_SYNONYMS.get(name.label_, name.label_)) for name in doc.ents]
    return [(name.start_char, name.end_char, kind) for name, kind in types if kind in PROPER_TYPES]


def _unseen(names: list[TypedSpan], result: Result) -> list[TypedSpan]:
    """Those that touch none of the result's mentions and names."""
    document = result.document
    found = text_spans([[(name.start, name.end) for name in document.names or []]], document.words or [])
    seen = {place for spans in (*found, *result.clusters) for span in spans for place in range(*span)}
    return [(start, end, kind) for start, end, kind in names if seen.isdisjoint(range(start, end))]


@Language.factory("hansieve", default_config=DEFAULTS, assigns=["doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    config: str | None,
    min_confidence: float,
    knowledge: dict[str, Any] | None,
    use_ents: UseEnts,
    prefix: str,
) -> Coreference:
    return Coreference(nlp, name, config, min_confidence, knowledge, use_ents, prefix)
