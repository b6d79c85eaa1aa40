"""Both passes in one call."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from hansieve.collection.profiles import profile_of
from hansieve.collection.register import Register
from hansieve.collection.rows import Collection, collection_of
from hansieve.config.loader import DEFAULT_PRESET
from hansieve.document import Document
from hansieve.knowledge.facts import Stated
from hansieve.resolver import BATCH_SIZE, Resolver


def gather(
    texts: Iterable[str | Document] | Mapping[str, str],
    config: str | Path = DEFAULT_PRESET,
    knowledge: Stated | None = None,
    *,
    book: bool = False,
) -> Collection:
    """List the named entities of many texts. With `book`, the texts are chapters of one, in their order.

    A text's id is its key in a mapping, or its `Document.name`, or else its number from 1.
    """
    resolver = Resolver(config, knowledge=knowledge, singletons=True)
    register = Register(resolver, book=book, ties=True)
    if isinstance(texts, Mapping):
        texts = (Document(text, str(name)) for name, text in texts.items())
    for number, result in enumerate(resolver.stream(texts, batch_size=BATCH_SIZE), 1):
        register.add(profile_of(result, result.document.name or str(number)))
    return collection_of(register)
