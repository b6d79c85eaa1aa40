"""The result that a file states, read with no model: one of ours, a labeller's key, or bare chains."""

from collections.abc import Iterator

import msgspec

from hansieve.document import Chains, Document, Dropped, Entity, Mention, Quote, Result, Span
from hansieve.formats.jsonl import JsonRecord, is_result
from hansieve.formats.labelled import LabelledEntity, key_of
from hansieve.formats.record import Record
from hansieve.layout import text_layout
from hansieve.lexicon import Lexicon


class _Link(msgspec.Struct, kw_only=True):
    sieve: str | None = None
    rule: str | None = None
    confidence: float | None = None


class _Mention(_Link):
    start: int
    end: int
    kind: str = ""
    antecedent: Span | None = None


class _Entity(msgspec.Struct):
    mentions: list[_Mention] = []
    name: str = ""
    type: str = ""
    aliases: tuple[str, ...] = ()
    gender: str = ""
    confidence: float = 1


class _Dropped(_Link):
    at: int
    name: str
    antecedent: Span


class _Quote(_Link):
    start: int
    end: int
    speaker: str | None = None
    speaker_span: Span | None = None
    addressee: str | None = None


def stated_result(record: Record) -> Result:
    document = record.document
    if not record.has_chains and (key := key_of(record, document.text)) is not None:
        return _from_key(document, key)
    entities = stated_entities(document, record.chains, record)
    if not (isinstance(record, JsonRecord) and is_result(record.fields)):
        return Result(document, entities)
    owners = {mention[:2]: entity for entity in entities for mention in entity.mentions}

    def owner(span: Span, name: str) -> Entity:
        """An entity with one written mention is not among the file's."""
        _check(record, *span)
        return owners.setdefault(
            span, Entity(name, "", (Mention(*span, document.text[slice(*span)], ""),), 1)
        )

    dropped, quotes = [], []
    for gap in record.field("dropped", list[_Dropped], "a list") if "dropped" in record.fields else ():
        _check(record, gap.at, gap.at)
        link = gap.antecedent, gap.sieve or "", gap.rule or "", gap.confidence or 0
        dropped.append(Dropped(gap.at, gap.name, *link, 0, False, owner(gap.antecedent, gap.name)))
    for each in record.field("quotes", list[_Quote], "a list") if "quotes" in record.fields else ():
        _check(record, each.start, each.end)
        speaker = owner(each.speaker_span, each.speaker or "") if each.speaker_span else None
        quotes.append(Quote(**msgspec.structs.asdict(each), entity=speaker))
    return Result(document, entities, tuple(dropped), tuple(quotes))


def _check(record: Record, start: int, end: int) -> None:
    if not 0 <= start <= end <= len(record.document.text):
        raise record.error(f'[{start}, {end}] in "dropped" or "quotes" is not in the text; resolve it again')


def stated_entities(document: Document, chains: Chains, record: Record) -> tuple[Entity, ...]:
    """The chains, with the names, links and rules that our own JSON lines give for them."""
    try:
        stated = msgspec.convert(record.fields.get("entities", []), list[_Entity])
    except (msgspec.ValidationError, UnicodeError):
        stated = []  # another tool's field of the same name
    owners = {(each.start, each.end): entity for entity in stated for each in entity.mentions}
    links = {(each.start, each.end): each for entity in stated for each in entity.mentions}

    def mention(span: Span) -> Mention:
        each = links.get(span) or _Mention(*span)
        link = each.antecedent, each.sieve, each.rule, each.confidence
        return Mention(each.start, each.end, document.text[slice(*span)], each.kind, False, *link)

    def entity(spans: list[Span]) -> Entity:
        each, mentions = owners.get(spans[0]) or _Entity(), tuple(map(mention, spans))
        name = each.name or mentions[0].text
        return Entity(name, each.type, mentions, each.confidence, each.aliases, each.gender)

    return tuple(entity(spans) for spans in sorted(map(sorted, chains)) if spans)


def _from_key(document: Document, key: list[LabelledEntity]) -> Result:
    text = document.text
    ends = {each.start: each.end for each in text_layout(text, Lexicon()).quotations}
    entities, dropped, quotes = [], [], []
    for labelled, entity in _labelled_entities(text, key):
        entities.append(entity)
        first = entity.mentions[0][:2]
        dropped += [Dropped(at, entity.name, first, "", "", 1, 1, False, entity) for at in labelled.dropped]
        quotes += [Quote(at, ends.get(at, at), entity.name, entity=entity) for at in labelled.quotes]
    dropped.sort(key=lambda each: each.at)
    quotes.sort(key=lambda each: each.start)
    return Result(document, tuple(entities), tuple(dropped), tuple(quotes))


def _labelled_entities(text: str, key: list[LabelledEntity]) -> Iterator[tuple[LabelledEntity, Entity]]:
    for labelled in sorted((each for each in key if each.mentions), key=lambda each: min(each.mentions)):
        mentions = tuple(Mention(*span, text[slice(*span)], "") for span in sorted(labelled.mentions))
        name, *aliases = labelled.spelt_names(text) or [mentions[0].text]
        yield labelled, Entity(name, labelled.type, mentions, 1, tuple(aliases))
