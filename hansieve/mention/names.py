"""A document's names: those that were tagged, and the forms of address that taggers miss."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import compress, count

from hansieve.document import Name
from hansieve.lexicon import Lexicon
from hansieve.mention.syntax import Syntax


@lru_cache
def _forms_of_address(
    surnames: frozenset[str], titles: frozenset[str], familiar: frozenset[str]
) -> tuple[set[str], set[str]]:
    """Those that are one word; and the same with the surnames, one of which is in each of the others."""
    joined = {surname + title for surname in surnames if len(surname) == 1 for title in titles}
    joined |= {prefix + surname for prefix in familiar if len(prefix) == 1 for surname in surnames}
    return joined, joined | surnames


class Names:
    def __init__(self, tagged: Sequence[Name], syntax: Syntax, lexicon: Lexicon) -> None:
        self._tagged, self._syntax, self._lexicon = tagged, syntax, lexicon

    @cached_property
    def ending_at(self) -> dict[int, Name]:
        """Names by their last word."""
        names = {last: name for last, (name, _) in self.addressed.items()}
        return names | {
            name.end - 1: name for name in self._tagged if name.type == "PERSON" or name.end - 1 not in names
        }

    @cached_property
    def addressed(self) -> dict[int, tuple[Name, str]]:
        """Forms of address such as 李先生 and 老李, with their surname; by last word."""
        words, tags = self._syntax.words, self._syntax.tags
        surnames, titles = self._lexicon.lists["surnames"], self._lexicon.lists["titles"]
        familiar = self._lexicon.lists["familiar_prefixes"]
        proper, prepositions = self._lexicon.tags["proper_noun"], self._lexicon.tags["preposition"]
        found = {}
        joined, telling = _forms_of_address(surnames, titles, familiar)
        for position in compress(count(), map(telling.__contains__, words)):
            word = words[position]
            if word in joined:
                if word[0] in surnames or tags[position] in proper:
                    surname = word[0] if word[0] in surnames else word[1:]
                    found[position] = Name(position, position + 1, "PERSON"), surname
            elif (
                position + 1 < len(words)
                and words[position + 1] in titles
                and tags[position] not in prepositions
            ):
                found[position + 1] = Name(position, position + 2, "PERSON"), word
            elif position and words[position - 1] in familiar and tags[position] in proper:
                found[position] = Name(position - 1, position + 1, "PERSON"), word
        return found
