"""The user's knowledge as a lexicon: checked, folded and indexed for finding in a text."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from hansieve.document import Span
from hansieve.knowledge.facts import (
    DocumentFacts,
    GeneralFacts,
    KnowledgeError,
    Marked,
    Profile,
    dictionary_entry,
    name_type,
)
from hansieve.lexicon.folding import fold_prose

SEVERAL_ALIASES = re.compile(r"[^\x00-\u024f]\s*[;；/／|｜]\s*[^\x00-\u024f]")


class KnownTerm(NamedTuple):
    """What is known of a string, or of a span."""

    entity: str | None = None  # the name that it is, or is an alias of, as the user wrote it
    type: str = ""
    gender: str | None = None
    is_mention: bool = True
    is_word: bool = False  # whether it must stay in one piece
    entry: str | None = None  # of `names`; a phrase about the name has it too, but has no `entity`
    keys: frozenset[Hashable] = frozenset()  # by which `apart` names it, and its sides there
    rivals: frozenset[Hashable] = frozenset()  # the sides that it must stay apart from


class Place(NamedTuple):
    """A member's place in a group of `apart`."""

    group: str
    number: int
    size: int

    def sides(self, *, opposite: bool = False) -> Iterator[str]:
        """Each binary digit of the members' numbers splits the group into two sides.

        Any two members are on opposite sides of some split. So a member of a group of thousands needs a
        dozen sides, where a list of its rivals would be as long as the group.
        """
        for digit in range((self.size - 1).bit_length()):
            yield f"{self.group}.{digit}{'ab'[(self.number >> digit & 1) ^ opposite]}"


def spelling(written: str, *where: str | int) -> str:
    """As it is looked for: folded, and without white space."""
    if not (folded := "".join(fold_prose(written).split())):
        raise KnowledgeError("a name, alias, mention or speaker is empty; remove it", *where)
    return folded


class Knowledge:
    """One layer of facts, over a `base` that it may correct. The base is shared and never copied."""

    def __init__(self, facts: GeneralFacts | DocumentFacts, base: "Knowledge | None" = None) -> None:
        self._layers: list[Knowledge] = [self, *(base._layers if base else ())]
        self._terms: dict[str, KnownTerm] = {}
        self._profiles: dict[str, tuple[str, str | None]] = {}  # each entity's type and gender
        self.only_mentions: bool = facts.only_mentions or bool(base and base.only_mentions)
        self.speakers: frozenset[str] = frozenset(
            [*(spelling(name, "speakers") for name in facts.speakers), *(base.speakers if base else ())]
        )
        self.turns = facts.turns if isinstance(facts, DocumentFacts) else []
        self.marked: list[Marked] = []
        self._apart: list[list[str | Marked]] = [*map(list, facts.apart), *(base._apart if base else ())]
        self._add_words(facts.words)
        for mention in [*facts.mentions, *(member for group in facts.apart for member in group)]:
            self._add_mention(mention)
        self._add_names(facts.names)
        self._places: dict[Hashable, list[Place]] = {}
        # New aliases may change who is who in the base's groups too.
        self._add_groups(self._apart if facts.names else self._apart[: len(facts.apart)])
        self._lengths: dict[str, set[int]] = {}  # of the terms that start with each character
        for term in self._terms:
            self._lengths.setdefault(term[0], set()).add(len(term))

    def _add_words(self, lines: list[str]) -> None:
        for number, line in enumerate(lines):
            entry = dictionary_entry(line, "words", number)
            # One character is whole anyway, and to cut around it would break every word that has it.
            if entry and (len(entry[0]) > 1 or entry[1]):
                word = spelling(entry[0])
                known = self.term(word) or KnownTerm(is_mention=False)
                self._terms[word] = known._replace(
                    type=entry[1] or known.type, is_mention=known.is_mention or bool(entry[1]), is_word=True
                )

    def _add_mention(self, mention: str | Marked) -> None:
        if isinstance(mention, Marked):
            self.marked.append(mention)
        else:
            text = spelling(mention, "mentions")
            self._terms[text] = (self.term(text) or KnownTerm())._replace(is_mention=True)

    def _add_names(self, names: dict[str, Profile | str]) -> None:
        owners: dict[str, str] = {}
        for name, stated in names.items():
            profile = Profile(stated) if isinstance(stated, str) else stated
            earlier = self.term(spelling(name, "names")) or KnownTerm()
            entity = earlier.entity or name
            found_type = name_type(profile.type, "names", name, "type") or earlier.type
            self._profiles[entity] = (
                found_type or ("PERSON" if profile.gender else ""),
                profile.gender or earlier.gender,
            )
            for alias in filter(SEVERAL_ALIASES.search, profile.aliases):
                advice = "list each by itself, or make it the entry's name if it is meant as one"
                raise KnowledgeError(
                    f"'{alias}' would be read as one alias; {advice}", "names", name, "aliases"
                )
            for written in (name, *profile.aliases):
                text = spelling(written, "names", name, "aliases")
                if owners.setdefault(text, name) != name:
                    problem = f"'{written}' stands for both '{owners[text]}' and '{name}'; keep it under one"
                    raise KnowledgeError(problem, "names", name, "aliases")
                # A firm's name keeps its words, so that 该公司 can still find the 公司 at its end.
                is_word = (
                    self._profiles[entity][0] in ("PERSON", "") or (self.term(text) or KnownTerm()).is_word
                )
                self._terms[text] = KnownTerm(entity, is_word=is_word)

    def _add_groups(self, groups: list[list[str | Marked]]) -> None:
        for number, group in enumerate(groups):
            if len(group) < 2:
                problem = "each item of `apart` lists two or more that differ, such as [贾宝玉, 甄宝玉]"
                raise KnowledgeError(problem, "apart", number)
            members: dict[Hashable, object] = {}
            for member in group:
                written = member if isinstance(member, str) else (member.start, member.end)
                key = self._identity(spelling(written)) if isinstance(written, str) else written
                if key in members:
                    problem = f"{members[key]} and {written} are the same, so they cannot stay apart"
                    raise KnowledgeError(problem, "apart", number)
                members[key] = written
            label = f"apart{len(self._layers)}.{number}"
            for position, each in enumerate(members):
                self._places.setdefault(each, []).append(Place(label, position, len(members)))

    def term(self, text: str) -> KnownTerm | None:
        """What the topmost layer says of a spelling."""
        for layer in self._layers:
            if term := layer._terms.get(text):
                if term.entity is None:
                    return term
                profiles = (each._profiles.get(term.entity) for each in self._layers)
                return KnownTerm(
                    term.entity, *next(filter(None, profiles)), is_word=term.is_word, entry=term.entity
                )
        return None

    def _identity(self, text: str) -> str:
        """One key for a name and all its aliases."""
        term = self.term(text)
        return term.entity if term and term.entity else text

    def with_rivals(self, term: KnownTerm, key: Hashable) -> KnownTerm:
        """The term, as the member of `apart` that this key stands for: its entity, spelling or span."""
        places = [place for layer in self._layers for place in layer._places.get(key, ())]
        if not places:
            return term
        return term._replace(
            keys=term.keys.union([key], *(place.sides() for place in places)),
            rivals=term.rivals.union(*(place.sides(opposite=True) for place in places)),
        )

    def occurrences(self, chars: str) -> Iterator[Span]:
        """Every place of a folded text that has a term, overlapping or not, in no order."""
        for layer in self._layers:
            terms, lengths = layer._terms, layer._lengths
            for start in [start for start, char in enumerate(chars) if char in lengths] if terms else ():
                for length in lengths[chars[start]]:
                    if chars[start : start + length] in terms and start + length <= len(chars):
                        yield start, start + length
