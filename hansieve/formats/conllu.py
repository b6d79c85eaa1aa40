"""CoNLL-U with CorefUD entities: ten columns a word, and a document from each `# newdoc` to the next."""

import hashlib
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from hansieve.boundaries import with_joined_words
from hansieve.document import Chains, Document, Dropped, Result, Span, distinct, text_spans, word_spans
from hansieve.errors import located
from hansieve.formats import corefud, identifiers
from hansieve.formats.brackets import BracketError
from hansieve.formats.conll import MAX_LINES
from hansieve.formats.record import Record, entities_with_dropped, sentence_words, tokenised
from hansieve.lexicon.tagsets import Token, treebank_tags, universal_tag

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
WORD_LINE = re.compile(r"1(?:-\d+)?(?:\t[^\t]*){9}$|1(?: +\S+){9}\s*$")
COMMENT = re.compile(
    r"\s*#\s*(newdoc(?:\s+id)?|global\.Entity|sent_id|text|speaker)\s*(?:=(.*))?$", re.I | re.S
)
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # a token of several words, or an empty node
# The last two name entities, so they cannot outlive the ones that they name.
_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=")
_DECLARATION = f"# global.Entity = {corefud.FIELDS}"
_DROPPED_SUBJECT = "\t_\t_\tPRON" + "\t_" * 6  # an empty node's columns after its id


class Row(NamedTuple):
    line: int  # in the record
    cells: list[str]


@dataclass
class Sentence:
    comments: dict[str, str] = field(default_factory=dict)
    words: list[Row] = field(default_factory=list)
    nodes: list[Row] = field(default_factory=list)  # the words and all other rows

    def empty_nodes(self, words_before: int) -> list[Row]:
        return [row for row in self.nodes if row.cells[ID].startswith(f"{words_before}.")]

    def empty_pronoun(self, words_before: int) -> Row | None:
        return next((row for row in self.empty_nodes(words_before) if row.cells[UPOS] == "PRON"), None)


def _comment(line: str) -> tuple[str, str]:
    """The key and the value of a comment that we read, or else two empty strings."""
    match = COMMENT.match(line)
    return (match[1].split()[0].lower(), (match[2] or "").strip()) if match else ("", "")


def read(lines: Iterable[str], source: str) -> Iterator["ConlluRecord"]:
    body: list[str] = []
    first, fields = 1, corefud.FIELDS
    ended = 0  # the length of the body up to its last word, or its `# newdoc` if it has no word
    for number, line in enumerate(lines, 1):
        if "#" in line and line.lstrip()[0] == "#":
            key, value = _comment(line)
            if key == "newdoc" and ended:
                # The comments just above it are the new document's.
                cut = next(
                    (
                        row
                        for row in range(ended, len(body))
                        if body[row - 1].isspace() and not body[row].isspace()
                    ),
                    len(body),
                )
                yield ConlluRecord(source, first, body[:cut], fields)
                body, first, ended = body[cut:], first + cut, 0
            ended = len(body) + 1 if key == "newdoc" else ended
            fields = value if key == "global.entity" else fields
        elif not line.isspace():
            ended = len(body) + 1
        body.append(line)
        if len(body) > MAX_LINES:
            raise located(source, number, f"the document has over {MAX_LINES:,} lines; add '# newdoc' lines")
    if any(map(str.strip, body)):
        yield ConlluRecord(source, first, body, fields)


class ConlluRecord(Record):
    def __init__(self, source: str, line: int, body: list[str], entity_fields: str) -> None:
        super().__init__(source, line, len(body))
        self.body = body
        self._entity_fields = entity_fields.split("-")

    @cached_property
    def _blocks(self) -> list[Sentence]:
        blocks = [Sentence()]
        for number, line in enumerate(self.body):
            sentence = blocks[-1]
            if line.isspace():
                blocks += [Sentence()] * bool(sentence.nodes)
            elif line.lstrip()[0] == "#":
                sentence.comments.setdefault(*_comment(line))
            else:
                row = Row(number, self._cells(line, number))
                sentence.nodes.append(row)
                if row.cells[ID] == str(len(sentence.words) + 1):
                    sentence.words.append(row)
                elif not _NOT_A_WORD.fullmatch(row.cells[ID]):
                    problem = f"word {len(sentence.words) + 1} should come here, not '{row.cells[ID]}'"
                    raise self.error(f"{problem}; a blank line goes between sentences", number)
        return blocks

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [block for block in self._blocks if block.words]

    def _cells(self, line: str, number: int) -> list[str]:
        cells = line.strip().split("\t")
        if len(cells) != 10 and len(cells := line.split()) != 10:
            problem = f"CoNLL-U has 10 columns, and this line has {len(cells)}; write _ in an empty one"
            raise self.error(problem, number)
        return cells

    @cached_property
    def tokenised(self) -> Document:
        """With the file's own words, to which its brackets belong."""
        name = identifiers.name_of(self._blocks[0].comments.get("newdoc", ""))
        speakers = [sentence.comments.get("speaker", "") for sentence in self.sentences]
        forms = [[row.cells[FORM] for row in sentence.words] for sentence in self.sentences]
        lines = [
            each.comments.get("text") or "".join(words)
            for each, words in zip(self.sentences, forms, strict=True)
        ]
        genre = identifiers.genre_of(name)
        return Document.from_text_and_words(
            "\n".join(lines),
            forms,
            name=name,
            genre=genre,
            speakers=speakers if any(speakers) else None,
            plain=not genre,
        )

    @cached_property
    def document(self) -> Document:
        tagged = treebank_tags(
            [
                [Token(cells[FORM], cells[UPOS], cells[XPOS].upper()) for _, cells in sentence.words]
                for sentence in self.sentences
            ]
        )
        if tagged is None:
            return self.tokenised
        return with_joined_words(replace(self.tokenised, tags=tagged.tags), tagged.joins)

    @cached_property
    def chains(self) -> Chains:
        return text_spans(self._entities.chains, self.tokenised.words or [])

    @property
    def heads(self) -> dict[Span, Span] | None:
        """Each mention's head, if the brackets have that field. Both are spans of the text."""
        if "head" not in self._entity_fields:
            return None
        words, heads = self.tokenised.words or [], self._entities.heads
        ends = [0, *(end for _, end in words)]  # an empty node is the place after the word before it
        places = [
            words[start] if start < end else (ends[start], ends[start]) for start, end in heads.values()
        ]
        return dict(zip(text_spans([list(heads)], words)[0], places, strict=True))

    @cached_property
    def _entities(self) -> corefud.Entities:
        cells, lines, words = [], [], 0
        for line, row in (node for sentence in self.sentences for node in sentence.nodes):
            if "-" not in row[ID]:  # a token of several words is no node
                start, words = words, words + row[ID].isdigit()
                found = [item for item in row[MISC].split("|") if item.startswith("Entity=")]
                cells.append(corefud.Cell(start, words, "".join(found).replace("Entity=", "")))
                lines.append(line)
        try:
            return corefud.read_entities(cells, self._entity_fields)
        except BracketError as error:
            raise self.error(str(error), lines[error.word]) from None

    @property
    def verbatim(self) -> str:
        return "".join(
            self._closed(self.body if "newdoc" in self._blocks[0].comments else self._opened(self.body))
        )

    @property
    def extras(self) -> Iterator[str]:
        rows = [cells for sentence in self.sentences for _, cells in sentence.nodes]
        for column, name in ((LEMMA, "lemmas"), (FEATS, "features"), (HEAD, "dependencies")):
            if any(cells[column] != "_" for cells in rows):
                yield name
        items = {item for cells in rows for item in cells[MISC].split("|")} - {"_", "SpaceAfter=No"}
        entities = "".join(item for item in items if item.startswith("Entity="))
        found = {
            "other MISC attributes": any(not item.startswith("Entity=") for item in items),
            "the types and heads of mentions": "-" in entities,
            "the gaps in discontinuous mentions": "[" in entities,
            "empty nodes and their mentions": any("." in cells[ID] for cells in rows),
            "multiword tokens": any("-" in cells[ID] for cells in rows),
            "comments": any(block.comments.keys() & {"", "sent_id"} for block in self._blocks),
        }
        yield from (name for name, is_there in found.items() if is_there)

    @property
    def _newline(self) -> str:
        return "\r\n" if self.body[0].endswith("\r\n") else "\n"

    def _opened(self, body: list[str]) -> list[str]:
        return [f"# newdoc{self._newline}", *body]

    def _closed(self, body: list[str]) -> list[str]:
        """Another document may follow it."""
        missing = (not body[-1].endswith(("\n", "\r"))) + (not body[-1].isspace())
        return [*body, self._newline * missing]

    def with_entities(self, result: Result) -> str:
        """The record's own lines with only their coreference changed, and a node for each dropped subject."""
        # Ids must differ across a whole file, whose documents are written by workers that never meet.
        seed = identifiers.numbered(f"{self.line}{self.tokenised.text}", self.namesakes)
        stamp = hashlib.blake2b(seed.encode(errors="replace"), digest_size=5).hexdigest()
        record = self._with_empty_nodes(result) if result.dropped else self
        return record._with_brackets(record._brackets(result, stamp))

    @cached_property
    def _firsts(self) -> list[int]:
        """The number of words before each sentence, and in all."""
        return list(accumulate((len(sentence.words) for sentence in self.sentences), initial=0))

    def _gaps(self, result: Result) -> dict[int, tuple[int, int]]:
        """For the offset of each dropped subject, its sentence and the words before it there."""
        words = self.tokenised.words or []
        following = {each.at: bisect_left(words, (each.at,)) for each in result.dropped}
        return {
            at: (number := bisect_right(self._firsts, word) - 1, word - self._firsts[number])
            for at, word in following.items()
            if word < len(words)
        }

    def _with_empty_nodes(self, result: Result) -> "ConlluRecord":
        """An empty pronoun that is already in the right place is used, so resolving twice adds nothing."""
        body = self.body.copy()
        for number, before in sorted(set(self._gaps(result).values()), reverse=True):
            sentence = self.sentences[number]
            if not sentence.empty_pronoun(before):
                others = sentence.empty_nodes(before)
                earlier = [*sentence.words[:before], *others]
                line = earlier[-1].line + 1 if earlier else sentence.nodes[0].line
                body.insert(line, f"{before}.{len(others) + 1}{_DROPPED_SUBJECT}{self._newline}")
        if len(body) == len(self.body):
            return self
        record = ConlluRecord(self.source, self.line, body, corefud.FIELDS)
        record.tokenised = self.tokenised
        return record

    def _with_brackets(self, entities: dict[int, str]) -> str:
        body = self.body.copy()
        for line, cells in (node for sentence in self.sentences for node in sentence.nodes):
            if line in entities or any(map(cells[MISC].__contains__, _COREFERENCE)):
                kept = [item for item in cells[MISC].split("|") if not item.startswith(_COREFERENCE)]
                items = [f"Entity={entities[line]}"] if line in entities else []
                before, _, after = body[line].rpartition(cells[MISC])
                body[line] = (
                    before + ("|".join(items + [each for each in kept if each != "_"]) or "_") + after
                )
        body = body if "newdoc" in self._blocks[0].comments else self._opened(body)
        return "".join(self._closed(list(self._declared(body))))

    def _declared(self, body: list[str]) -> Iterator[str]:
        """With the names of our brackets' fields in place of the file's own."""
        for line in body:
            key = _comment(line)[0] if "#" in line else ""
            if key != "global.entity":
                yield line
            if key == "newdoc":
                yield _DECLARATION + self._newline

    def _brackets(self, result: Result, stamp: str) -> dict[int, str]:
        """By line. They are placed among the nodes, since a mention's head counts its empty ones too."""
        words = [row for sentence in self.sentences for row in sentence.words]
        lines = [
            line for sentence in self.sentences for line, cells in sentence.nodes if "-" not in cells[ID]
        ]
        nodes, gaps = {line: node for node, line in enumerate(lines)}, self._gaps(result)
        entities = entities_with_dropped(result)
        written = [[(each.start, each.end) for each in entity.mentions] for entity, _ in entities]
        chains = distinct(word_spans(written, self.tokenised.words or []))
        mentions = []
        for number, ((entity, dropped), spans) in enumerate(zip(entities, chains, strict=True), 1):
            places = [  # the first row, the last and the head
                (words[start], words[end - 1], words[start + _head(words[start:end])])
                for start, end in spans
                # CorefUD has no mention that leaves its sentence.
                if end <= self._firsts[bisect_right(self._firsts, start)]
            ]
            for sentence, before in {gaps[each.at] for each in dropped if each.at in gaps}:
                if row := self.sentences[sentence].empty_pronoun(before):
                    places.append((row, row, row))
            name, kind = f"d{stamp}.e{number}", corefud.TYPES.get(entity.type, "")
            mentions += [
                corefud.Described((nodes[first.line], nodes[last.line] + 1), name, kind, nodes[head.line])
                for first, last, head in places
            ]
        return {lines[node]: cell for node, cell in corefud.write_entities(mentions).items()}


def _head(words: Sequence[Row]) -> int:
    """The last word that depends on none of the others, punctuation aside."""
    inside = {cells[ID] for _, cells in words}
    ranks = [(cells[UPOS] != "PUNCT", cells[HEAD] not in inside, n) for n, (_, cells) in enumerate(words)]
    return max(ranks)[2]


def write(record: Record, result: Result) -> str:
    if not isinstance(record, ConlluRecord):
        document = tokenised(result)
        key = identifiers.numbered(identifiers.key_of(document.name, record.line), record.namesakes)
        lines = list(_lines(document, key, result.dropped))
        built = ConlluRecord(record.source, record.line, lines, corefud.FIELDS)
        built.tokenised = document  # the result's spans are of this text
        built.namesakes = record.namesakes
        return built.with_entities(result)
    return record.with_entities(result)


def _lines(document: Document, key: str, dropped: Iterable[Dropped]) -> Iterator[str]:
    """With the empty nodes already in place, so that the lines are parsed only once."""
    yield f"# newdoc id = {key}\n"
    spans, text = document.words or [], document.text
    after_gaps = {bisect_left(spans, (each.at,)) for each in dropped}
    for number, words in enumerate(sentence_words(document)):
        if not words:
            continue
        # A line break inside a sentence is no space in Chinese.
        spaced = [text[spans[word][1] : spans[word + 1][0]][:1] not in "\r\n" for word, _ in words[:-1]]
        forms = [form + " " * is_spaced for (_, form), is_spaced in zip(words, [*spaced, False], strict=True)]
        yield f"# sent_id = {key.replace('/', '-')}-{number + 1}\n"  # a slash there would name a zone
        if document.speakers and document.speakers[number]:
            yield f"# speaker = {' '.join(document.speakers[number].split())}\n"
        yield f"# text = {''.join(forms)}\n"
        for index, ((word, form), is_spaced) in enumerate(zip(words, [*spaced, True], strict=True), 1):
            if word in after_gaps:
                yield f"{index - 1}.1{_DROPPED_SUBJECT}\n"
            tags = f"{universal_tag(document.tags[word])}\t{document.tags[word]}" if document.tags else "_\t_"
            yield f"{index}\t{form}\t_\t{tags}\t_\t_\t_\t_\t{'_' if is_spaced else 'SpaceAfter=No'}\n"
        yield "\n"
