"""All that the second pass needs of a resolved document. It holds names and counts, and none of the text."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from msgspec import Struct

from hansieve.document import PROPER_TYPES, Entity, Result

MEETS, SPEAKS_TO = "meets", "speaks_to"
_SCENE_CHARS = 500  # a longer paragraph counts as several, or a text without line ends would tie everyone
_AROUND_A_NAME = "\"'“”‘’「」『』 \t\u3000"


class Use(Struct, array_like=True):
    """How many mentions say a name, and where the first and the last of them start."""

    count: int
    first: int
    last: int


class EntityProfile(Struct, array_like=True):
    names: dict[str, Use]  # the entity's own name comes first
    type: str
    gender: str
    mentions: int
    quotations: int


class DocumentProfile(Struct, array_like=True):
    id: str
    entities: list[EntityProfile]
    ties: list[tuple[str, int, int, int]]  # the kind, two indices of `entities`, and a count


def profile_of(result: Result, name: str) -> DocumentProfile:
    """The result should have its singletons: one mention here may be joined by others elsewhere."""
    entities = _named(result)
    spoken = Counter(id(quote.entity) for quote in result.quotes)
    profiles = [
        EntityProfile(_uses(each), each.type, each.gender, len(each.mentions), spoken[id(each)])
        for each in entities
    ]
    ties = Counter([*_meetings(result, entities), *_addresses(result, entities)])
    return DocumentProfile(_encodable(name), profiles, [(*tie, count) for tie, count in ties.items()])


def _named(result: Result) -> list[Entity]:
    """Without the scraps of longer names, such as the 曹 of 曹先生, that are mentioned nowhere else."""
    named = [each for each in result.entities if each.type in PROPER_TYPES and _spelt(each.name)]
    longer = {
        (mention.start + at, mention.start + at + len(name))
        for entity in named
        for mention in entity.mentions
        for name in (entity.name, *entity.aliases)
        if (at := mention.text.rfind(name)) >= 0
    }
    inside = {(at, end) for start, stop in longer for at, end in _pieces(start, stop)}
    return [
        each
        for each in named
        if len(each.mentions) > 1 or (len(each.name) > 1 and each.mentions[0][:2] not in inside)
    ]


def _pieces(start: int, end: int) -> Iterator[tuple[int, int]]:
    for cut in range(start + 1, end):
        yield from ((start, cut), (cut, end))


def _uses(entity: Entity) -> dict[str, Use]:
    starts: dict[str, list[int]] = {name: [] for name in (entity.name, *entity.aliases)}
    longest_first = sorted(starts, key=len, reverse=True)
    for mention in entity.mentions:
        if said := next((name for name in longest_first if name in mention.text), None):
            starts[said].append(mention.start)
    # A name that the user gave may be nowhere in the text.
    opening = [entity.mentions[0].start]
    return {
        _spelt(name): Use(len(places), min(places or opening), max(places or opening))
        for name, places in starts.items()
        if _spelt(name)
    }


def _spelt(name: str) -> str:
    return _encodable(name.strip().strip(_AROUND_A_NAME).strip())


def _encodable(text: str) -> str:
    """A lone surrogate can only have come from a JSON escape, and is spelt as one again."""
    return text.encode(errors="backslashreplace").decode()


def _meetings(result: Result, entities: Sequence[Entity]) -> Iterator[tuple[str, int, int]]:
    """Each two entities, once for every paragraph that mentions both."""
    paragraphs = (result.layout and result.layout.paragraphs) or result.document.sentences or []
    starts = [0, *(start for start, _ in paragraphs)]
    scenes: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
    for number, entity in enumerate(entities):
        for mention in entity.mentions:
            start = starts[bisect_right(starts, mention.start) - 1]
            scenes[start, (mention.start - start) // _SCENE_CHARS].add(number)
    for present in scenes.values():
        yield from ((MEETS, one, other) for one, other in combinations(sorted(present), 2))


def _addresses(result: Result, entities: Sequence[Entity]) -> Iterator[tuple[str, int, int]]:
    speakers = {id(entity): number for number, entity in enumerate(entities)}
    addressees = {entity.name: number for number, entity in enumerate(entities)}
    for quote in result.quotes:
        if id(quote.entity) in speakers and quote.addressee in addressees:
            yield SPEAKS_TO, speakers[id(quote.entity)], addressees[quote.addressee]
