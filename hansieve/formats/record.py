"""What every reader yields."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from hansieve.boundaries import with_skipped_words
from hansieve.document import Chains, Document, Dropped, Entity, Result
from hansieve.errors import HansieveError, RecordError, located
from hansieve.lexicon import Lexicon


class Record(ABC):
    """One document of a file, unparsed until asked for, so that a bad one costs only itself."""

    is_skippable = False  # whether a batch goes on without it, if it is bad

    def __init__(self, source: str, line: int, size: int) -> None:
        self.source = source
        self.line = line
        self.size = size  # roughly, in characters of text
        self.file_name = Path(source).name  # the id of a document that is a whole file
        self.is_last_ready = False  # whether the record after it may not have been sent yet
        self.namesakes = 0  # earlier documents of the output that have its name
        self.warnings: list[str] = []

    @property
    @abstractmethod
    def document(self) -> Document:
        """The text and its annotation, without the chains."""

    @property
    @abstractmethod
    def chains(self) -> Chains:
        """The chains that the file gives, as code-point spans of the document's text."""

    @property
    def predicted_chains(self) -> Chains:
        """A system's chains, where the format keeps them beside the right ones."""
        return self.chains

    @property
    def has_chains(self) -> bool:
        """Whether the record has a place for chains, even an empty one."""
        return True

    @property
    @abstractmethod
    def verbatim(self) -> str:
        """The record as its file has it, ready for another to follow."""

    @property
    def extras(self) -> Iterator[str]:
        """In words, what the record holds that only its own format can."""
        return iter(())

    @property
    def fields(self) -> Mapping[str, Any]:
        """What a JSON-lines output keeps of this record."""
        return {"id": self.document.name, "text": self.document.text}

    def error(self, problem: str, lines_down: int = 0) -> HansieveError:
        error = located(self.source, self.line + lines_down, problem)
        return RecordError(str(error)) if self.is_skippable else error


def tokenised(result: Result) -> Document:
    """Its document, for the formats that hold nothing but words: markup and addresses are words too."""
    if result.layout is None:
        return result.document
    return with_skipped_words(result.document, result.layout.prose, Lexicon().tags["punctuation"][0])


def entities_with_dropped(result: Result) -> list[tuple[Entity, list[Dropped]]]:
    """Those that are written only once come last, so that the others are numbered as in `clusters`."""
    found = {id(entity): (entity, list[Dropped]()) for entity in result.entities}
    for each in result.dropped:
        found.setdefault(id(each.entity), (each.entity, []))[1].append(each)
    return list(found.values())


def sentence_words(document: Document) -> list[list[tuple[int, str]]]:
    """For each sentence, the index of each word and its form, which has no white space."""
    words = document.words or []
    forms = list(enumerate("".join(document.text[start:end].split()) or "_" for start, end in words))
    starts = [start for start, _ in words]
    cuts = [bisect_left(starts, start) for start, _ in document.sentences or []]
    return [forms[first:last] for first, last in pairwise([*cuts, len(words)])]
