"""Every attribute that a rule or a scorer can read. Importing these modules registers them."""

from hansieve.mention.attributes import (
    agreement,
    discourse,
    form,
    known,
    learned,
    naming,
    position,
    rivals,
    structure,
    traits,
    wording,
)

__all__ = [
    "agreement",
    "discourse",
    "form",
    "known",
    "learned",
    "naming",
    "position",
    "rivals",
    "structure",
    "traits",
    "wording",
]
