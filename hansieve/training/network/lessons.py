"""What the network is taught about a document, and the random excerpts in which it is taught."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hansieve.annotate.bio import name_tags
from hansieve.annotate.tetra import tree_tags
from hansieve.archive import Array
from hansieve.document import Chains, Document, Span, longest_only
from hansieve.lexicon.folding import fold_prose
from hansieve.models.characters import Characters
from hansieve.models.members import ANY_GENRE, PLAIN_TEXT
from hansieve.training.corpus import Example

IGNORED = -100
_MOST_LABELS = 80
_LONGEST_EXCERPT = 1600
_SHORT_SHARE = 0.25


def word_labels(document: Document) -> dict[str, list[str]]:
    """For each word-level task, each word's label; "" where the corpus does not say."""
    length = len(document.words or [])
    unsaid = [""] * length
    words, gaps = tree_tags(document.trees, length) if document.trees else (unsaid, unsaid)
    names = name_tags(document.names, length) if document.names else unsaid
    return {"tags": list(document.tags or unsaid), "names": names, "words": words, "gaps": gaps}


def label_sets(examples: Sequence[Example]) -> dict[str, list[str]]:
    counts: dict[str, Counter[str]] = {}
    for example in examples:
        for task, labels in word_labels(example.gold).items():
            counts.setdefault(task, Counter()).update(filter(None, labels))
    needed = {"tags": ["NN"], "names": ["O"], "words": ["L:", "R:"], "gaps": ["L:", "R:"]}
    return {
        task: sorted({*needed[task], *(label for label, _ in found.most_common(_MOST_LABELS))})
        for task, found in counts.items()
    }


@dataclass(frozen=True)
class WordLesson:
    """A passage's words, their labels and its noun phrases. Spans count characters."""

    spans: Array
    labels: Array  # (words, tasks)
    phrases: Array

    @classmethod
    def of(cls, gold: Document, characters: Characters, label_set: dict[str, list[str]]) -> "WordLesson":
        words = characters.from_text(gold.words or [])
        labels = []
        for task, found in word_labels(gold).items():
            numbers = {label: number for number, label in enumerate(label_set[task])}
            labels.append([numbers.get(label, IGNORED) for label in found])
        nodes = zip(gold.trees.labels, gold.trees.starts, gold.trees.ends, strict=True) if gold.trees else ()
        phrases = [(words[start, 0], words[end - 1, 1]) for label, start, end in nodes if label == "NP"]
        return cls(
            words, np.array(labels, dtype=np.int64).T, np.array(phrases, dtype=np.int64).reshape(-1, 2)
        )

    def between(self, start: int, end: int) -> "WordLesson":
        words, phrases = ((each[:, 0] >= start) & (each[:, 1] <= end) for each in (self.spans, self.phrases))
        return WordLesson(self.spans[words] - start, self.labels[words], self.phrases[phrases] - start)


def excerpt_bounds(
    passage: Characters, chance: random.Random, longest: int, short_share: float
) -> Iterator[Span]:
    """The whole passage in runs of sentences, some of them as short as users' texts are."""
    cuts = passage.sentence_cuts()
    start = 0
    while start < len(passage):
        wanted = chance.randint(10, 120) if chance.random() < short_share else longest
        rest = len(passage) - start
        if rest > wanted == longest:
            wanted = rest // (rest // wanted + 1)
        end = int(cuts[min(int(np.searchsorted(cuts, start + wanted)), len(cuts) - 1)])
        yield start, end
        start = end


def less_known(genre: str, chance: random.Random) -> tuple[str, bool]:
    """The convention under which a corpus's excerpt is shown, and whether it keeps its speakers."""
    convention = chance.choices([genre, ANY_GENRE, PLAIN_TEXT], [0.4, 0.25, 0.35])[0]
    return convention, chance.random() < (0.3 if convention == PLAIN_TEXT else 0.85)


@dataclass(frozen=True)
class Lesson:
    """All spans count the characters of `passage`, which starts at `offset` in its document."""

    source: str  # the whole document's characters, by which the encoder's vectors are cached
    offset: int
    passage: Characters
    convention: str
    words: WordLesson
    chains: Chains

    @classmethod
    def of(cls, example: Example, label_set: dict[str, list[str]]) -> "Lesson":
        gold = example.gold
        sentences = gold.sentences or []
        characters = Characters.of(fold_prose(gold.text), sentences, gold.speakers or [""] * len(sentences))
        chains = [[(start, end) for start, end in characters.from_text(c).tolist()] for c in example.chains]
        words = WordLesson.of(gold, characters, label_set)
        return cls(characters.chars, 0, characters, gold.genre or ANY_GENRE, words, chains)

    def __len__(self) -> int:
        return len(self.passage)

    def excerpts(self, chance: random.Random) -> Iterator["Lesson"]:
        for start, end in excerpt_bounds(self.passage, chance, _LONGEST_EXCERPT, _SHORT_SHARE):
            yield self._between(start, end)._with_less_known(chance)

    def _between(self, start: int, end: int) -> "Lesson":
        chains = [
            [(s - start, e - start) for s, e in spans if s >= start and e <= end] for spans in self.chains
        ]
        return replace(
            self,
            offset=start,
            passage=self.passage[start:end],
            words=self.words.between(start, end),
            chains=[spans for spans in chains if len(spans) > 1],
        )

    def _with_less_known(self, chance: random.Random) -> "Lesson":
        convention, keeps_speakers = less_known(self.convention, chance)
        return replace(
            self,
            convention=convention,
            passage=replace(self.passage, speakers=self.passage.speakers * keeps_speakers),
            chains=longest_only(self.chains) if convention == PLAIN_TEXT else self.chains,
        )
