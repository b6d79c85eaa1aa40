"""Makes a document's sentences, speakers, words, tags and names agree with what the user knows."""

from bisect import bisect_right
from dataclasses import replace

from hansieve.boundaries import joined_over, split_at, with_sentences, with_words
from hansieve.document import PROPER_TYPES, Document, Name
from hansieve.knowledge.facts import Turn
from hansieve.knowledge.matches import Known, find, marked_terms, turns_of
from hansieve.knowledge.terms import Knowledge
from hansieve.lexicon import Lexicon


def informed(
    document: Document, folded: str, knowledge: Knowledge, lexicon: Lexicon
) -> tuple[Document, Known]:
    """Before any model reads the document: where the knowledge applies, and boundaries that fit it."""
    marked, turns = (
        marked_terms(knowledge, document.text),
        turns_of(knowledge, document.text, folded, lexicon),
    )
    if document.trees is None and (marked or turns):  # a tree cannot be cut in two
        edges = [edge for turn in turns for edge in (turn.start, turn.end)]
        sentences = split_at(document.sentences or [], edges, folded)
        document = with_sentences(document, joined_over(sentences, [*marked, *(document.words or ())]))
    if turns:
        document = _with_speakers(document, turns)
    known = find(knowledge, document, folded, marked, turns)
    if document.words is not None:
        words = split_at(document.words, [edge for span in known.terms for edge in span], folded)
        if document.is_plain:
            words = joined_over(words, [span for span, term in known.terms.items() if term.is_word])
        document = with_words(document, words)
    return document, known


def _with_speakers(document: Document, turns: list[Turn]) -> Document:
    starts, speakers = [turn.start for turn in turns], list(document.speakers or [])
    for number, (start, end) in enumerate(document.sentences or []):
        turn = turns[max(bisect_right(starts, end - 1) - 1, 0)]
        if turn.start < end and start < turn.end:
            speakers[number] = turn.speaker
    return replace(document, speakers=speakers)


def with_known_names(document: Document, known: Known, lexicon: Lexicon) -> Document:
    """After the models: the user's names take the place of those that they clash with."""
    tags, found = list(document.tags or []), {name.end: name for name in document.names or []}
    own = []
    for (start, end), term in sorted(known.mentions_over(document.words or []).items()):
        guessed = found.get(end)
        # A name of no stated type takes the models' guess, if they saw a name there.
        name_type = term.type or (guessed.type if term.entity and guessed else "")
        if name_type:
            own.append(Name(start, end, name_type))
        if end - start == 1 and (term.entity or name_type in PROPER_TYPES):
            tags[start] = lexicon.tags["proper_noun"][0]
    covered = {word for start, end, _ in own for word in range(start, end)}
    inside = covered - {name.start for name in own}
    kept = [name for name in found.values() if name.end - 1 not in covered and name.start not in inside]
    return replace(document, tags=tags, names=sorted([*kept, *own]))
