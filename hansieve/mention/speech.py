"""Who is speaking, and to whom, at each word: from the document's speakers and from its quotations."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from hansieve.document import Document, Span
from hansieve.knowledge.terms import KnownTerm
from hansieve.layout import Layout
from hansieve.lexicon import Lexicon
from hansieve.lexicon.folding import fold
from hansieve.mention.syntax import Syntax

NARRATOR = "(narrator)"
_REPORTING_REACH = 14  # words between a quotation and the verb that reports it
_LONGEST_QUOTATION = 600  # words; past this, a quotation mark was never closed
_SENTENCE_MARKS = frozenset("，。！？…")


@dataclass(frozen=True, slots=True)
class Voice:
    speaker: str
    addressee: str | None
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
                voice = previous if previous and continues else Voice(f"(quotation {start})", None, True)
            voices[start:end] = [voice] * (end - start)
            previous_end, previous = end, voice
        return voices

    def _turns(self) -> list[Voice]:
        """A turn is addressed to the speaker before it, or else to the one after."""
        cuts = self._syntax.sentence_cuts
        turns = [
            ("".join(fold(name).split()) or NARRATOR, len(list(run)))
            for name, run in groupby(self._document.speakers or [])
        ]
        voices: list[Voice] = []
        sentences = 0
        for number, (speaker, length) in enumerate(turns):
            sentences += length
            addressee = turns[number - 1 if number else 1][0] if len(turns) > 1 else None
            voices += [Voice(speaker, addressee)] * (cuts[sentences] - len(voices))
        return voices

    def _quotations(self) -> list[Span]:
        """Quoted speech, without its marks. A few quoted words with no verb of saying are only a phrase."""
        syntax, words = self._syntax, self._syntax.words
        if "“" not in syntax.text and "：" not in syntax.text:
            return []
        marks = [number for number, word in enumerate(words) if word in ("“", "”", "：")]
        quotes = [mark for mark in marks if words[mark] != "："]
        spans = []
        for mark, following in zip(quotes, [*quotes[1:], len(words)], strict=False):
            if words[mark] == "“":
                end = following if following - mark < _LONGEST_QUOTATION else syntax.sentence_around(mark)[1]
                is_speech = not _SENTENCE_MARKS.isdisjoint(words[mark + 1 : end]) or end - mark > 8
                if is_speech or (mark and self._introduces(mark - 1)):
                    spans.append((mark + 1, end))
        for mark in marks:
            if (
                words[mark] == "："
                and mark
                and self._reports(mark - 1)
                and words[mark + 1 : mark + 2] != ["“"]
            ):
                spans.append((mark + 1, syntax.sentence_around(mark)[1]))
        return sorted(span for span in spans if span[0] < span[1])

    def _reports(self, word: int) -> bool:
        return self._syntax.words[word] in self._lexicon.lists["reporting_verbs"]

    def _introduces(self, word: int) -> bool:
        return self._syntax.words[word] == "：" or self._syntax.words[word] == "说"

    def _reported(self, start: int, end: int) -> Voice | None:
        """The voice that a reporting verb before the quotation, or else after it, gives to it."""
        syntax, words = self._syntax, self._syntax.words
        lead = start - 1 - (words[start - 1] == "“")
        verbs: list[int] = []
        if lead >= 0 and words[lead] not in "。！？”":
            before = range(lead, max(syntax.sentence_around(lead)[0], lead - _REPORTING_REACH) - 1, -1)
            verbs = [word for word in before if self._reports(word)][:1] or [lead - 1] * (words[lead] == "：")
        if not verbs and end + 1 < len(words) and words[end] == "”":
            for word in range(end + 1, min(syntax.sentence_around(end + 1)[1], end + _REPORTING_REACH)):
                if words[word] in ("“", "：") or self._reports(word):
                    is_next_speech = not {"“", "："}.isdisjoint(words[word : word + 2])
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
                return next((span for span in spans if span in syntax.node_at), None)
        return None

    def _identity(self, span: Span) -> str:
        """A name is one speaker throughout; any other phrase speaks only for this quotation."""
        head = span[1] - 1
        if (term := self._known.get((head, head + 1))) and term.entity:
            return fold(term.entity)
        return self._syntax.words[head] if self._syntax.tags[head] == "NR" else f"(phrase {span[0]})"
