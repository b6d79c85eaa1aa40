"""Pairs the documents of a key with those of a response, and scores them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from hansieve import formats
from hansieve.document import Chains, longest_only, without_spaces
from hansieve.errors import HansieveError, located
from hansieve.evaluation.metrics import Scores
from hansieve.formats import identifiers
from hansieve.formats.conll import ConllRecord
from hansieve.formats.record import Record


@dataclass(frozen=True)
class Annotation:
    """A document's chains over its units: words if both files are CoNLL, and otherwise characters."""

    name: str
    genre: str
    units: Sequence[str | None]
    chains: Chains
    source: str
    line: int
    record: Record


@dataclass(frozen=True)
class Matched:
    key: Annotation
    response: Annotation

    def scores(self, longest: bool = False) -> Scores:
        key, response = self.key.chains, self.response.chains
        return Scores.of(longest_only(key), longest_only(response)) if longest else Scores.of(key, response)


def annotation_of(record: Record, by_word: bool, is_response: bool = False) -> Annotation:
    if by_word:
        assert isinstance(record, ConllRecord)
        read = copy(record)  # its cells are many, and are not kept
        return Annotation(
            record.name, record.genre, read.words, read.word_chains, record.source, record.line, record
        )
    document, chains = record.document, record.predicted_chains if is_response else record.chains
    return Annotation(
        document.name, document.genre, document.text, chains, record.source, record.line, record
    )


def matched(
    key: Iterable[Annotation], response: Iterable[Annotation], warn: Callable[[str], None]
) -> Iterator[Matched]:
    """By name; documents that share a name, or have none, are paired in order."""
    responses = _by_name(response)
    for name, expected in _by_name(key).items():
        found = responses.pop(name, None)
        if found is None:
            raise _missing(expected, "response")
        if isinstance(expected.units, str) and found.units != expected.units:
            expected, found = _unspaced(expected), _unspaced(found)
        unit = "characters" if isinstance(expected.units, str) else "tokens"
        if len(found.units) != len(expected.units):
            problem = f"{_called(found)} has {len(found.units)} {unit}, but {len(expected.units)} in the key"
            raise located(found.source, found.line, f"{problem}; resolve the key's own text")
        if found.units != expected.units and None not in (*found.units[:1], *expected.units[:1]):
            problem = f"{_called(found)} has other {unit} than the key; scoring by position"
            warn(f"{found.source}:{found.line}: {problem}")
        yield Matched(expected, found)
    for extra in responses.values():
        raise _missing(extra, "key")


def _unspaced(annotation: Annotation) -> Annotation:
    """Formats with words do not keep a text's spaces and line breaks."""
    units, chains = without_spaces(str(annotation.units), annotation.chains)
    return replace(annotation, units=units, chains=chains)


def _by_name(annotations: Iterable[Annotation]) -> dict[tuple[str, int], Annotation]:
    seen: Counter[str] = Counter()
    named = {}
    for annotation in annotations:
        is_conll = not isinstance(annotation.units, str)
        name = " ".join(annotation.name.split()) if is_conll else identifiers.identity(annotation.name)
        seen[name] += 1
        named[name, seen[name]] = annotation
    return named


def _called(annotation: Annotation) -> str:
    return f"document {annotation.name}" if annotation.name else "this document"


def _missing(annotation: Annotation, other: str) -> HansieveError:
    problem = f"{_called(annotation)} is missing from the {other}; both files must have the same documents"
    return located(annotation.source, annotation.line, problem)


def matched_files(
    key: Path, response: Path, encoding: str, warn: Callable[[str], None], format_name: str | None = None
) -> list[Matched]:
    streams = [formats.read([path], format_name, encoding) for path in (key, response)]
    firsts = [list(islice(stream, 1)) for stream in streams]
    if not firsts[0]:
        raise located(key, None, "the key has no documents")
    by_word = all(isinstance(record, ConllRecord) for first in firsts for record in first)
    expected, found = (
        (annotation_of(record, by_word, is_response) for record in chain(first, rest))
        for first, rest, is_response in zip(firsts, streams, (False, True), strict=True)
    )
    return list(matched(expected, found, warn))
