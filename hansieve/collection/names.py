"""What a name's spelling tells, with no text around it. Every name here is folded."""

from collections.abc import Iterator

from hansieve.lexicon import Lexicon

PERSON = "PERSON"


class NameForms:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lists, self._partial = lexicon.lists, lexicon.pattern("partial_name")
        self._genders = {
            word: gender
            for gender in ("male", "female")
            for word in self._lists[f"{gender}_words"] | self._lists[f"{gender}_titles"]
        }
        self._titles = self._lists["titles"].union(self._genders, self._lists["offices"])

    def split(self, name: str) -> tuple[str, str]:
        """Into the name proper and its longest title, which may be none: 刘四 and 爷."""
        cut = next((cut for cut in range(1, len(name)) if name[cut:] in self._titles), len(name))
        return name[:cut], name[cut:]

    def surname(self, name: str) -> str:
        name = self._unfamiliar(name)
        return next((name[:length] for length in (2, 1) if name[:length] in self._lists["surnames"]), "")

    def title(self, name: str) -> str:
        return self.split(name)[1]

    def gender(self, name: str) -> str:
        return self._genders.get(self.title(name), "")

    def generation(self, name: str) -> str:
        title = self.title(name)
        return next((each for each in ("senior", "junior") if title in self._lists[f"{each}_titles"]), "")

    def has_office(self, name: str) -> bool:
        """Whether it is a surname and a post, as 王经理 is."""
        proper, title = self.split(name)
        return title in self._lists["offices"] and proper in self._lists["surnames"]

    def is_full(self, name: str, name_type: str) -> bool:
        """Whether it would mean the same to a reader of another document."""
        if self._partial.fullmatch(name) or self.has_office(name):
            return False
        if name_type != PERSON:
            return True
        name = self.split(name)[0]
        is_foreign = set(name) <= self._lists["transliteration_chars"]
        if self._unfamiliar(name) != name and len(name) <= 3 and not is_foreign:
            return False
        surname = self.surname(name)
        is_bare = surname and name.removeprefix(surname) in ("", *self._lists["name_affixes"])  # 王老, 张三
        if is_bare or self._partial.fullmatch(name):
            return False
        return bool(surname) or is_foreign or len(name) > 2

    def is_short_for(self, name: str, other: str) -> bool:
        """Without its title, it is some of the other's characters in order: 北大, 王经理 for 王建国."""
        remaining = iter(other)
        return all(char in remaining for char in self._unfamiliar(self.split(name)[0]))

    def are_alike(self, name: str, other: str) -> bool:
        return self.is_short_for(name, other) or self.is_short_for(other, name)

    def without_suffix(self, name: str) -> Iterator[str]:
        """远航科技 for 远航科技有限公司, and 杭州 for 杭州市."""
        suffixes = self._lists["legal_forms"], self._lists["place_suffixes"]
        return (name[:cut] for cut in range(2, len(name)) if any(name[cut:] in each for each in suffixes))

    def without_title(self, name: str) -> Iterator[str]:
        """刘四 for 刘四爷. A bare surname is anyone's, and 刘四嫂 is not 刘四 but his wife."""
        proper, title = self.split(name)
        if title and title not in self._lists["relatives_titles"] and proper != self.surname(name):
            yield proper

    def without_surname(self, name: str) -> Iterator[str]:
        """晓雯 for 林晓雯, and each part of 约翰·史密斯."""
        for separator in self._lists["name_separators"]:
            yield from (part for part in name.split(separator) if part != name and len(part) > 1)
        rest = name.removeprefix(self.surname(name))
        if rest != name and len(rest) > 1 and rest not in self._titles:
            yield rest

    def _unfamiliar(self, name: str) -> str:
        """Without the prefix of 老王 or 小福子. That of 老二 is part of the name."""
        has_prefix = name[0] in self._lists["familiar_prefixes"]
        return name[1:] if has_prefix and (len(name) > 2 or name[1:] in self._lists["surnames"]) else name
