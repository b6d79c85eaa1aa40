"""Other tools' tags and word splitting as the Treebank's, by the tables in `tagsets.yaml`."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from hansieve.lexicon.folding import fold


class Token(NamedTuple):
    form: str
    upos: str
    xpos: str


class Tagged(NamedTuple):
    tags: list[str]
    joins: list[int]  # the tokens that continue the word before them; a word's tag is its last token's


@cache
def _tables() -> Any:
    return yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CBaseLoader)


@cache
def _inverted(table: str) -> dict[str, str]:
    return {key: value for value, keys in _tables()[table].items() for key in keys.split()}


@cache
def listed(name: str) -> tuple[str, ...]:
    return tuple(_tables()[name].split())


def universal_tag(treebank_tag: str) -> str:
    return _inverted("universal").get(treebank_tag, "X")


def treebank_tags(sentences: Sequence[Sequence[Token]]) -> Tagged | None:
    """None if the tokens' XPOS are missing, or are mostly of neither tag set."""
    own = [token.xpos for sentence in sentences for token in sentence]
    if _inverted("universal").keys() >= set(own):
        return Tagged(own, [])
    gsd, treebank = (sum(map(_inverted(table).__contains__, own)) for table in ("gsd", "universal"))
    if 2 * max(gsd, treebank) <= len(own):
        return None
    if treebank > gsd:
        return Tagged(own, [])
    tagged = Tagged([], [])
    for sentence in sentences:
        for before, token in zip([None, *sentence], sentence, strict=False):
            tag = _from_gsd(token)
            if before and (whole := _joined(before, tagged.tags[-1], token, tag)):
                tagged.joins.append(len(tagged.tags))
                tag = whole
            tagged.tags.append(tag)
    return tagged


def _from_gsd(token: Token) -> str:
    find, (form, upos, xpos) = _inverted("gsd").get, token
    return (
        find(f"{xpos}/{fold(form)}")
        or find(f"{xpos}/{upos}")
        or find(xpos)
        or find(upos)
        or listed("mark")[0]
    )


def _joined(before: Token, tag_before: str, token: Token, tag: str) -> str | None:
    """The tag of the word that the two tokens make, if they make one."""
    mark, name, number, date = (listed(each)[0] for each in ("mark", "name", "number", "date"))
    if mark in (tag_before, tag):
        return None
    if token.xpos in listed("suffixes"):
        return name if tag_before == name and fold(token.form) in listed("name_suffixes") else tag
    if tag_before == number and before.form.isnumeric() and fold(token.form) in listed("date_units"):
        return (
            date
            if before.form.isdigit() or token.form not in listed("years") or len(before.form) == 4
            else None
        )
    return tag if before.xpos in listed("prefix") and fold(before.form) in listed("prefixes") else None
