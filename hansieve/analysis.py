"""One document on its way through the stages."""

from dataclasses import dataclass, field

from hansieve.annotate import Annotated, Given
from hansieve.document import Document, Result
from hansieve.knowledge.finding import Known
from hansieve.layout import Layout
from hansieve.mention.table import Mentions
from hansieve.sieves.rules import Rulebook
from hansieve.sieves.state import State


@dataclass
class Analysis:
    """Each stage adds one layer, in this order. A layer that has not been added yet cannot be read."""

    document: Document  # it gains sentences, words, tags, names and trees on the way
    given: Given
    rulebook: Rulebook
    layout: Layout = field(init=False, repr=False)
    known: Known | None = field(init=False, repr=False)
    annotated: Annotated = field(init=False, repr=False)
    mentions: Mentions = field(init=False, repr=False)  # all candidates, and then those that pruning leaves
    state: State = field(init=False, repr=False)
    result: Result = field(init=False, repr=False)
