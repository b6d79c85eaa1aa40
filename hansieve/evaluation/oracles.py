"""The paper's oracles. Each builds mentions or annotation from the key; the chains go no further."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from hansieve import formats
from hansieve.analysis import Analysis
from hansieve.document import Chains, Document, Span, word_spans
from hansieve.errors import located
from hansieve.evaluation.alignment import Annotation, matched
from hansieve.formats.record import Record
from hansieve.knowledge.given import with_only_mentions
from hansieve.mention.extraction import phrases
from hansieve.resolver import Resolver
from hansieve.sieves.rules import Rulebook


@dataclass(frozen=True)
class Oracle:
    """Where mentions come from, and the trees and names from which their attributes are computed.

    "given" is the input's own, or else the annotator's; "system" names are always the annotator's.
    """

    mentions: Literal["system", "perfect-pruning", "gold-trees", "gold-boundaries", "gold"] = "system"
    trees: Literal["given", "gold"] = "given"
    names: Literal["given", "system", "gold", "none"] = "given"


@dataclass(frozen=True)
class Trial:
    """A document that has its candidates and is ready for any rulebook, and its answer."""

    resolver: Resolver
    extracted: Analysis
    key: Chains
    is_pruned: bool

    def pruned(self, rulebook: Rulebook | None = None) -> Analysis:
        rulebook = rulebook or self.extracted.rulebook
        if self.is_pruned:
            rulebook = replace(rulebook, filters=())
        return self.resolver.branch(self.extracted, after="extract", until="prune", rulebook=rulebook)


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


def trial_of(resolver: Resolver, document: Document, key: Record, oracle: Oracle) -> Trial:
    found = described = resolver.analyse(
        _with_names(with_mentions(document, key, oracle), key, oracle), "extract"
    )
    spans = set(found.mentions.spans)
    if oracle.trees == "gold" or oracle.mentions in ("gold-trees", "gold-boundaries"):
        gold = _gold(key, document, "trees")
        # Names stay as they were, so that gold tags do not improve them.
        on_gold_trees = resolver.analyse(replace(found.document, tags=gold.tags, trees=gold.trees), "extract")
        described = on_gold_trees if oracle.trees == "gold" else found
        if oracle.mentions == "gold-trees":
            spans = set(on_gold_trees.mentions.spans)
        elif oracle.mentions == "gold-boundaries":  # as in CoNLL-2012: all that could be a mention
            spans = {*phrases(on_gold_trees.mentions), *_gold_spans(key, found.document)}
    if is_pruned := oracle.mentions == "perfect-pruning":
        right = _gold_spans(key, found.document)
        spans -= {found.mentions.spans[row] for row in found.mentions.phrase_rows} - right
    described.mentions = described.mentions.with_spans(spans)
    return Trial(resolver, described, key.chains, is_pruned)


def with_mentions(document: Document, key: Record, oracle: Oracle) -> Document:
    return with_only_mentions(document, key.chains) if oracle.mentions == "gold" else document


def _gold_spans(key: Record, document: Document) -> set[Span]:
    return {span for chain in word_spans(key.chains, document.words or []) for span in chain}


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
