"""Words, tags and trees, indexed for the questions that mentions ask of them. Spans count words."""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from operator import itemgetter

from hansieve.document import Document, Span, Trees
from hansieve.lexicon import Lexicon


class Syntax:
    def __init__(self, document: Document, words: list[str], lexicon: Lexicon) -> None:
        self._document, self._lexicon, self._classes = document, lexicon, lexicon.tags
        self.words = words
        self.tags = document.tags or []
        self.trees = document.trees or Trees()

    @cached_property
    def text(self) -> str:
        """The folded words with nothing between them."""
        return "".join(self.words)

    @cached_property
    def offsets(self) -> Sequence[int]:
        """Where each word starts in `text`, and then its length."""
        return array("i", accumulate(map(len, self.words), initial=0))

    @cached_property
    def sentence_cuts(self) -> list[int]:
        """Each sentence's first word, and then the number of words."""
        words, sentences = self._document.words or [], self._document.sentences or []
        return [*[bisect_left(words, start, key=itemgetter(0)) for start, _ in sentences], len(words)]

    @cached_property
    def sentence_of(self) -> list[int]:
        numbers: list[int] = []
        for number, (start, end) in enumerate(pairwise(self.sentence_cuts)):
            numbers += [number] * (end - start)
        return numbers

    def sentence_around(self, word: int) -> Span:
        number = self.sentence_of[word]
        return self.sentence_cuts[number], self.sentence_cuts[number + 1]

    @cached_property
    def clause_cuts(self) -> list[int]:
        """Clauses are the stretches between commas."""
        marks = set(filter(self._lexicon.pattern("clause_break").fullmatch, set(self.words)))
        breaks = [number for number, word in enumerate(self.words, 1) if word in marks]
        return sorted({*breaks, *self.sentence_cuts})

    @cached_property
    def _nominal(self) -> set[str]:
        return self.of_classes("noun_phrase", "quantity_phrase", "determiner_phrase")

    @cached_property
    def nominal_nodes(self) -> Sequence[int]:
        nominal = self._nominal
        return array("i", [node for node, label in enumerate(self.trees.labels) if label in nominal])

    def node_at(self, span: Span) -> int | None:
        """The highest nominal phrase over exactly these words."""
        (start, end), trees = span, self.trees
        for node in range(bisect_left(trees.starts, start), len(trees.starts)):
            if trees.starts[node] > start:
                break
            if trees.ends[node] == end and trees.labels[node] in self._nominal:
                return node
        return None

    def node_for(self, span: Span) -> int:
        """`node_at`, or else the smallest phrase that holds the first word."""
        node = self.node_at(span)
        return self.node_over(span[0]) if node is None else node

    def span_of(self, node: int) -> Span:
        return self.trees.starts[node], self.trees.ends[node]

    def label_of(self, node: int) -> str:
        return self.trees.labels[node] if node >= 0 else ""

    def node_over(self, word: int) -> int:
        """The smallest phrase that holds the word, or -1."""
        node = bisect_right(self.trees.starts, word) - 1
        while node >= 0 and self.trees.ends[node] <= word:
            node = self.trees.parents[node]
        return node

    def of_classes(self, *classes: str) -> set[str]:
        """The tags, or the phrase labels, of these classes of the lexicon."""
        return {tag for name in classes for tag in self._classes[name]}

    def tagged(self, *classes: str) -> list[int]:
        """The words whose tag is of one of these classes, in order."""
        return sorted([word for tag in self.of_classes(*classes) for word in self._words_by_tag.get(tag, ())])

    @cached_property
    def _words_by_tag(self) -> dict[str, Sequence[int]]:
        found = defaultdict(list)
        for word, tag in enumerate(self.tags):
            found[tag].append(word)
        return {tag: array("i", words) for tag, words in found.items()}

    @cached_property
    def _subjects(self) -> dict[int, int]:
        """For each clause node, its last noun phrase that is not a time."""
        labels, parents, ends = self.trees.labels, self.trees.parents, self.trees.ends
        clauses, times = self._classes["clause"], self._classes["time_noun"]
        return {
            parents[node]: node
            for node in self.nominal_nodes
            if parents[node] >= 0
            and labels[parents[node]] in clauses
            and self.tags[ends[node] - 1] not in times
        }

    def subject_before(self, word: int, *, inherited: bool = False) -> Span | None:
        """The subject of the word's clause; with `inherited`, of the nearest clause above that has one."""
        node = self.node_over(word)
        while node >= 0:
            subject = self._subjects.get(node)
            if subject is not None and self.trees.ends[subject] <= word:
                return self.span_of(subject)
            if not inherited and self.trees.labels[node] in self._classes["clause"]:
                break
            node = self.trees.parents[node]
        return None

    @cached_property
    def conjuncts(self) -> dict[Span, list[Span]]:
        """The parts of each coordinated noun phrase."""
        joints: dict[int, list[int]] = {}
        conjunctions, marks = self._classes["conjunction"], self._lexicon.lists["list_marks"]
        for word in self.tagged("conjunction", "punctuation"):
            is_joint = self.tags[word] in conjunctions or self.words[word] in marks
            if is_joint and self.label_of(node := self.node_over(word)) in self._classes["noun_phrase"]:
                joints.setdefault(node, []).append(word)
        conjuncts = {}
        for node, words in joints.items():
            start, end = self.span_of(node)
            parts = [
                (left + 1, right) for left, right in pairwise([start - 1, *words, end]) if right > left + 1
            ]
            if len(parts) > 1:
                conjuncts[start, end] = parts
        return conjuncts
