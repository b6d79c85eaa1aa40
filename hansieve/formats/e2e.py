"""e2e-coref JSON lines: `doc_key`, `sentences`, `speakers` and `clusters`, with inclusive word spans."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import Any

from hansieve.document import MAX_CHARS, Chains, Document, Result, distinct, text_spans, word_spans
from hansieve.formats import identifiers
from hansieve.formats.jsonl import JsonRecord, is_result, line_of
from hansieve.formats.record import Record, sentence_words, tokenised

_OWN_FIELDS = ("doc_key", "sentences", "speakers", "clusters")
_OF_THE_TEXT = ("id", "text", "knowledge")  # JSON lines' own fields
_OF_A_RESULT = ("clusters_strings", "entities", "dropped", "quotes")  # which new chains would outdate
_ENCODER_MARKS = frozenset({"[CLS]", "[SEP]", "<s>", "</s>"})
_PREDICTED = "predicted_clusters"  # where e2e-coref itself writes its answer
_NOBODY = ("-", "_", "")


class E2eRecord(JsonRecord):
    @cached_property
    def document(self) -> Document:
        sentences = self.field("sentences", list[list[str]], "a list of lists of words")
        if sum(len(word) for words in sentences for word in words) > MAX_CHARS:
            raise self.error(f"a document may have at most {MAX_CHARS:,} characters; split it")
        if marks := _ENCODER_MARKS.intersection(chain.from_iterable(sentences)):
            problem = f'"sentences" holds {min(marks)}, so its tokens are an encoder\'s word pieces'
            raise self.error(f"{problem}; give the file that it was made from, with words or characters")
        speakers = None
        if self.content.get("speakers"):
            given = self.field("speakers", list[list[str | int]], "a list of lists, with a speaker a word")
            if list(map(len, given)) != list(map(len, sentences)):
                raise self.error('"speakers" must have one name for each word of "sentences"')
            speakers = ["" if names[0] in _NOBODY else str(names[0]) for names in given if names]
        name = identifiers.name_of(str(self.content.get("doc_key", "")))
        return Document.from_words(
            list(filter(None, sentences)),
            name=name,
            genre=identifiers.genre_of(name),
            speakers=speakers,
            knowledge=self.knowledge,
        )

    @cached_property
    def chains(self) -> Chains:
        return self._chains("clusters")

    @property
    def predicted_chains(self) -> Chains:
        return self._chains(_PREDICTED) if _PREDICTED in self.content else self.chains

    def _chains(self, field: str) -> Chains:
        chains = self.field(field, Chains, "a list of lists of [first word, last word]")
        words = self.document.words or []
        for first, last in (span for spans in chains for span in spans):
            if not 0 <= first <= last < len(words):
                problem = f'[{first}, {last}] in "{field}" is not a span of the {len(words)} words'
                raise self.error(f"{problem}; count through the document from 0, and include the end")
        return text_spans([[(first, last + 1) for first, last in spans] for spans in chains], words)

    @property
    def fields(self) -> Mapping[str, Any]:
        others = {name: value for name, value in self.content.items() if name not in _OWN_FIELDS}
        return {"id": self.document.name, **others, "text": self.document.text}


def read(lines: Iterable[str], source: str) -> Iterator[E2eRecord]:
    return (E2eRecord(source, number, line) for number, line in enumerate(lines, 1) if line.strip())


def write(record: Record, result: Result) -> str:
    if isinstance(record, E2eRecord):
        document = record.document
        fields = {name: value for name, value in record.content.items() if name != _PREDICTED}
    else:
        document = tokenised(result)
        sentences = [[form for _, form in words] for words in sentence_words(document)]
        speakers = zip(document.speakers or [""] * len(sentences), sentences, strict=True)
        left_out = _OF_THE_TEXT + _OF_A_RESULT * is_result(record.fields)
        fields = {
            **{name: value for name, value in record.fields.items() if name not in left_out},
            "doc_key": identifiers.key_of(document.name, record.line),
            "sentences": sentences,
            "speakers": [[speaker or "-"] * len(words) for speaker, words in speakers],
        }
    chains = filter(None, distinct(word_spans(result.clusters, document.words or [])))
    return line_of({**fields, "clusters": [[(start, end - 1) for start, end in spans] for spans in chains]})
