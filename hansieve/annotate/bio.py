"""Names as one tag a word: `B-TYPE` begins a name, `I-TYPE` continues it and `O` is outside."""

from collections.abc import Sequence

from hansieve.document import Name

OUTSIDE = "O"


def name_tags(names: Sequence[Name], length: int) -> list[str]:
    tags = [OUTSIDE] * length
    for start, end, name_type in names:
        tags[start:end] = [f"B-{name_type}"] + [f"I-{name_type}"] * (end - start - 1)
    return tags


def tagged_names(tags: Sequence[str]) -> list[Name]:
    """A name takes the type of its last word, which is its head."""
    names: list[Name] = []
    for word, tag in enumerate(tags):
        if tag != OUTSIDE:
            continues = tag[0] == "I" and names and names[-1].end == word
            names.append(Name(names.pop().start if continues else word, word + 1, tag[2:]))
    return names
