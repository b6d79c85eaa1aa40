"""The forms in which users bring a document. Scorers learn from all, so that none depends on metadata."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from hansieve.document import Chains, Document, longest_only
from hansieve.models.members import ANY_GENRE
from hansieve.training.corpus import Example


@dataclass(frozen=True)
class View:
    document: Document
    chains: Chains
    fold: int


def views_of(examples: Iterable[Example], seed: int) -> Iterator[View]:
    """Each document with its annotation, less some metadata; as plain text; and perhaps a short excerpt."""
    chance = random.Random(seed)
    for example in examples:
        document, fold = example.document, example.fold
        if document.words is not None:
            hidden = replace(
                document,
                genre=chance.choices([document.genre, "", ANY_GENRE], [0.7, 0.15, 0.15])[0],
                speakers=document.speakers if chance.random() < 0.8 else None,
            )
            yield View(
                replace(hidden, tags=None, trees=None) if chance.random() < 0.08 else hidden,
                example.chains,
                fold,
            )
        plain = Document(document.text)
        if chance.random() < 0.2:
            plain = replace(plain, sentences=document.sentences, speakers=document.speakers)
        yield View(plain, longest_only(example.chains), fold)
        if document.sentences:
            first = chance.randrange(len(document.sentences))
            excerpt = document.sentences[first : first + chance.randint(1, 3)]
            start, end = excerpt[0][0], excerpt[-1][1]
            chains = [
                [(s - start, e - start) for s, e in spans if start <= s and e <= end]
                for spans in example.chains
            ]
            yield View(Document(document.text[start:end]), longest_only(chains), fold)
