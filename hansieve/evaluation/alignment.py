"""Pairs the documents of a key with those of a response, and scores them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from hansieve import formats
from hansieve.document import Chains, without_spaces
from hansieve.errors import HansieveError, located
from hansieve.evaluation.metrics import Scores
from hansieve.evaluation.protocol import Heads, Protocol, aligned_by_head
from hansieve.formats import identifiers
from hansieve.formats.conll import ConllRecord
from hansieve.formats.conllu import ConlluRecord
from hansieve.formats.record import Record

_MOST_NAMED = 10  # spans in one warning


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
    heads: Heads | None = None  # of its mentions, if the file has them


@dataclass(frozen=True)
class Matched:
    key: Annotation
    response: Annotation

    def scores(self, protocol: Protocol) -> Scores:
        key, response = protocol.counted(self.key.chains), protocol.counted(self.response.chains)
        if protocol.match == "head":
            response = aligned_by_head(key, _heads(self.key), response, _heads(self.response))
        return Scores.of(key, response)


def _heads(annotation: Annotation) -> Heads:
    if annotation.heads is None:
        problem = "`--match head` needs CoNLL-U with a `head` field in its entities; use `--match exact`"
        raise located(annotation.source, annotation.line, problem)
    return annotation.heads


def official_protocol(pairs: Sequence[Matched]) -> Protocol:
    """CorefUD's for a key in CoNLL-U, as far as the files have heads, and CoNLL-2012's for any other."""
    if not all(isinstance(pair.key.record, ConlluRecord) for pair in pairs):
        return Protocol()
    have_heads = all(each.heads is not None for pair in pairs for each in (pair.key, pair.response))
    return Protocol("ignore", "head" if have_heads else "exact")


def annotation_of(record: Record, by_word: bool, is_response: bool = False) -> Annotation:
    if by_word:
        assert isinstance(record, ConllRecord)
        read = copy(record)  # its cells are many, and are not kept
        return Annotation(
            record.name, record.genre, read.words, read.word_chains, record.source, record.line, record
        )
    document, chains = record.document, record.predicted_chains if is_response else record.chains
    heads = record.heads if isinstance(record, ConlluRecord) else None
    return Annotation(
        document.name, document.genre, document.text, chains, record.source, record.line, record, heads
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
        for each in (expected, found):
            _warn_of_repeats(each, warn)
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
    heads = annotation.heads or {}
    lists = [list(heads), list(heads.values()), *annotation.chains]
    units, (mentions, their_heads, *chains) = without_spaces(str(annotation.units), lists)
    heads = dict(zip(mentions, their_heads, strict=True))
    return replace(annotation, units=units, chains=chains, heads=annotation.heads and heads)


def _warn_of_repeats(annotation: Annotation, warn: Callable[[str], None]) -> None:
    counts = Counter(chain.from_iterable(annotation.chains))
    if repeated := sorted(span for span, count in counts.items() if count > 1):
        unit = "characters" if isinstance(annotation.units, str) else "tokens"
        named = [
            f"'{''.join(filter(None, annotation.units[start:end]))[:40]}' at {unit} [{start}, {end})"
            for start, end in repeated[:_MOST_NAMED]
        ]
        more = f" and {len(repeated) - _MOST_NAMED} more" * (len(repeated) > _MOST_NAMED)
        problem = f"{_called(annotation)} repeats {', '.join(named)}{more}"
        warn(f"{annotation.source}:{annotation.line}: {problem}; a mention counts once, in its first entity")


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
