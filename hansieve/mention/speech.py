"""Who is speaking, and to whom, at each word: from the document's speakers and from its quotations."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from hansieve.document import Document, Layout, Span
from hansieve.knowledge.terms import KnownTerm
from hansieve.lexicon import Lexicon
from hansieve.lexicon.folding import QUOTES, fold
from hansieve.mention.syntax import Syntax

_REPORTING_REACH = 14  # words between a quotation and the verb that reports it
_LONGEST_QUOTATION = 600  # words; past this, a quotation mark was never closed
_LONGEST_PHRASE = 7  # quoted words that need not be speech
SpeakerKind = Literal["named", "several", "unnamed", "narrator"]


class Speaker(NamedTuple):
    kind: SpeakerKind
    label: str  # the name, or a description that no other speaker has


_NARRATOR = Speaker("narrator", "(narrator)")


@dataclass(frozen=True, slots=True)
class Voice:
    speaker: Speaker
    addressee: Speaker | None
    is_quoted: bool = False
    speaker_span: Span | None = None
    addressee_span: Span | None = None


class Speech:
    def __init__(
        self,
        document: Document,
        layout: Layout,
        syntax: Syntax,
        known: Mapping[Span, KnownTerm],
        lexicon: Lexicon,
    ) -> None:
        self._document, self._layout, self._syntax = document, layout, syntax
        self._known, self._lexicon = known, lexicon

    @cached_property
    def voices(self) -> list[Voice]:
        """One for each word."""
        voices = self._turns()
        previous_end, previous = -1, None
        for start, end in self._quotations():
            voice = self._reported(start, end)
            if voice is None:
                # A quotation of several paragraphs opens each of them and closes only the last.
                continues = previous is not None and previous_end == start - 1
                voice = (
                    previous
                    if previous and continues
                    else Voice(Speaker("unnamed", f"(quotation {start})"), None, True)
                )
            voices[start:end] = [voice] * (end - start)
            previous_end, previous = end, voice
        return voices

    def _turns(self) -> list[Voice]:
        """A turn is addressed to the speaker before it, or else to the one after."""
        cuts = self._syntax.sentence_cuts
        names = self._document.speakers or []
        speakers = {name: self._named(name) if name.strip() else _NARRATOR for name in set(names)}
        turns = [(speakers[name], len(list(run))) for name, run in groupby(names)]
        voices: list[Voice] = []
        sentences = 0
        for number, (speaker, length) in enumerate(turns):
            sentences += length
            addressee = turns[number - 1 if number else 1][0] if len(turns) > 1 else None
            voices += [Voice(speaker, addressee)] * (cuts[sentences] - len(voices))
        return voices

    def _named(self, written: str) -> Speaker:
        name = "".join(fold(written).split())
        return Speaker("several" if self._lexicon.pattern("several_speakers").search(name) else "named", name)

    def _quotations(self) -> list[Span]:
        """Quoted speech, without its marks. A few quoted words with no verb of saying are only a phrase."""
        syntax, words = self._syntax, self._syntax.words
        spans = []
        for mark, end in self._marked.items():
            end = end if end - mark < _LONGEST_QUOTATION else syntax.sentence_around(mark)[1]
            if (
                end - mark - 1 > _LONGEST_PHRASE
                or any(map(self._lexicon.pattern("speech_mark").fullmatch, words[mark + 1 : end]))
                or mark - 1 in self._colons
                or (mark and words[mark - 1] in self._lexicon.lists["saying_verbs"])
            ):
                spans.append((mark + 1, end))
        for colon in self._colons:
            if colon and self._reports(colon - 1) and colon + 1 not in self._marked:
                spans.append((colon + 1, syntax.sentence_around(colon)[1]))
        return sorted(span for span in spans if span[0] < span[1])

    @cached_property
    def _marked(self) -> dict[int, int]:
        """For each opening mark, the next mark. Only one that is a word of its own counts."""
        words = self._document.words or []
        outer = [each for each in self._layout.quotations if not each.is_inner]
        opening = _whole_words(words, [(each.start, each.start + 1) for each in outer])
        closing = _whole_words(words, [(each.end - 1, each.end) for each in outer if each.is_closed])
        marks = pairwise([*sorted(opening | closing), len(words)])
        return {mark: following for mark, following in marks if mark in opening}

    @cached_property
    def _colons(self) -> set[int]:
        found = self._lexicon.pattern("colon").finditer(self._layout.folded)
        return _whole_words(self._document.words or [], [colon.span() for colon in found])

    def _reports(self, word: int) -> bool:
        return self._syntax.words[word] in self._lexicon.lists["reporting_verbs"]

    def _opens(self, word: int) -> bool:
        return word in self._marked or word in self._colons

    def _reported(self, start: int, end: int) -> Voice | None:
        """The voice that a reporting verb before the quotation, or else after it, gives to it."""
        syntax, words = self._syntax, self._syntax.words
        lead = start - 1 - (start - 1 in self._marked)
        verbs: list[int] = []
        if lead >= 0 and words[lead] not in self._lexicon.lists["sentence_ends"]:
            before = range(lead, max(syntax.sentence_around(lead)[0], lead - _REPORTING_REACH) - 1, -1)
            verbs = [word for word in before if self._reports(word)][:1] or [lead - 1] * (
                lead in self._colons
            )
        if not verbs and end + 1 < len(words) and words[end] == QUOTES[1]:
            for word in range(end + 1, min(syntax.sentence_around(end + 1)[1], end + _REPORTING_REACH)):
                if self._opens(word) or self._reports(word):
                    is_next_speech = self._opens(word) or self._opens(word + 1)
                    verbs = [] if is_next_speech else [word]
                    break
        subject = syntax.subject_before(verbs[0], inherited=True) if verbs and verbs[0] >= 0 else None
        if subject is None or start <= subject[0] < end:
            return None
        addressee = self._addressee(subject[1], min(verbs[0] + 1, len(words) - 1))
        return Voice(
            self._identity(subject), addressee and self._identity(addressee), True, subject, addressee
        )

    def _addressee(self, start: int, end: int) -> Span | None:
        syntax = self._syntax
        for word in range(max(start, end - _REPORTING_REACH), end):
            if syntax.words[word] in self._lexicon.lists["addressing_words"]:
                spans = [(word + 1, word + 1 + length) for length in range(5, 0, -1)]
                return next((span for span in spans if syntax.node_at(span) is not None), None)
        return None

    def _identity(self, span: Span) -> Speaker:
        """A name is one speaker throughout; any other phrase speaks only for this quotation."""
        head = span[1] - 1
        if (term := self._known.get((head, head + 1))) and term.entity:
            return Speaker("named", fold(term.entity))
        if self._syntax.tags[head] in self._lexicon.tags["proper_noun"]:
            return self._named(self._syntax.words[head])
        return Speaker("unnamed", f"(phrase {span[0]})")


def _whole_words(words: Sequence[Span], spans: list[Span]) -> set[int]:
    """The words that have exactly one of these spans of the text."""
    return {word for span in spans if span in words[(word := bisect_left(words, span)) : word + 1]}
