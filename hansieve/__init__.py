"""Finds which phrases in a Chinese text refer to the same thing."""

from hansieve.document import Document, Entity, Mention, Result
from hansieve.errors import HansieveError
from hansieve.resolver import Resolver, resolve
from hansieve.rewriting import rewrite
from hansieve.sieves.custom import Candidate, mention_condition, pair_condition

__version__ = "0.1.0"
__all__ = [
    "Candidate",
    "Document",
    "Entity",
    "HansieveError",
    "Mention",
    "Resolver",
    "Result",
    "mention_condition",
    "pair_condition",
    "resolve",
    "rewrite",
]
