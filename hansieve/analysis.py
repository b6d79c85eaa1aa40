"""One document on its way through the stages."""

from dataclasses import dataclass, field

from hansieve.annotate import Given
from hansieve.document import Document, Layout, Result
from hansieve.knowledge.matches import Known
from hansieve.mention.table import Mentions
from hansieve.models.proposals import Proposals
from hansieve.sieves.linkage import Linkage
from hansieve.sieves.rules import Rulebook


@dataclass
class Analysis:
    """Each stage adds one layer, in this order. A layer that has not been added yet cannot be read."""

    document: Document  # it gains sentences, words, tags, names and trees on the way
    given: Given
    rulebook: Rulebook
    layout: Layout = field(init=False, repr=False)
    known: Known | None = field(init=False, repr=False)
    words: list[str] = field(init=False, repr=False)  # folded, and without white space
    proposals: Proposals | None = field(init=False, repr=False)  # with spans that count words
    mentions: Mentions = field(init=False, repr=False)  # all candidates, and then those that pruning leaves
    state: Linkage = field(init=False, repr=False)
    result: Result = field(init=False, repr=False)
