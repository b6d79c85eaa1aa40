"""The whole flow: annotate, find mentions, sieve, finish."""

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, overload

from hansieve.annotate import annotate
from hansieve.annotate.stanza import with_stanza_layers
from hansieve.config.compiling import compile_rulebook, named_genres
from hansieve.config.loading import DEFAULT_PRESET, PRESETS, LoadedConfig, load_config
from hansieve.document import MAX_CHARS, Document, Result
from hansieve.errors import HansieveError
from hansieve.knowledge.facts import Stated
from hansieve.knowledge.terms import Knowledge
from hansieve.lexicon.folding import fold_prose
from hansieve.lexicon.lists import word_lists
from hansieve.mention.extraction import extract
from hansieve.mention.syntax import Syntax
from hansieve.mention.table import Mentions
from hansieve.models.network import ANY_GENRE
from hansieve.models.store import Models
from hansieve.sieves import engine
from hansieve.sieves.finish import entities_of
from hansieve.sieves.rules import Rulebook
from hansieve.sieves.state import State


class Resolver:
    """A config, compiled and ready. Build one and reuse it; threads may share it.

    `config` is a preset's name or a YAML file. Links less confident than `min_confidence` are cut.
    With `reannotate`, a document's own tags and trees are ignored. `encoder` and `device` apply to
    models that read a pretrained encoder. `knowledge` adds to the config's, and `annotator` replaces its.
    """

    def __init__(
        self,
        config: str | Path | LoadedConfig = DEFAULT_PRESET,
        *,
        min_confidence: float = 0,
        reannotate: bool = False,
        encoder: str | Path | None = None,
        device: str = "cpu",
        knowledge: Stated | None = None,
        annotator: str | None = None,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise HansieveError(f"the minimum confidence is a probability from 0 to 1, not {min_confidence}")
        if not re.fullmatch(r"cpu|cuda(:\d+)?", str(device)):
            raise HansieveError(f"unknown device '{device}'; use 'cpu', or 'cuda' or 'cuda:N' for a GPU")
        loaded = config if isinstance(config, LoadedConfig) else load_config(config)
        self.loaded = loaded.amended(knowledge, annotator)
        self.models = Models(
            self.loaded.model_folders, str(encoder or self.loaded.config.encoder or ""), device
        )
        self._lists = word_lists(self.loaded.config.lists)
        self._min_confidence = min_confidence
        self._reannotate = reannotate
        self._genres = named_genres(self.loaded.config)
        self._knowledge = Knowledge(facts) if (facts := self.loaded.config.knowledge) else None
        self._rulebooks = {("", False): compile_rulebook(self.loaded, "")}

    def __getstate__(self) -> dict[str, Any]:
        """Compiled rules cannot be sent to another process, which compiles its own."""
        return vars(self) | {"_rulebooks": {}}

    def __repr__(self) -> str:
        return f"Resolver({self.loaded.origins.files[-1][0].name.removesuffix('.yaml')!r})"

    @overload
    def __call__(self, text: str | Document, knowledge: Stated | None = None) -> Result: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(
        self, text: Iterable[str | Document], knowledge: Stated | None = None
    ) -> Iterator[Result]: ...
    def __call__(
        self, text: str | Document | Iterable[str | Document], knowledge: Stated | None = None
    ) -> Result | Iterator[Result]:
        """Resolve one text, or lazily each of many."""
        if isinstance(text, str | bytes | Document):
            return self.resolve(text, knowledge)
        return self.stream(text, knowledge)

    def stream(self, texts: Iterable[str | Document], knowledge: Stated | None = None) -> Iterator[Result]:
        """Resolve texts one at a time, in order, as they are asked for."""
        if isinstance(texts, Mapping):  # which would give its keys
            raise TypeError('expected texts, not a mapping; pass the text itself, such as record["text"]')
        return map(partial(self.resolve, knowledge=knowledge), [texts] if isinstance(texts, str) else texts)

    def resolve(self, text: str | Document, knowledge: Stated | None = None) -> Result:
        if not isinstance(text, str | Document):
            raise TypeError(f"expected a str or a Document, not {type(text).__name__}")
        document = Document(text) if isinstance(text, str) else text
        document.check()
        if knowledge:
            document = replace(document, knowledge={**(document.knowledge or {}), **knowledge})
        state = self.link(document)
        state.forget()
        return self.finish(state)

    def parse(self, document: Document, *, propose: bool) -> Syntax:
        if len(document.text) > MAX_CHARS:
            size = f"{len(document.text):,} characters, and the limit is {MAX_CHARS:,}"
            raise HansieveError(f"the document {document.name} has {size}; split it")
        if self._reannotate:
            document = replace(document, tags=None, trees=None)
        if self.loaded.config.annotator == "stanza" and document.words is None:
            document = with_stanza_layers(document)
        annotated = annotate(document, self.models, propose=propose, knowledge=self._knowledge)
        return Syntax(annotated, self._lists, self.models)

    def candidates(self, document: Document) -> Mentions:
        if self.loaded.config.guess_genre and not document.is_plain:
            guesser = self.models.genre_guesser
            if document.genre not in (ANY_GENRE, *filter(None, guesser.genres), *self._genres):
                document = replace(document, genre=guesser.guess(fold_prose(document.text)))
        rulebook = self.rulebook(document.genre, informed=bool(document.knowledge))
        return extract(self.parse(document, propose=rulebook.needs_network), rulebook.extract)

    def link(self, document: Document) -> State:
        mentions = self.candidates(document)
        rulebook = self.rulebook(mentions.genre, informed=bool(document.knowledge))
        mentions = engine.prune(mentions, rulebook.filters)  # which frees the table of all candidates
        return engine.link(mentions, rulebook)

    def finish(self, state: State) -> Result:
        entities = entities_of(state, self.models.calibration, self._min_confidence)
        return Result(state.mentions.syntax.document, entities)

    def rulebook(self, genre: str, *, informed: bool = False) -> Rulebook:
        """`informed` is for a document that brings knowledge of its own."""
        key = genre if genre in self._genres else "", informed
        if key not in self._rulebooks:
            self._rulebooks[key] = compile_rulebook(
                self.loaded.informed() if informed else self.loaded, key[0]
            )
        return self._rulebooks[key]

    def with_models(self, folder: Path) -> "Resolver":
        """The same, taking each part of its model from this folder if it is there."""
        other = copy(self)
        other.models = Models(
            [folder, *self.loaded.model_folders], self.models.encoder_source, self.models.device
        )
        return other


@cache
def shared_resolver(preset: str = DEFAULT_PRESET) -> Resolver:
    return Resolver(preset)


def resolve(
    text: str | Document, config: str | Path = DEFAULT_PRESET, knowledge: Stated | None = None
) -> Result:
    """Find the entities of one text."""
    return (shared_resolver(config) if config in PRESETS else Resolver(config)).resolve(text, knowledge)
