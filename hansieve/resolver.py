"""The whole flow, as one list of stages. Every command and trainer runs this list, as far as it needs."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from copy import copy
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Any, overload

from hansieve import stages
from hansieve.analysis import Analysis
from hansieve.annotate import given_by
from hansieve.config.compiler import check_evidence, compile_rulebook, named_genres
from hansieve.config.lexicon import lexicon_of
from hansieve.config.loader import DEFAULT_PRESET, PRESETS, LoadedConfig, load_config
from hansieve.document import CONVENTIONS, EVERYDAY, MAX_CHARS, Document, Result
from hansieve.errors import HansieveError, unknown
from hansieve.knowledge.facts import Stated
from hansieve.knowledge.terms import Knowledge
from hansieve.lexicon.folding import fold_prose
from hansieve.models.members import ANY_GENRE
from hansieve.models.scorer import Scorer
from hansieve.models.store import Models
from hansieve.sieves.rules import Rulebook
from hansieve.sieves.scores.ranked import RANKERS

BATCH_SIZE, BATCH_CHARS = 256, 8_000  # a batch ends with so many texts, or characters


class Resolver:
    """A config, compiled and ready. Build one and reuse it; threads may share it.

    `config` is a preset's name or a YAML file. Links less confident than `min_confidence` are cut.
    With `reannotate`, a document's own tags and trees are ignored. `encoder` and `device` apply to
    models that read a pretrained encoder. `knowledge` adds to the config's, and `annotator` replaces its.
    `convention` is "everyday" or "ontonotes"; by default, plain text gets the first and a corpus the second.
    With `singletons`, what is mentioned only once is an entity too.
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
        convention: str | None = None,
        singletons: bool = False,
    ) -> None:
        if convention not in (None, *CONVENTIONS):
            raise HansieveError(unknown("convention", convention, CONVENTIONS))
        if not 0 <= min_confidence <= 1:
            raise HansieveError(f"the minimum confidence is a probability from 0 to 1, not {min_confidence}")
        if not re.fullmatch(r"cpu|cuda(:\d+)?", str(device)):
            raise HansieveError(f"unknown device '{device}'; use 'cpu', or 'cuda' or 'cuda:N' for a GPU")
        loaded = config if isinstance(config, LoadedConfig) else load_config(config)
        self.loaded = loaded.amended(knowledge, annotator)
        self.models = Models(
            self.loaded.model_folders, str(encoder or self.loaded.config.encoder or ""), device
        )
        self.lexicon = lexicon_of(self.loaded)
        self._convention, self._singletons = convention, singletons
        self._min_confidence = min_confidence
        self._reannotate = reannotate
        self._genres = named_genres(self.loaded.config)
        self._knowledge = Knowledge(facts) if (facts := self.loaded.config.knowledge) else None
        self._rulebooks = {("", False): compile_rulebook(self.loaded, "")}

    def __getstate__(self) -> dict[str, Any]:
        """Compiled rules cannot be sent to another process, which compiles its own."""
        return vars(self) | {"_rulebooks": {}}

    @property
    def stages(self) -> dict[str, stages.Stage]:
        models, lexicon = self.models, self.lexicon
        return {
            "layout": stages.lay_out(lexicon, self.loaded.config.annotator),
            "knowledge": stages.apply_knowledge(self._knowledge, lexicon),
            "annotate": stages.annotate(models, lexicon),
            "extract": stages.extract(models, lexicon),
            "screen": stages.screen(),
            "score": stages.score(models),
            "prune": stages.prune(),
            "link": stages.link(self.ranker),
            "finish": stages.finish(models, self._min_confidence, self._singletons),
        }

    def run(
        self, analyses: list[Analysis], *, after: str | None = None, until: str = "finish"
    ) -> list[Analysis]:
        """Take analyses through the stages, from the start or from where they were left."""
        named = self.stages
        names = list(named)
        for name in names[names.index(after) + 1 if after else 0 : names.index(until) + 1]:
            analyses = named[name](analyses)
        return analyses

    def analyse(
        self, document: Document, until: str = "finish", rulebook: Rulebook | None = None
    ) -> Analysis:
        """One document as far as a stage, by its own rules or by others."""
        analysis = self.begin(document)
        analysis.rulebook = rulebook or analysis.rulebook
        return self.run([analysis], until=until)[0]

    def branch(self, analysis: Analysis, *, after: str, until: str = "finish", **layers: Any) -> Analysis:
        """Go on with a copy, in which these layers are replaced. The analysis itself can be used again."""
        other = copy(analysis)
        vars(other).update(layers)
        return self.run([other], after=after, until=until)[0]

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

    def stream(
        self,
        texts: Iterable[str | Document],
        knowledge: Stated | None = None,
        *,
        batch_size: int | None = None,
    ) -> Iterator[Result]:
        """Resolve texts in order, as they are asked for. Batches are faster, and change no result.

        A list is batched. An iterator's next text may be long in coming, so it is read ahead only if
        `batch_size` says how far.
        """
        if isinstance(texts, Mapping):  # which would give its keys
            raise TypeError('expected texts, not a mapping; pass the text itself, such as record["text"]')
        texts = [texts] if isinstance(texts, str) else texts
        most = batch_size or (BATCH_SIZE if isinstance(texts, Sized) else 1)
        documents = map(partial(_document_of, knowledge=knowledge), texts)
        return chain.from_iterable(map(self.resolve_together, _in_batches(documents, most)))

    def resolve(self, text: str | Document, knowledge: Stated | None = None) -> Result:
        return self.analyse(_document_of(text, knowledge)).result

    def resolve_together(self, documents: Sequence[Document]) -> Iterator[Result]:
        """One batch, unchecked. A document that is refused raises in its turn, and the rest can follow."""
        try:
            return iter([each.result for each in self.run(list(map(self.begin, documents)))])
        except HansieveError:
            return map(attrgetter("result"), map(self.analyse, documents))

    def begin(self, document: Document) -> Analysis:
        """Settle the document's convention and genre, and so its rules."""
        if len(document.text) > MAX_CHARS:
            size = f"{len(document.text):,} characters, and the limit is {MAX_CHARS:,}"
            raise HansieveError(f"the document {document.name} has {size}; split it")
        if self._reannotate:
            document = replace(document, tags=None, trees=None)
        document = replace(document, convention=self._convention or document.convention)
        document = replace(document, genre=self._genre(document))
        return Analysis(
            document, given_by(document), self.rulebook(document.genre, informed=bool(document.knowledge))
        )

    def _genre(self, document: Document) -> str:
        if self._convention == EVERYDAY and not self.models.knows_everyday:
            raise HansieveError("this config's model has not learned the `everyday` convention; use `fast`")
        # Plain text with a genre that has rules of its own is from a corpus, too.
        is_text = document.is_plain and document.genre not in self._genres - {EVERYDAY}
        if self.models.knows_everyday and (
            document.convention == EVERYDAY or (is_text and not document.convention)
        ):
            return EVERYDAY
        genre = "" if document.genre == EVERYDAY else document.genre
        if self.loaded.config.guess_genre and not document.is_plain:
            guesser = self.models.genre_guesser
            if genre not in (ANY_GENRE, *filter(None, guesser.genres), *self._genres):
                return guesser.guess(fold_prose(document.text))
        return genre

    def config_for(self, document: Document) -> LoadedConfig:
        """What the document's rulebook is compiled from."""
        return self.loaded.informed() if document.knowledge else self.loaded

    def rulebook(self, genre: str, *, informed: bool = False) -> Rulebook:
        """`informed` is for a document that brings knowledge of its own."""
        key = genre if genre in self._genres else "", informed
        if key not in self._rulebooks:
            self._rulebooks[key] = compile_rulebook(
                self.loaded.informed() if informed else self.loaded, key[0]
            )
        return self._rulebooks[key]

    def ranker(self, name: str) -> Scorer:
        """It is refused if the config lacks a rule whose firing it reads."""
        ranker = self.models.scorer(name)
        check_evidence(self.loaded, ranker.rules)
        return ranker

    def check_rankers(self) -> None:
        """Raise now what the first document to be ranked would."""
        scores = {score for sieve in self.rulebook("").sieves for score in sieve.scores}
        if scores & {*RANKERS, "network_link"}:
            self.ranker(RANKERS[0])

    def with_models(self, folder: Path) -> "Resolver":
        """The same, taking each part of its model from this folder if it is there."""
        other = copy(self)
        other.models = Models(
            [folder, *self.loaded.model_folders], self.models.encoder_source, self.models.device
        )
        return other


def _document_of(text: str | Document, knowledge: Stated | None) -> Document:
    if not isinstance(text, str | Document):
        raise TypeError(f"expected a str or a Document, not {type(text).__name__}")
    document = Document(text) if isinstance(text, str) else text
    document.check()
    if knowledge:
        document = replace(document, knowledge={**(document.knowledge or {}), **knowledge})
    return document


def _in_batches(documents: Iterable[Document], most: int) -> Iterator[list[Document]]:
    batch, chars = list[Document](), 0
    try:
        for document in documents:
            batch.append(document)
            chars += len(document.text)
            if len(batch) >= most or chars >= BATCH_CHARS:
                yield batch
                batch, chars = [], 0
    except Exception:
        yield batch  # what came before the fault is not lost
        raise
    yield batch


@cache
def shared_resolver(preset: str = DEFAULT_PRESET) -> Resolver:
    return Resolver(preset)


def resolver_for(config: str | Path | Resolver) -> Resolver:
    if isinstance(config, Resolver):
        return config
    return shared_resolver(config) if config in PRESETS else Resolver(config)


def resolve(
    text: str | Document, config: str | Path = DEFAULT_PRESET, knowledge: Stated | None = None
) -> Result:
    """Find the entities of one text."""
    return resolver_for(config).resolve(text, knowledge)
