"""Syntactic relations between mentions. Each yields pairs of rows: an anaphor, then its antecedent."""

from collections.abc import Callable, Iterable, Iterator

from hansieve.document import Span
from hansieve.mention import counting, dialogue
from hansieve.mention.table import Mentions

Pairs = Iterator[tuple[int, int]]
_SHORTENED_TYPES = ("ORG", "EVENT", "LAW", "FAC", None)
_MOST_NAMES = 50  # earlier names that an acronym is compared with
_DEEPEST_NESTING = 16  # enclosing mentions that are compared with one mention


def _rows(mentions: Mentions, pairs: Iterable[tuple[Span | None, Span | None]]) -> Pairs:
    row_at = mentions.row_at
    for anaphor, antecedent in pairs:
        if anaphor in row_at and antecedent in row_at and anaphor != antecedent:
            yield row_at[anaphor], row_at[antecedent]


def nested(mentions: Mentions) -> Pairs:
    """The anaphor lies inside the antecedent."""
    enclosing: list[tuple[int, int]] = []
    for row, (start, end) in enumerate(mentions.spans):
        while enclosing and enclosing[-1][1] <= start:
            enclosing.pop()
        for outer, outer_end in enclosing[-_DEEPEST_NESTING:]:
            if end <= outer_end:
                yield row, outer
        enclosing.append((row, end))


def overlapping(mentions: Mentions) -> Pairs:
    """The anaphor starts inside the antecedent and ends after it."""
    spans = mentions.spans
    for row, (_, end) in enumerate(spans):
        for later in range(row + 1, min(len(spans), row + _DEEPEST_NESTING)):
            if spans[later][0] >= end:
                break
            if spans[later][1] > end:
                yield later, row


def conjunct(mentions: Mentions) -> Pairs:
    """The antecedent is a list, and the anaphor one of its parts."""
    return _rows(
        mentions, [(part, whole) for whole, parts in mentions.syntax.conjuncts.items() for part in parts]
    )


def apposition(mentions: Mentions) -> Pairs:
    """The antecedent is a title and then a name, and the anaphor is that title."""
    names, heads = mentions.names.ending_at, mentions["head_position"]
    titled = [
        (mentions.spans[row], names[heads[row]]) for row, title in enumerate(mentions["title"]) if title
    ]
    return _rows(mentions, [((whole[0], name.start), whole) for whole, name in titled])


def own_title(mentions: Mentions) -> Pairs:
    """The anaphor lies inside the antecedent, just before its name: 会长 in 台协会长张梅良."""
    names, heads, spans = mentions.names.ending_at, mentions["head_position"], mentions.spans
    for inner, outer in nested(mentions):
        if (name := names.get(heads[outer])) and spans[inner][1] == name.start:
            yield inner, outer


def copula(mentions: Mentions) -> Pairs:
    """The antecedent 是 the anaphor."""
    syntax = mentions.syntax
    verbs = [(verb, syntax.node_over(verb)) for verb in syntax.tagged("copula")]
    return _rows(
        mentions,
        [
            ((verb + 1, syntax.trees.ends[node]), syntax.subject_before(verb))
            for verb, node in verbs
            if node >= 0
        ],
    )


def acronym(mentions: Mentions) -> Pairs:
    """The anaphor shortens the name of the organisation or event that is the antecedent: 北大, 北京大学."""
    suffixes = mentions.lexicon.lists["organisation_suffixes"]
    latest: dict[str, int] = {}
    by_char: dict[str, list[str]] = {}
    for row, (name, name_type) in enumerate(zip(mentions["name"], mentions["name_type"], strict=True)):
        if not name or len(name) < 2 or name_type not in _SHORTENED_TYPES:
            continue
        if name == mentions["text"][row]:
            for longer in by_char.get(name[0], [])[-_MOST_NAMES:]:
                if _shortens(name, longer, suffixes):
                    yield row, latest[longer]
        if name not in latest:
            for char in set(name):
                by_char.setdefault(char, []).append(name)
        latest[name] = row


def _shortens(short: str, long: str, suffixes: frozenset[str]) -> bool:
    """Some of its characters in order; but 联合国 only begins 联合国安理会, and is another body."""
    if long.startswith(short):
        return long[len(short) :] in suffixes
    remaining = iter(long)
    return short not in long[:-1] and all(char in remaining for char in short)


def _pronouns(mentions: Mentions) -> list[tuple[Span, int]]:
    rows = zip(mentions.spans, mentions["head_position"], mentions["kind"], strict=True)
    return [(span, head) for span, head, kind in rows if kind == "pronoun"]


def subject(mentions: Mentions) -> Pairs:
    """The anaphor is a pronoun, and the antecedent the nearest subject above it."""
    subject_before = mentions.syntax.subject_before
    return _rows(
        mentions, [(span, subject_before(head, inherited=True)) for span, head in _pronouns(mentions)]
    )


def co_argument(mentions: Mentions) -> Pairs:
    """The anaphor is a pronoun that is the object of a verb, and the antecedent the subject of its clause."""
    syntax, clause_of = mentions.syntax, mentions["clause"]
    pronouns = [
        (span, head)
        for span, head in _pronouns(mentions)
        if head and syntax.tags[head - 1] in mentions.lexicon.tags["before_object"]
    ]
    pairs = _rows(mentions, [(span, syntax.subject_before(head)) for span, head in pronouns])
    return (
        (one, other)
        for one, other in pairs
        if mentions["role"][one] == "object" and clause_of[one] == clause_of[other]
    )


def spoken_by(mentions: Mentions) -> Pairs:
    """The anaphor is a pronoun in a quotation that the antecedent utters."""
    voices = mentions.speech.voices
    return _rows(mentions, [(span, voices[head].speaker_span) for span, head in _pronouns(mentions)])


def spoken_to(mentions: Mentions) -> Pairs:
    """The anaphor is a pronoun in a quotation that is addressed to the antecedent."""
    voices = mentions.speech.voices
    return _rows(mentions, [(span, voices[head].addressee_span) for span, head in _pronouns(mentions)])


def describes(mentions: Mentions) -> Pairs:
    """The antecedent is a mention that the user gave, and the anaphor a longer phrase about it."""
    cores = zip(mentions.spans, mentions["known_core"], strict=True)
    return _rows(mentions, [(span, core) for span, core in cores if core])


RELATIONS: dict[str, Callable[[Mentions], Pairs]] = {
    relation.__name__: relation
    for relation in (
        nested,
        overlapping,
        conjunct,
        apposition,
        own_title,
        copula,
        acronym,
        subject,
        spoken_by,
        spoken_to,
        describes,
        co_argument,
        counting.one_of_joined,
        dialogue.in_quotation,
        dialogue.in_turn,
        dialogue.speech_tag,
        dialogue.acts_next,
        dialogue.reply,
        dialogue.other_section,
    )
}
