"""The spaCy component: `nlp.add_pipe("hansieve")`. An entry point lets spaCy find it without an import."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from hansieve.config.loading import DEFAULT_PRESET, load_config
from hansieve.document import PROPER_TYPES, Result, distinct, word_spans
from hansieve.errors import requiring
from hansieve.knowledge.facts import TYPE_SYNONYMS
from hansieve.resolver import Resolver

with requiring("spacy"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span, SpanGroup
    from spacy.util import minibatch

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
        config: str,
        min_confidence: float,
        knowledge: dict[str, Any] | None,
        use_ents: bool,
        prefix: str,
    ) -> None:
        self._config = load_config(config).amended(knowledge)
        self._min_confidence, self._use_ents, self._prefix = min_confidence, use_ents, prefix
        self.resolver  # a faulty config is refused when the pipe is added  # noqa: B018

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self._config, min_confidence=self._min_confidence)

    def __getstate__(self) -> dict[str, Any]:
        """Each worker of `nlp.pipe(n_process=…)` loads the models for itself."""
        return {name: value for name, value in vars(self).items() if name != "resolver"}

    def __call__(self, doc: Doc) -> Doc:
        # The text is resolved, not the tokens: spaCy's Chinese default makes one of every character.
        tokens = [(token.idx, token.idx + len(token)) for token in doc]
        names = self._names(doc) if self._use_ents else []
        self._set_groups(doc, tokens, self.resolver.resolve(doc.text, {"mentions": names} if names else None))
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            yield from [self(doc) for doc in batch]

    @staticmethod
    def _names(doc: Doc) -> list[tuple[int, int, str]]:
        types = [(name, TYPE_SYNONYMS.get(name.label_, name.label_)) for name in doc.ents]
        return [(name.start_char, name.end_char, kind) for name, kind in types if kind in PROPER_TYPES]

    def _set_groups(self, doc: Doc, tokens: list[tuple[int, int]], result: Result) -> None:
        for key in [key for key in doc.spans if re.fullmatch(rf"{re.escape(self._prefix)}_\d+", key)]:
            del doc.spans[key]
        chains = zip(result.entities, distinct(word_spans(result.clusters, tokens)), strict=True)
        for number, (entity, spans) in enumerate([each for each in chains if len(each[1]) > 1], 1):
            key = f"{self._prefix}_{number}"
            facts = {"name": entity.name, "type": entity.type, "confidence": entity.confidence}
            mentions = [Span(doc, start, end, entity.name) for start, end in spans]
            doc.spans[key] = SpanGroup(doc, name=key, attrs=facts, spans=mentions)


@Language.factory("hansieve", default_config=DEFAULTS, assigns=["doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    config: str,
    min_confidence: float,
    knowledge: dict[str, Any] | None,
    use_ents: bool,
    prefix: str,
) -> Coreference:
    return Coreference(config, min_confidence, knowledge, use_ents, prefix)
