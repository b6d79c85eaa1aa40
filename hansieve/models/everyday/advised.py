"""The character network, with an everyday network that has also learned its corpus as a further member."""

from collections.abc import Callable

import numpy as np

from hansieve.archive import Archive, Array
from hansieve.document import Layout
from hansieve.lexicon import Lexicon
from hansieve.models.characters import Characters
from hansieve.models.everyday import shortlist
from hansieve.models.everyday.page import Page
from hansieve.models.members import ANY_GENRE, JudgingMember, Member
from hansieve.models.network import Network
from hansieve.models.vocabulary import Vocabulary

_ADVISERS_SAY = 0.8


def can_advise(everyday: Archive) -> bool:
    return ANY_GENRE in everyday.header["conventions"]


class AdvisedNetwork(Network):
    @classmethod
    def of_both(
        cls, archive: Archive, adviser: Archive, vocabulary: Vocabulary, encode: Callable[[str], Array] | None
    ) -> "AdvisedNetwork":
        members = Member.all_of(archive, 1 - _ADVISERS_SAY) + JudgingMember.all_of(adviser, _ADVISERS_SAY)
        return cls(archive.header["labels"], members, vocabulary, encode)

    def prepared(self, characters: Characters, layout: Layout, lexicon: Lexicon) -> Page:
        return Page.of_corpus(characters, layout, lexicon)

    def reader_inputs(self, passage: Characters) -> dict[str, Array]:
        assert isinstance(passage, Page)
        return shortlist.reader_inputs(passage, self.vocabulary)

    def linker_inputs(self, passage: Characters, spans: Array, logits: Array) -> dict[str, Array]:
        assert isinstance(passage, Page)
        return shortlist.linker_inputs(passage, shortlist.of_phrases(spans, logits, np.arange(len(spans))))
