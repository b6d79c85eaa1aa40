"""What "the former" and "the latter" stand for. That takes counting, at which a network is poor."""

from bisect import bisect_left
from collections.abc import Iterator

from hansieve.mention.table import Mentions

_LIKELY_MENTION = 0.3
_SENTENCES_BACK, _ROWS_BACK = 2, 60


def one_of_joined(mentions: Mentions) -> Iterator[tuple[int, int]]:
    """The anaphor is 前者 or 后者, and the antecedent that one of the last two which a conjunction joins."""
    former, latter = (mentions.lexicon.lists[name] for name in ("former_words", "latter_words"))
    for row, text in enumerate(mentions["text"]):
        if (text in former or text in latter) and (two := _last_joined(mentions, row)):
            yield row, two[text in latter]


def _last_joined(mentions: Mentions, anaphor: int) -> tuple[int, int] | None:
    rows, spans = _shortly_before(mentions, anaphor), mentions.text_spans
    joint = mentions.lexicon.pattern("between_two").fullmatch
    joined = [
        (one, other)
        for one in rows
        for other in rows
        if spans[one][1] < spans[other][0] and joint(mentions.layout.folded, spans[one][1], spans[other][0])
    ]
    return max(joined, key=lambda two: spans[two[0]][1], default=None)


def _shortly_before(mentions: Mentions, anaphor: int) -> list[int]:
    """The likely names and nouns there, the likeliest first."""
    sentences, chances, kinds = mentions["sentence"], mentions["network_mention"], mentions["kind"]
    first = max(bisect_left(sentences, sentences[anaphor] - _SENTENCES_BACK), anaphor - _ROWS_BACK)
    rows = [row for row in range(first, anaphor) if kinds[row] in ("name", "nominal")]
    return sorted((row for row in rows if chances[row] > _LIKELY_MENTION), key=lambda row: -chances[row])
