"""The predicate of which each mention is an argument."""

from bisect import bisect_left

from hansieve.mention.table import Mentions


def slots(mentions: Mentions) -> list[str | None]:
    """A mention's role with the word that governs it: its verb, or the noun that it possesses."""
    syntax = mentions.syntax
    verbs, nouns = syntax.tagged("verb"), syntax.tagged("common_noun")

    def slot(start: int, end: int, role: str) -> str | None:
        if role == "object":
            words, place = verbs, bisect_left(verbs, start) - 1
        elif role in ("subject", "possessor"):
            words = verbs if role == "subject" else nouns
            place = bisect_left(words, end)
        else:
            return None
        is_near = 0 <= place < len(words) and syntax.sentence_of[words[place]] == syntax.sentence_of[start]
        return f"{role} {syntax.words[words[place]]}" if is_near else None

    return [slot(*span, role) for span, role in zip(mentions.spans, mentions["role"], strict=True)]
