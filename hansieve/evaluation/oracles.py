"""The paper's oracles. Each builds mentions or annotation from the key; the chains go no further."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from hansieve import formats
from hansieve.document import Chains, Document, word_spans
from hansieve.errors import located
from hansieve.evaluation.scoring import Annotation, matched
from hansieve.formats.record import Record
from hansieve.mention.table import Mentions
from hansieve.resolver import Resolver
from hansieve.sieves import engine
from hansieve.sieves.rules import Rulebook


@dataclass(frozen=True)
class Oracle:
    """Where mentions come from, and the trees and names from which their attributes are computed.

    "given" is the input's own, or else the annotator's; "system" names are always the annotator's.
    """

    mentions: Literal["system", "perfect-pruning", "gold-trees", "gold"] = "system"
    trees: Literal["given", "gold"] = "given"
    names: Literal["given", "system", "gold", "none"] = "given"


@dataclass(frozen=True)
class Case:
    """A document that is ready for any rulebook, and its answer."""

    candidates: Mentions
    key: Chains
    is_pruned: bool

    def mentions(self, rulebook: Rulebook) -> Mentions:
        return self.candidates if self.is_pruned else engine.prune(self.candidates, rulebook.filters)


def inputs_with_keys(
    key: Path, inputs: Path | None, encoding: str, warn: Callable[[str], None]
) -> list[tuple[Document, Record]]:
    """Each document to resolve, and its key. Without `inputs`, the key's own documents are resolved."""
    keys = list(formats.read([key], None, encoding))
    if not keys:
        raise located(key, None, "the key has no documents")
    if not any(record.chains for record in keys):
        raise located(key, None, "the key has no coreference chains; give an annotated file")
    if inputs is None:
        return [(record.document, record) for record in keys]
    # An input need not have chains, so only the texts are matched.
    expected, found = (
        [
            Annotation(each.document.name, "", each.document.text, [], each.source, each.line, each)
            for each in records
        ]
        for records in (keys, formats.read([inputs], None, encoding))
    )
    return [(pair.response.record.document, pair.key.record) for pair in matched(expected, found, warn)]


def case_of(resolver: Resolver, document: Document, key: Record, oracle: Oracle) -> Case:
    found = resolver.candidates(_with_names(document, key, oracle))
    described, spans = found, set(found.spans)
    if oracle.trees == "gold" or oracle.mentions == "gold-trees":
        gold = _gold(key, document, "trees")
        # Names stay as they were, so that gold tags do not improve them.
        annotated = replace(found.syntax.document, tags=gold.tags, trees=gold.trees)
        on_gold_trees = resolver.candidates(annotated)
        described = on_gold_trees if oracle.trees == "gold" else found
        spans = set(on_gold_trees.spans) if oracle.mentions == "gold-trees" else spans
    is_pruned = oracle.mentions in ("gold", "perfect-pruning")
    if is_pruned:
        chains = word_spans(key.chains, found.syntax.document.words or [])
        right = {(start, end) for chain in chains for start, end in chain if 0 <= start < end}
        spans = right if oracle.mentions == "gold" else spans & right
    return Case(Mentions(described.syntax, spans), key.chains, is_pruned)


def _with_names(document: Document, key: Record, oracle: Oracle) -> Document:
    if oracle.names == "gold":
        return replace(document, names=_gold(key, document, "names").names or [])
    return replace(document, names={"given": document.names, "system": None, "none": []}[oracle.names])


def _gold(key: Record, document: Document, layer: str) -> Document:
    gold = key.document
    if gold.words is None or gold.words != document.words:
        raise key.error(f"gold {layer} need a CoNLL key with the same words as the input")
    if layer == "trees" and gold.trees is None:
        raise key.error("the key has no trees; give one that has, or leave out the option for gold trees")
    return gold
