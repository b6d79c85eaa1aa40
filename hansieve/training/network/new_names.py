"""Gives the people of a lesson new names, so that the network learns what a name looks like in context.

News repeats a few famous names, and a network that has only memorised those cuts 冯刚 into two words.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hansieve.lexicon import Lexicon
from hansieve.training.network.lessons import Lesson

_RENAMED_SHARE = 0.7  # of lessons
_ORDINARY_SHARE = 0.25  # of a given name's characters are everyday ones, which are the hard cases
_ORDINARY_CHARS = 1200
_FAMILIAR_SHARE = 0.3  # of two-character names become forms such as 小兰, 老周 and 周总


class Renamer:
    def __init__(self, lessons: Sequence[Lesson], labels: dict[str, list[str]]) -> None:
        self._task = list(labels).index("names")
        self._tags = {number: tag for number, tag in enumerate(labels["names"]) if tag.endswith("-PERSON")}
        self._surnames = sorted(name for name in Lexicon().lists["surnames"] if len(name) == 1)
        self._familiar = sorted(Lexicon().lists["familiar_forms"])
        names = [lesson.passage.chars[start:end] for lesson in lessons for start, end in self._people(lesson)]
        self._given = sorted({char for name in names if self._is_chinese(name) for char in name[1:]})
        counts = Counter(char for lesson in lessons for char in lesson.passage.chars if char.isalpha())
        self._ordinary = [char for char, _ in counts.most_common(_ORDINARY_CHARS)[50:] if not char.isascii()]

    def __bool__(self) -> bool:
        """False for a corpus that marks no Chinese names."""
        return bool(self._given and self._ordinary)

    def __call__(self, lesson: Lesson, chance: random.Random) -> Lesson:
        """Each name keeps its length, so every span still holds, and its short forms follow it."""
        if chance.random() > _RENAMED_SHARE:
            return lesson
        text, people = lesson.passage.chars, list(self._people(lesson))
        new: dict[str, str] = {}
        for name in filter(self._is_chinese, dict.fromkeys(text[start:end] for start, end in people)):
            surname = new.setdefault(name[0], chance.choice(self._surnames))
            pools = [self._ordinary if chance.random() < _ORDINARY_SHARE else self._given for _ in name[1:]]
            given = new[name[1:]] = "".join(map(chance.choice, pools))
            new[name] = surname + given
            if len(name) == 2 and chance.random() < _FAMILIAR_SHARE:
                new[name] = chance.choice(self._familiar).format(surname=surname, given=given)
        chars = list(text)
        for start, end in people:
            chars[start:end] = new.get(text[start:end], text[start:end])
        return replace(lesson, passage=replace(lesson.passage, chars="".join(chars)))

    def _is_chinese(self, name: str) -> bool:
        return 2 <= len(name) <= 3 and name[0] in self._surnames

    def _people(self, lesson: Lesson) -> Iterator[tuple[int, int]]:
        """The personal names that are one word."""
        tags = [self._tags.get(label) for label in lesson.words.labels[:, self._task].tolist()]
        for (start, end), tag, following in zip(
            lesson.words.spans.tolist(), tags, [*tags[1:], None], strict=False
        ):
            if tag == "B-PERSON" and following != "I-PERSON":
                yield start, end
