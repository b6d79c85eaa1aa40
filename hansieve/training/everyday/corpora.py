"""The corpora that the everyday network learns from: files, or a YAML list that says more of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal, get_args

import msgspec

from hansieve import formats
from hansieve.document import EVERYDAY, ONTONOTES, Document
from hansieve.errors import HansieveError, located
from hansieve.formats.jsonl import JsonRecord
from hansieve.formats.labelled import LabelledEntity, key_of
from hansieve.formats.record import Record

Layer = Literal["names", "dropped", "quotes"]  # beside the chains, which every corpus marks


class Corpus(msgspec.Struct, forbid_unknown_fields=True):
    path: str
    texts: str | None = None  # where the texts are, if `path` holds only offsets into them
    convention: Literal["everyday", "ontonotes"] | None = None
    weight: Annotated[float, msgspec.Meta(gt=0, le=100)] = 1  # how often an epoch passes over it
    layers: list[Layer] | None = None


@dataclass(frozen=True)
class LabelledText:
    document: Document
    entities: list[LabelledEntity]
    convention: str
    layers: frozenset[str]  # what its corpus marks; the rest is unknown, not absent
    weight: float


def is_listing(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def read_corpora(paths: Sequence[Path], source_format: str | None, encoding: str) -> list[LabelledText]:
    texts = []
    for path in paths:
        folder, corpora = (path.parent, _listed(path)) if is_listing(path) else (Path(), [Corpus(str(path))])
        for corpus in corpora:
            sources = formats.read([folder / corpus.texts], None, encoding) if corpus.texts else ()
            by_name = {each.document.name: each.document.text for each in sources}
            records = formats.read([folder / corpus.path], source_format, encoding)
            texts += [_labelled(record, corpus, by_name) for record in records]
    if not any(len(entity.positions) > 2 for text in texts for entity in text.entities):
        raise HansieveError("the corpus has no coreference chains to learn from; give annotated files")
    return texts


def _listed(path: Path) -> list[Corpus]:
    try:
        return msgspec.yaml.decode(path.read_bytes(), type=list[Corpus])
    except (OSError, msgspec.MsgspecError) as error:
        advice = "each item is like `- {path: mine.jsonl, weight: 2}`"
        raise located(path, None, f"this is no list of corpora ({error}); {advice}") from None


def _labelled(record: Record, corpus: Corpus, sources: dict[str, str]) -> LabelledText:
    document = _excerpt(record, sources) if corpus.texts else record.document
    key = key_of(record, document.text)
    entities = [LabelledEntity(spans) for spans in record.chains] if key is None else key
    layers: Sequence[str] = () if key is None else get_args(Layer)
    convention = corpus.convention or document.convention or (EVERYDAY if document.is_plain else ONTONOTES)
    layers = layers if corpus.layers is None else corpus.layers
    return LabelledText(
        replace(document, convention=""), entities, convention, frozenset(layers), corpus.weight
    )


def _excerpt(record: Record, sources: dict[str, str]) -> Document:
    if not isinstance(record, JsonRecord):
        raise record.error("a corpus with `texts` is JSON lines, each with a `source` and a `span` of it")
    source = record.field("source", str, "the id of a text")
    start, end = record.field("span", tuple[int, int], "[start, end]")
    if source not in sources:
        raise record.error(f"`texts` has no text with the id '{source}'")
    if not 0 <= start <= end <= len(sources[source]):
        raise record.error(f'"span" is not within the {len(sources[source]):,} characters of its source')
    return Document(sources[source][start:end], f"{source}@{start}")
