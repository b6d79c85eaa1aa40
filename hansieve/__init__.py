"""Finds which phrases in a Chinese text refer to the same thing."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"
__all__ = [
    "Candidate",
    "Collection",
    "Document",
    "Dropped",
    "Edit",
    "Entity",
    "HansieveError",
    "Mention",
    "Passage",
    "Quote",
    "Resolver",
    "Result",
    "edits",
    "gather",
    "mention_condition",
    "pair_condition",
    "resolve",
    "rewrite",
    "rewrite_last_turn",
    "standalone",
]
_HOMES = {
    "collection.gather": ("gather",),
    "collection.rows": ("Collection",),
    "document": ("Document", "Dropped", "Entity", "Mention", "Quote", "Result"),
    "errors": ("HansieveError",),
    "passages": ("Passage", "rewrite_last_turn", "standalone"),
    "resolver": ("Resolver", "resolve"),
    "rewriting": ("Edit", "edits", "rewrite"),
    "sieves.custom": ("Candidate", "mention_condition", "pair_condition"),
}

if TYPE_CHECKING:
    from hansieve.collection.gather import gather
    from hansieve.collection.rows import Collection
    from hansieve.document import Document, Dropped, Entity, Mention, Quote, Result
    from hansieve.errors import HansieveError
    from hansieve.passages import Passage, rewrite_last_turn, standalone
    from hansieve.resolver import Resolver, resolve
    from hansieve.rewriting import Edit, edits, rewrite
    from hansieve.sieves.custom import Candidate, mention_condition, pair_condition
else:

    def __getattr__(name: str) -> object:
        """A name is imported at its first use, so a program waits only for the parts that it needs."""
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
