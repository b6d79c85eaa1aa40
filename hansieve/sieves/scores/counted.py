"""The paper's lexical probabilities of pairs."""

from hansieve.lexicon.tables import LIKELY
from hansieve.sieves.indexes import Candidates, Rows, by_any_key
from hansieve.sieves.scores.registry import pair_score
from hansieve.sieves.state import State


class CountedPairs:
    def __init__(self, state: State, table: str, attribute: str) -> None:
        self._table = state.mentions.counts.table(table)
        self._ids = self._table.ids(state.mentions[attribute])
        self.score = self._table.pairs(state.mentions.genre, self._ids)

    def candidates(self, anaphors: Rows, antecedents: Rows, above: float) -> Candidates:
        ids, partners = self._ids, self._table.partners
        return by_any_key(anaphors, antecedents, list(map(partners.get, ids)), list(zip(ids, strict=True)))


@pair_score("counts", reads=["head"], indexed_from=LIKELY)
def head_pair(state: State) -> CountedPairs:
    """How often candidates with these two heads were coreferent in training."""
    return CountedPairs(state, "head_pair", "head")


@pair_score("counts", reads=["text"], indexed_from=LIKELY)
def string_pair(state: State) -> CountedPairs:
    """How often candidates with these two strings were coreferent in training."""
    return CountedPairs(state, "string_pair", "text")
