"""Annotated documents as training sees them."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hansieve.conversion import annotated_around
from hansieve.document import Chains, Document
from hansieve.errors import HansieveError
from hansieve.formats.record import Record

FOLDS = 2
_PART = re.compile(r";\s*part\s+\d+$")


@dataclass(frozen=True)
class Example:
    document: Document  # as the resolver will meet it, with automatic annotation
    gold: Document  # the same text with the best words, tags, names and trees that there are
    chains: Chains
    fold: int


def examples_of(records: Sequence[Record], gold_records: Sequence[Record] = ()) -> list[Example]:
    gold = {record.document.name: record.document for record in gold_records}
    # Parts of one source share names and topics, so they must share a fold.
    sources = [_PART.sub("", record.document.name) for record in records]
    if len(set(sources)) < FOLDS:
        sources = [str(number) for number in range(len(records))]
    shuffled = sorted(set(sources), key=lambda source: (zlib.crc32(source.encode()), source))
    folds = {source: number % FOLDS for number, source in enumerate(shuffled)}
    examples = []
    for record, source in zip(records, sources, strict=True):
        document = record.document
        best = gold.get(document.name) if gold else document
        if best is None or (best.text, best.words) != (document.text, document.words):
            raise record.error(f"the gold corpus has no document {document.name} with the same words")
        examples.append(Example(document, best, record.chains, folds[source]))
    if not any(example.chains for example in examples):
        raise HansieveError("the corpus has no coreference chains to learn from; give annotated files")
    return examples


def completed(examples: Sequence[Example]) -> list[Example]:
    """A new network must also segment, tag and parse. The bundled one labels what the corpus lacks."""
    return [
        example
        if example.gold.words and example.gold.tags and example.gold.trees
        else replace(example, gold=annotated_around(example.gold, example.chains))
        for example in examples
    ]
