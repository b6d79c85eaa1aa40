"""Writes an entity's name for its pronouns, short references and dropped subjects, where that is safe."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from hansieve.document import EVERYDAY, NAMED_TYPES, Entity, Mention, Result, Span
from hansieve.errors import HansieveError, unknown
from hansieve.layout import span_around, text_layout
from hansieve.lexicon import Lexicon
from hansieve.lexicon.folding import fold

DEFAULT_CONFIDENCE = 0.8
_LONGEST_NOUN = 6  # words
UNITS = ("sentence", "paragraph")
Units = Literal["sentence", "paragraph"] | Sequence[Span]


class Edit(NamedTuple):
    """`replacement` takes the place of `text[start:end]`, which is empty for a dropped subject."""

    start: int
    end: int
    replacement: str
    confidence: float


def rewrite(
    result: Result, min_confidence: float = DEFAULT_CONFIDENCE, *, standalone: Units | None = None
) -> str:
    """The text with its safe edits made, and every other character as it was."""
    return edited(result.text, edits(result, min_confidence, standalone=standalone))


def edited(text: str, changes: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    parts = []
    for edit in changes:
        parts += [text[start : edit.start], edit.replacement]
        start = edit.end
    return "".join([*parts, text[start:end]])


def edits(
    result: Result, min_confidence: float = DEFAULT_CONFIDENCE, *, standalone: Units | None = None
) -> list[Edit]:
    """In text order, and never overlapping.

    With `standalone`, each unit names each of its entities once, at the first reference, and keeps the rest.
    """
    return Editor(result, min_confidence).edits(standalone)


def _apart(found: Iterable[Edit]) -> list[Edit]:
    kept: list[Edit] = []
    for edit in sorted(found):
        if not kept or kept[-1].end <= edit.start:
            kept.append(edit)
    return kept


class Editor:
    """Finds the edits that one result allows."""

    def __init__(self, result: Result, min_confidence: float, lexicon: Lexicon | None = None) -> None:
        if not 0 <= min_confidence <= 1:
            raise HansieveError(f"the minimum confidence is a probability from 0 to 1, not {min_confidence}")
        self._result, self._min_confidence = result, min_confidence
        self._lexicon = lexicon = lexicon or Lexicon()
        self._layout = layout = result.layout or text_layout(result.text, lexicon)
        self._titles = [found.span() for found in lexicon.pattern("title").finditer(layout.folded)]
        self._quotations = [each[:2] for each in layout.quotations if not each.is_inner]

    def edits(self, standalone: Units | None = None) -> list[Edit]:
        if standalone is not None:
            return _apart(edit for unit in self.standalone(self.units(standalone)) for edit in unit)
        found = [edit for entity in self._result.entities for edit in self.replacements(entity)]
        if len(self._layout.labels) > 1:  # a follow-up question often has no subject at all
            (last_turn,) = self.standalone([(self._layout.labels[-1][1], len(self._result.text))])
            found += [edit for edit in last_turn if edit.start == edit.end]
        return _apart(found)

    def units(self, units: str | Sequence[Span]) -> Sequence[Span]:
        if not isinstance(units, str):
            return units
        if units not in UNITS:
            raise HansieveError(unknown("unit", units, UNITS))
        sentences = self._result.document.sentences or []
        return sentences if units == "sentence" else self._layout.paragraphs or sentences

    def standalone(self, units: Sequence[Span]) -> list[list[Edit]]:
        """For each unit its edits. Units may overlap."""
        entities = {id(entity): entity for entity in self._result.entities}
        entities |= {id(each.entity): each.entity for each in self._result.dropped}
        offers = [(edit, key) for key, entity in entities.items() for edit in self.replacements(entity)]
        offers = sorted([*offers, *self._insertions()])
        namings = sorted(
            (mention.start, mention.end, key)
            for key, entity in entities.items()
            for mention in _namings(entity)
        )
        found = []
        for start, end in units:
            inside = namings[bisect_left(namings, (start,)) : bisect_left(namings, (end,))]
            named, own = {key for _, stop, key in inside if stop <= end}, []
            first, last = (
                bisect_left(offers, edge, key=lambda offer: offer[0].start) for edge in (start, end)
            )
            for edit, key in offers[first:last]:
                is_needless = edit.start == edit.end and self._continues(entities[key], edit.start, start)
                if key not in named and edit.end <= end and not is_needless:
                    named.add(key)
                    own.append(edit)
            found.append(_apart(own))
        return found

    def replacements(self, entity: Entity) -> Iterator[Edit]:
        namings = _namings(entity)
        for mention in entity.mentions:
            is_safe = (
                not mention.quoted
                and self._may_name(entity, namings, mention.start, mention.name_confidence)
                and self._is_replaceable(mention, entity)
                and not self._is_defined(mention, namings)
            )
            if is_safe:
                yield Edit(
                    mention.start, mention.end, entity.name + self._ending(mention), mention.name_confidence
                )

    def _insertions(self) -> Iterator[tuple[Edit, int]]:
        namings: dict[int, list[Mention]] = {}
        for each in self._result.dropped:
            key = id(each.entity)
            if key not in namings:
                namings[key] = _namings(each.entity)
            if not each.quoted and self._may_name(each.entity, namings[key], each.at, each.name_confidence):
                yield Edit(each.at, each.at, each.name, each.name_confidence), key

    def _continues(self, entity: Entity, gap: int, unit_start: int) -> bool:
        """Whether the gap's sentence has referred to the entity, after which a name reads as someone new."""
        before = bisect_left(entity.mentions, gap, key=lambda each: each.start)
        last = entity.mentions[before - 1].start if before else -1
        sentences = self._result.document.sentences or []
        return last >= unit_start and span_around(sentences, last) == span_around(sentences, gap)

    def _may_name(self, entity: Entity, namings: list[Mention], position: int, confidence: float) -> bool:
        """Only what a reader has already met is named, and never within speech or a title."""
        return (
            confidence >= self._min_confidence
            and bool(namings)
            and namings[0].end <= position
            and (entity.type in NAMED_TYPES or self._is_plain_noun(entity, namings[0]))
            and span_around(self._quotations, position) is None
            and span_around(self._titles, position) is None
        )

    def _is_plain_noun(self, entity: Entity, naming: Mention) -> bool:
        """Whether an entity without a proper name has a phrase that means the same when it is said again."""
        document, lexicon = self._result.document, self._lexicon
        if (
            document.genre != EVERYDAY
            or entity.type
            or lexicon.pattern("unrepeatable").search(fold(entity.name))
        ):
            return False
        first = bisect_left(document.words or [], (naming.start + naming.text.find(entity.name), 0))
        return not set((document.tags or [])[first : first + 1]).intersection(
            lexicon.tags["opens_cut_phrase"]
        )

    def _is_replaceable(self, mention: Mention, entity: Entity) -> bool:
        text, lists = self._folded(mention), self._lexicon.lists
        if text in lists["replaced_pronouns"]:
            # Under `everyday` the confidence covers the type, and people do write "he" for a song.
            is_measured = self._result.document.genre == EVERYDAY or text in lists["neutral_pronouns"]
            return is_measured or (text in lists["inanimate_pronouns"]) != (entity.type == "PERSON")
        is_short = mention.kind != "name" and self._lexicon.pattern("short_reference").fullmatch(text)
        return bool(is_short and (entity.type or self._is_shortened(text, fold(entity.name))))

    def _is_shortened(self, reference: str, name: str) -> bool:
        """Whether it keeps only the end of a longer noun, as "the script" does of "installation script"."""
        return len(name) > len(reference) and name.endswith(reference[-2:])

    def _is_defined(self, mention: Mention, namings: list[Mention]) -> bool:
        """Whether it stands right beside the name, where the text says what it means."""
        place = bisect_left(namings, mention.start, key=lambda each: each.start)
        is_apposed = self._lexicon.pattern("apposition").fullmatch
        for other in namings[max(place - 1, 0) : place + 1]:
            start, end = min(mention.end, other.end), max(mention.start, other.start)
            if start >= end or is_apposed(self._layout.folded, start, end):
                return True
        return False

    def _ending(self, mention: Mention) -> str:
        """A possessive pronoun needs a particle after the name, unless a verb or that particle follows."""
        ending = self._lexicon.pairs("possessives").get(self._folded(mention))
        if not ending:
            return ""
        document, folded = self._result.document, self._layout.folded
        words, tags, ends_noun = document.words or [], document.tags or [], self._lexicon.tags["after_phrase"]
        first = last = bisect_left(words, (mention.end, 0))
        if first < len(words) and folded[slice(*words[first])] in self._lexicon.lists["bare_relatives"]:
            return ""
        # A long noun may open with a verb, and then a copula follows it.
        shape = " ".join(tags[first : first + _LONGEST_NOUN])
        last += bool(self._lexicon.pattern("noun_with_verb").match(shape))
        while last < len(tags) and tags[last] not in ends_noun:
            last += 1
        has_own = last < len(tags) and folded.startswith(ending, words[last][0])
        return "" if first == last or has_own else ending

    def _folded(self, mention: Mention) -> str:
        return "".join(self._layout.folded[mention.start : mention.end].split())


def _namings(entity: Entity) -> list[Mention]:
    """The mentions from which a reader knows the entity."""
    return [
        each for each in entity.mentions if (each.kind == "name" if entity.type else entity.name in each.text)
    ]
