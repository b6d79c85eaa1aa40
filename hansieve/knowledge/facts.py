"""Knowledge as users state it. It has one shape in a config, in a call and in a JSON record."""

import re
from collections.abc import Mapping
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from hansieve.document import NAME_TYPES
from hansieve.errors import HansieveError, unknown

Stated = Mapping[str, Any]
TYPE_SYNONYMS = {"PER": "PERSON", "ORGANIZATION": "ORG", "LOCATION": "LOC"}
_JIEBA_TYPES = {"nr": "PERSON", "nrt": "PERSON", "nrfg": "PERSON", "ns": "GPE", "nt": "ORG"}
_JIEBA_ENTRY = re.compile(r"(.+?)(?:\s+(\d+))?(?:\s+([a-z]+|N[RST]))?")
# jieba would take any of these lines for one long word, which no text has.
_STRAY_COLUMN = re.compile(
    r"""^["“] | \t
    | [\s,，;；/|]"? (?:n[rstz]|nrt|nrfg|PER|PERSON|ORG|GPE|LOC) "?(?:$|[\s,，;；/|])  # a name's tag
    | [^\x00-\u024f] (?: [,，;；/|]\s*(?:\d+|[a-z]{1,2})(?:$|[\s,，;；/|])  # no space before the count or tag
                     | \s+(?:n|v|vn)$ )  # a tag before the count
    """,
    re.VERBOSE,
)
_TWO_WORDS = re.compile(r"[^\x00-\u024f]\s(?:\S*\s)?[^\x00-\u024f]+$")  # with neither count nor tag
_MISPLACED = {
    "dictionaries": "`dictionaries` are read once, so give them to the Resolver or in a config",
    "turns": "`turns` point into one text, so give them with that text",
}


class KnowledgeError(HansieveError):
    """`where` is the path of keys to the faulty value, by which a config finds its line."""

    def __init__(self, problem: str, *where: str | int) -> None:
        super().__init__(problem)
        self.where = where


class Profile(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """One named person or thing."""

    type: str = ""
    gender: Literal["male", "female"] | None = None
    aliases: list[str] = []


class Marked(Struct, array_like=True, forbid_unknown_fields=True):
    """A mention at `text[start:end]`, with a type if it is a name."""

    start: int
    end: int
    type: str = ""


class Turn(Struct, array_like=True, forbid_unknown_fields=True):
    start: int
    end: int
    speaker: str


class Facts(Struct, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    names: dict[str, Profile | str] = {}  # a string is the type alone
    words: list[str] = []  # the lines of a jieba dictionary
    speakers: list[str] = []  # who may open a line with `名字：`
    only_mentions: bool = False


class GeneralFacts(Facts):
    """What holds for every document."""

    mentions: list[str] = []
    apart: list[list[str]] = []
    dictionaries: list[str] = []  # files, which are read into `words`


class DocumentFacts(Facts):
    """What holds for one document, and so may point into its text."""

    mentions: list[str | Marked] = []
    apart: list[list[str | Marked]] = []
    turns: list[Turn] = []


F = TypeVar("F", GeneralFacts, DocumentFacts)


def facts_of(stated: object, kind: type[F]) -> F:
    if not isinstance(stated, Mapping):
        raise KnowledgeError('knowledge is a mapping, such as {"names": {"贾宝玉": "PERSON"}}')
    for key in stated.keys() - kind.__struct_fields__:
        raise KnowledgeError(_MISPLACED.get(key) or unknown("kind of knowledge", key, kind.__struct_fields__))
    if isinstance(files := stated.get("dictionaries"), list | tuple):
        stated = {**stated, "dictionaries": list(map(str, files))}  # they may be Paths
    try:
        return msgspec.convert(stated, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise KnowledgeError(f"the knowledge has the wrong shape: {error}") from None


def name_type(written: str, *where: str | int) -> str:
    found = TYPE_SYNONYMS.get(written.upper(), written.upper())
    if found and found not in NAME_TYPES:
        raise KnowledgeError(f"unknown name type '{written}'; use one of {', '.join(NAME_TYPES)}", *where)
    return found


def dictionary_entry(line: str, *where: str | int) -> tuple[str, str] | None:
    """The word of `word [count] [tag]`, and its type if it is a name. To jieba, a count of 0 is no word."""
    match = _JIEBA_ENTRY.fullmatch(line.strip())
    if match is None or (match[2] and not int(match[2][:18])):
        return None
    if _STRAY_COLUMN.search(match[1]) or _TWO_WORDS.search(match[0]):
        advice = "write the word, then perhaps a count, then perhaps a tag, with spaces between"
        raise KnowledgeError(f"'{line.strip()}' is not a dictionary entry; {advice}", *where)
    return match[1], _JIEBA_TYPES.get((match[3] or "").lower(), "")
