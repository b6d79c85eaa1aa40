"""Every attribute that a rule or a scorer can read. Importing these modules registers them."""

from hansieve.mention.attributes import (
    agreement,
    context,
    discourse,
    form,
    known,
    learned,
    name_parts,
    position,
    rivals,
    structure,
    traits,
    words,
)

__all__ = [
    "agreement",
    "context",
    "discourse",
    "form",
    "known",
    "learned",
    "name_parts",
    "position",
    "rivals",
    "structure",
    "traits",
    "words",
]
