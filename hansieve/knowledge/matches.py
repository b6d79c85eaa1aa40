"""Finds the user's knowledge in one document."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from hansieve.document import Document, Span, word_spans
from hansieve.knowledge.facts import KnowledgeError, Marked, Turn, name_type
from hansieve.knowledge.terms import Knowledge, KnownTerm, spelling
from hansieve.lexicon import Lexicon
from hansieve.models.characters import INVISIBLE, Characters

_LINE = re.compile(r"[^\r\n]+")
_VISIBLE = re.compile(rf"[^\s{INVISIBLE}](?:.*[^\s{INVISIBLE}])?", re.DOTALL)
_LATIN_PAIR = re.compile(r"[0-9a-z]{2}")


@dataclass(frozen=True)
class Known:
    """Spans count code points."""

    terms: dict[Span, KnownTerm]
    speakers: dict[str, KnownTerm]  # those of the document's speakers whom the user vouches for
    only_mentions: bool

    def mentions_over(self, words: Sequence[Span]) -> dict[Span, KnownTerm]:
        """The terms that are mentions, each by the span of the words that it touches."""
        terms = dict(zip(word_spans([list(self.terms)], words)[0], self.terms.values(), strict=True))
        return {span: term for span, term in terms.items() if term.is_mention}


def marked_terms(knowledge: Knowledge, text: str) -> dict[Span, KnownTerm]:
    """The mentions that were given by position."""
    terms: dict[Span, KnownTerm] = {}
    for marked in knowledge.marked:
        span = _trimmed(marked, text)
        spelt = spelling(text[slice(*span)])
        term = terms.get(span) or knowledge.term(spelt) or KnownTerm()
        term = term._replace(type=name_type(marked.type) or term.type, is_mention=True, is_word=False)
        term = knowledge.with_rivals(term, term.entity or spelt)
        terms[span] = knowledge.with_rivals(term, (marked.start, marked.end))
    return terms


def turns_of(knowledge: Knowledge, text: str, folded: str, lexicon: Lexicon) -> list[Turn]:
    """In order: the turns that were given by position, or else the lines that a listed speaker opens."""
    turns = sorted(
        (Turn(*_trimmed(turn, text), turn.speaker) for turn in knowledge.turns), key=lambda turn: turn.start
    )
    for earlier, turn in pairwise(turns):
        if turn.start < earlier.end:
            raise KnowledgeError(f"the turns that start at {earlier.start} and {turn.start} overlap")
    if turns or not knowledge.speakers:
        return turns
    brackets = "".join(lexicon.lists["label_brackets"])
    for line in _LINE.finditer(folded):
        colon = lexicon.pattern("colon").search(line[0])
        if (
            colon
            and (name := "".join(line[0][: colon.start()].split()).strip(brackets)) in knowledge.speakers
        ):
            turns.append(Turn(*line.span(), name))
    return turns


def _trimmed(given: Marked | Turn, text: str) -> Span:
    start, end = given.start, given.end
    match = _VISIBLE.search(text, start, end) if 0 <= start < end <= len(text) else None
    if match is None:
        problem = f"[{start}, {end}] holds nothing of the text's {len(text):,} characters"
        raise KnowledgeError(f"{problem}; count code points from 0, and leave the end out")
    return match.span()


def find(
    knowledge: Knowledge,
    document: Document,
    folded: str,
    marked: dict[Span, KnownTerm],
    turns: Sequence[Turn],
) -> Known:
    """The document must have its sentences and speakers."""
    terms = dict(_spelt_terms(knowledge, document, folded, marked)) | marked
    speakers, given = {}, {turn.speaker for turn in turns}
    for label in filter(str.strip, set(document.speakers or ())):
        spelt = spelling(label)
        term = knowledge.term(spelt) or KnownTerm()
        if term.entity or label in given or spelt in knowledge.speakers:
            speakers[label] = knowledge.with_rivals(
                term._replace(entity=term.entity or label), term.entity or spelt
            )
    return Known(terms, speakers, knowledge.only_mentions)


def _spelt_terms(
    knowledge: Knowledge, document: Document, folded: str, marked: dict[Span, KnownTerm]
) -> Iterator[tuple[Span, KnownTerm]]:
    """From left to right, the longest term that breaks no sentence, Latin word or given mention."""
    characters = Characters.of(folded, document.sentences or [], document.speakers or [])
    offsets, sentences = characters.offsets.tolist(), characters.sentences.tolist()
    edges = sorted({edge for span in marked for edge in span})
    # A corpus's words are the units of its file, so no term may cut one.
    fixed = None if document.is_plain else {edge for word in document.words or [] for edge in word}
    with_rivals = cache(knowledge.with_rivals)  # so that the mentions of a name share one term
    reached = 0
    for first, last in sorted(knowledge.occurrences(characters.chars), key=lambda span: (span[0], -span[1])):
        start, end = offsets[first], offsets[last - 1] + 1
        if (
            first >= reached
            and sentences[first] == sentences[last - 1]
            and bisect_right(edges, start) == bisect_right(edges, end - 1)
            and (
                fixed.issuperset((start, end))
                if fixed
                else not any(edge and _LATIN_PAIR.match(folded, edge - 1) for edge in (start, end))
            )
            and (term := knowledge.term(spelt := characters.chars[first:last]))
        ):
            reached = last
            yield (start, end), with_rivals(term, term.entity or spelt)
