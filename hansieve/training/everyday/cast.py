"""Gives the people of a lesson new names, so that the network cannot get by on knowing a novel's cast."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hansieve.lexicon import Lexicon
from hansieve.models.everyday.shortlist import TYPES
from hansieve.training.everyday.lessons import PageLesson

_PERSON = TYPES.index("PERSON")
_LONGEST_CHINESE_NAME = 3
_FEWEST_CHARS = 20  # in a pool; a smaller one would only teach those few
_ORDINARY_SHARE = 0.15  # of new characters come from any given name, whatever its bearer's gender
Pool = tuple[str, int]  # a character's part in a name, and for a given name the gender


class Recaster:
    """Swaps characters one for one, so that every span still holds and short forms follow their names."""

    def __init__(self, lessons: Sequence[PageLesson], lexicon: Lexicon) -> None:
        lists = lexicon.lists
        self._surnames = lists["surnames"]
        self._kept = frozenset("".join([*lists["titles"], *lists["male_words"], *lists["female_words"]]))
        self._kept = (self._kept - self._surnames) | lists["name_affixes"]
        seen = {(name, gender) for lesson in lessons for name, gender in self._people(lesson)}
        self._pools: dict[Pool, list[str]] = defaultdict(list)
        for name, gender in sorted(seen):
            for char, pool in self._parts(name, gender):
                self._pools[pool].append(char)
        self._given = [char for (part, _), chars in self._pools.items() if part == "given" for char in chars]

    def __call__(self, lesson: PageLesson, chance: random.Random) -> PageLesson:
        people = list(dict.fromkeys(self._people(lesson)))
        new: dict[str, str] = {}
        for name, gender in sorted(people, key=lambda each: -len(each[0])):
            for char, pool in self._parts(name, gender):
                is_ordinary = pool[0] == "given" and chance.random() < _ORDINARY_SHARE
                chars = self._given if is_ordinary else self._pools[pool]
                if len(chars) >= _FEWEST_CHARS and (other := chance.choice(chars)) not in new.values():
                    new.setdefault(char, other)
        table, text = str.maketrans(new), lesson.page.chars
        renamed = list(text)
        for start, end in self._name_spans(lesson):
            renamed[start:end] = text[start:end].translate(table)
        for name, _ in people:  # where it is no mention, as in the name of a family or a shop
            start = -1
            while len(name) > 1 and (start := text.find(name, start + 1)) >= 0:
                renamed[start : start + len(name)] = name.translate(table)
        return replace(lesson, page=replace(lesson.page, chars="".join(renamed)))

    def _parts(self, name: str, gender: int) -> Iterator[tuple[str, Pool]]:
        is_chinese = name[0] in self._surnames or name[0] in self._kept or len(name) == 2
        stem = [char for char in name if char not in self._kept and char.isalpha() and not char.isascii()]
        for char in stem:
            if len(stem) > _LONGEST_CHINESE_NAME or not is_chinese:
                yield char, ("foreign", 0)
            elif char == stem[0] and char in self._surnames:
                yield char, ("surname", 0)
            else:
                yield char, ("given", gender)

    def _name_spans(self, lesson: PageLesson) -> list[tuple[int, int]]:
        named = lesson.labels[(lesson.labels["type"] == _PERSON) & (lesson.labels["first"] >= 0)]
        return list(zip(named["start"] + named["first"], named["start"] + named["last"] + 1, strict=True))

    def _people(self, lesson: PageLesson) -> Iterator[tuple[str, int]]:
        genders = lesson.labels["gender"][(lesson.labels["type"] == _PERSON) & (lesson.labels["first"] >= 0)]
        for (start, end), gender in zip(self._name_spans(lesson), genders.tolist(), strict=True):
            yield lesson.page.chars[start:end], gender
