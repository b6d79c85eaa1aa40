"""A document as the networks read it: folded characters without white space, cut into passages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from hansieve.archive import Array
from hansieve.models.vocabulary import code_points

_SPACES = code_points("".join(char for char in map(chr, range(0x3001)) if char.isspace()))
INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufe0f\ufeff"
_SKIPPED = np.zeros(0x10000, dtype=bool)
_SKIPPED[np.concatenate([_SPACES, code_points(INVISIBLE)])] = True


def changes(numbers: Array) -> Array:
    """Whether each number differs from the one before it. The first does."""
    changed = np.ones(len(numbers), dtype=bool)
    changed[1:] = numbers[1:] != numbers[:-1]
    return changed


def run_cuts(numbers: Array) -> Array:
    """Where each run of one number starts, and then the length."""
    return np.append(np.flatnonzero(changes(numbers)), len(numbers))


@dataclass(frozen=True)
class Characters:
    at_once: ClassVar[int] = 3000  # characters in a passage, which bounds memory
    context: ClassVar[int] = 700  # of which this many end the passage before, for links to reach back into

    chars: str
    offsets: Array  # where each character is in the document's text
    sentences: Array  # each character's sentence
    speakers: Array  # each character's speaker, 0 if unknown
    texts: Array  # each character's text, where several short ones are read together

    @classmethod
    def of(
        cls,
        folded: str,
        sentences: Sequence[tuple[int, int]] | Array,
        speakers: Sequence[str],
        text_starts: Sequence[int] = (0,),
    ) -> "Characters":
        codes = code_points(folded)
        offsets = np.flatnonzero(~_SKIPPED.take(codes, mode="clip"))
        starts = np.asarray(sentences, dtype=np.int64).reshape(-1, 2)[:, 0]
        texts = np.searchsorted(text_starts, offsets, side="right").astype(np.int32) - 1
        firsts = np.searchsorted(starts, text_starts)[texts]
        sentence_of = np.maximum(np.searchsorted(starts, offsets, side="right") - 1, firsts)
        numbers = {"": 0}
        speaker_numbers = [numbers.setdefault(speaker, len(numbers)) for speaker in speakers]
        chars = codes[offsets].tobytes().decode("utf-32-le", "surrogatepass")
        return cls(chars, offsets, sentence_of, np.array(speaker_numbers, dtype=np.int64)[sentence_of], texts)

    @staticmethod
    def count(folded: str) -> int:
        return int((~_SKIPPED.take(code_points(folded), mode="clip")).sum())

    def __len__(self) -> int:
        return len(self.chars)

    def __getitem__(self, part: slice) -> Self:
        return type(self)(*(column[part] for column in vars(self).values()))

    def from_text(self, spans: Sequence[tuple[int, int]] | Array) -> Array:
        """Spans of the text as spans of these characters."""
        return np.searchsorted(self.offsets, np.asarray(spans, dtype=np.int64).reshape(-1, 2))

    def to_text(self, spans: Array) -> Array:
        return np.stack([self.offsets[spans[:, 0]], self.offsets[spans[:, 1] - 1] + 1], axis=1)

    def sentence_cuts(self) -> Array:
        """Where each sentence starts, and then the length."""
        return run_cuts(self.sentences)

    def text_cuts(self) -> Array:
        return run_cuts(self.texts)

    def text_ends(self, positions: Array) -> Array:
        """Where the text of each of these characters ends."""
        return np.searchsorted(self.texts, self.texts[positions], side="right")

    def passages(self) -> Iterator[tuple[int, int, int]]:
        """Each passage's start, the start of its new part, and its end; all fall between sentences."""
        cuts = self.sentence_cuts()
        new = 0
        while new < len(cuts) - 1:
            start = np.searchsorted(cuts, cuts[new] - self.context)
            end = max(new + 1, int(np.searchsorted(cuts, cuts[start] + self.at_once, side="right")) - 1)
            yield int(cuts[start]), int(cuts[new]), int(cuts[end])
            new = end
