"""A corpus's own mentions, given as a user would give them."""

from dataclasses import replace

from hansieve.document import Chains, Document


def with_only_mentions(document: Document, chains: Chains) -> Document:
    """The spans are put in text order, so that nothing of their chains is left to see."""
    spans = sorted({span for chain in chains for span in chain if document.text[slice(*span)].strip()})
    return replace(
        document, knowledge={**(document.knowledge or {}), "mentions": spans, "only_mentions": True}
    )
