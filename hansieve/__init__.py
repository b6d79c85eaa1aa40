"""Finds which phrases in a Chinese text refer to the same thing."""

from hansieve.collection import gather
from hansieve.collection.rows import Collection
from hansieve.document import Document, Dropped, Entity, Mention, Quote, Result
from hansieve.errors import HansieveError
from hansieve.passages import Passage, rewrite_last_turn, standalone
from hansieve.resolver import Resolver, resolve
from hansieve.rewriting import Edit, edits, rewrite
from hansieve.sieves.custom import Candidate, mention_condition, pair_condition

__version__ = "0.1.0"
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
