"""What the LangChain and LlamaIndex transformers share: a document's chunks, and their metadata."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hansieve.passages import Passage, standalone
from hansieve.resolver import Resolver


def passages_of(
    texts: Sequence[str], chunks: Iterable[Iterable[str]], resolver: Resolver, min_confidence: float
) -> Iterator[Passage]:
    """`chunks` has each text's own."""
    for result, own in zip(resolver.stream(texts), chunks, strict=True):
        yield from standalone(result, own, min_confidence, lexicon=resolver.lexicon)


def metadata_of(passage: Passage) -> dict[str, Any]:
    """The keys have a prefix, so that they replace none of the user's."""
    names = [
        entity.name
        for entity in passage.entities
        if any(mention.kind != "pronoun" for mention in entity.mentions)
    ]
    return {
        "hansieve_entities": list(dict.fromkeys(names)),
        "hansieve_start": passage.start,
        "hansieve_end": passage.end,
    }
