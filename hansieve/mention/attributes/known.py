"""What the user has said of a mention. Without such knowledge, every value is unknown."""

from itertools import compress

from hansieve.document import THING_TYPES, Span
from hansieve.knowledge.terms import KnownTerm, spelling
from hansieve.mention.table import Column, Mentions, attribute

_NOTHING = KnownTerm(is_mention=False)
_LONGEST_CORE = 60  # words


def _column(mentions: Mentions, field: str, unknown: object = None) -> Column:
    """One field of each mention's term. Most mentions have none, so only the others are visited."""
    terms = mentions["known_term"]
    column: Column = [unknown] * len(terms)
    for row in compress(range(len(terms)), terms):
        column[row] = getattr(terms[row], field) or unknown
    return column


@attribute("flag")
def known(mentions: Mentions) -> Column:
    """Whether the user gave this very span: as a mention, a name or an alias."""
    return list(map(mentions.known_spans.__contains__, mentions.spans))


@attribute("flag")
def contradicted(mentions: Mentions) -> Column:
    """Whether the span cuts across a given mention or misspells one, or is not given though all are."""
    known, given = mentions.known, mentions.known_spans
    if known and known.only_mentions:
        return [span not in given for span in mentions.spans]
    around: dict[int, list[Span]] = {}
    for start, end in given:
        for cut in range(start + 1, end):
            around.setdefault(cut, []).append((start, end))
    return [
        (start in around or end in around or (start, end - 1) in given)
        and (start, end) not in given
        and (
            any(its_end < end for _, its_end in around.get(start, ()))
            or any(its_start > start for its_start, _ in around.get(end, ()))
            or ((start, end - 1) in given and _swallows_last_word(mentions, row))
        )
        for row, (start, end) in enumerate(mentions.spans)
    ]


def _swallows_last_word(mentions: Mentions, row: int) -> bool:
    """Whether the span is taken whole for a personal name, whose last word is a single character."""
    is_name = mentions["name_type"][row] == "PERSON" and mentions["name"][row] == mentions["text"][row]
    return is_name and len(mentions.syntax.words[mentions.spans[row][1] - 1]) == 1


@attribute("flag")
def known_core(mentions: Mentions) -> Column:
    """The given mention that a longer phrase is about, as 郑海 is in 该公司总裁郑海. A list has none."""
    given, syntax = mentions.known_spans, mentions.syntax
    conjunctions, marks = mentions.lexicon.tags["conjunction"], mentions.lexicon.lists["list_marks"]
    starts: dict[int, list[int]] = {}
    for start, end in sorted(given):
        starts.setdefault(end, []).append(start)

    def core(start: int, end: int, head: int) -> Span | None:
        for its_end in {end, head + 1} & starts.keys():
            for its_start in starts[its_end]:
                if start <= its_start < start + _LONGEST_CORE:
                    is_list = any(
                        syntax.tags[word] in conjunctions or syntax.words[word] in marks
                        for word in range(start, its_start)
                    )
                    return None if is_list else (its_start, its_end)
        return None

    return [
        core(*span, head) if (span[1] in starts or head + 1 in starts) and span not in given else None
        for span, head in zip(mentions.spans, mentions["head_position"], strict=True)
    ]


@attribute("flag")
def known_term(mentions: Mentions) -> Column:
    """All that is known of a given mention, of a phrase about one, or of a speaker's 我 or name."""
    known = mentions.known
    given, cores = mentions.known_spans, mentions["known_core"]
    terms = list(map(given.get, mentions.spans))
    for row in compress(range(len(cores)), cores):  # bound by the same vetoes, but not linked as a name is
        terms[row] = given[cores[row]]._replace(entity=None)
    if not known or not known.speakers:
        return terms
    labels, colon = mentions.document.speakers or [], mentions.lexicon.pattern("colon")
    by_name = {spelling(label): term for label, term in known.speakers.items()}
    columns = (mentions[name] for name in ("text", "kind", "person", "marked_number", "quoted", "sentence"))
    for row, (text, kind, person, number, is_quoted, sentence) in enumerate(zip(*columns, strict=True)):
        if person == "first" and number == "singular" and not is_quoted:
            speaker = known.speakers.get(labels[sentence])
        else:
            is_label = mentions["is_speaker"][row] and colon.match(mentions["next_word"][row] or "")
            speaker = by_name.get(text) if kind == "name" or is_label else None
        if speaker and not (own := terms[row] or _NOTHING).entity:
            terms[row] = speaker._replace(keys=speaker.keys | own.keys, rivals=speaker.rivals | own.rivals)
    return terms


@attribute()
def known_entity(mentions: Mentions) -> Column:
    """The user's name for what the mention stands for."""
    return _column(mentions, "entity")


@attribute()
def known_entry(mentions: Mentions) -> Column:
    """The entry of `names` that the mention is, or is about."""
    return _column(mentions, "entry")


@attribute()
def known_speaker(mentions: Mentions) -> Column:
    """The user's name for it, if that is one of the given speakers."""
    known = mentions.known
    speakers = {term.entity for term in known.speakers.values()} if known else set()
    return [entity if entity in speakers else None for entity in mentions["known_entity"]]


@attribute()
def known_type(mentions: Mentions) -> Column:
    """The name's type, if the user gave it."""
    return _column(mentions, "type")


@attribute(values=("person", "thing"))
def known_class(mentions: Mentions) -> Column:
    """Whether that type is a person's, or that of a named thing such as a firm, a place or a product."""
    return list(map((dict.fromkeys(THING_TYPES, "thing") | {"PERSON": "person"}).get, mentions["known_type"]))


@attribute(values=("male", "female"))
def known_gender(mentions: Mentions) -> Column:
    """The gender that the user gave to the name."""
    return _column(mentions, "gender")


@attribute("set")
def known_as(mentions: Mentions) -> Column:
    """The members of `apart` that the mention is, and their sides in its groups."""
    return _column(mentions, "keys", _NOTHING.keys)


@attribute("set")
def known_rivals(mentions: Mentions) -> Column:
    """The opposite sides: every other member of those groups is on one of them."""
    return _column(mentions, "rivals", _NOTHING.rivals)
