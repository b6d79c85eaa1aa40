"""A document's names: those that were tagged, and the forms of address that taggers miss."""

from collections.abc import Sequence
from functools import cached_property

from hansieve.document import Name
from hansieve.lexicon import Lexicon
from hansieve.mention.syntax import Syntax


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
        vocabulary = set(words)
        joined = {word for word in vocabulary if word[0] in surnames and word[1:] in titles}
        joined.update(word for word in vocabulary if word[0] in familiar and word[1:] in surnames)
        telling = joined | (vocabulary & surnames)
        for position in [position for position, word in enumerate(words) if word in telling]:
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
