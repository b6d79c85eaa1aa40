"""A document's mentions as a table: one row a mention, and one lazily computed column an attribute."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from typing import Any, Literal, TypeVar

from hansieve.annotate import Given
from hansieve.document import Document, Layout, Span
from hansieve.knowledge.matches import Known
from hansieve.knowledge.terms import KnownTerm
from hansieve.lexicon import Lexicon
from hansieve.lexicon.tables import Counts
from hansieve.mention.names import Names
from hansieve.mention.speech import Speech
from hansieve.mention.syntax import Syntax
from hansieve.models.proposals import QUOTATION, Proposals

Column = list[Any]
Kind = Literal["text", "flag", "number", "set"]
Compute = TypeVar("Compute", bound=Callable[["Mentions"], Column])


@dataclass(frozen=True)
class Attribute:
    compute: Callable[["Mentions"], Column]
    kind: Kind
    values: tuple[str, ...]  # all that it can be, if they are few
    needs: str  # the part of a model that it reads: "counts", "network", "pruner" or nothing
    is_relative: bool  # whether it changes when other mentions are pruned

    @property
    def description(self) -> str:
        return " ".join((self.compute.__doc__ or "").split())


ATTRIBUTES: dict[str, Attribute] = {}


def attribute(
    kind: Kind = "text", values: Sequence[str] = (), needs: str = "", relative: bool = False
) -> Callable[[Compute], Compute]:
    """Register a function from a table to one of its columns. None, in a column, is unknown."""

    def register(compute: Compute) -> Compute:
        ATTRIBUTES[compute.__name__] = Attribute(compute, kind, tuple(values), needs, relative)
        return compute

    return register


@dataclass(eq=False, repr=False)
class Mentions:
    """The rows, and all that their columns are computed from. No column runs a model.

    Rows are in text order, with the longer of two mentions that start together first. Spans count words,
    but for those of `layout` and `known`.
    """

    document: Document
    given: Given
    layout: Layout
    known: Known | None
    known_spans: dict[Span, KnownTerm]  # the mentions that the user gave
    proposals: Proposals | None
    syntax: Syntax
    names: Names
    speech: Speech
    lexicon: Lexicon
    counts: Counts
    spans: list[Span] = field(default_factory=list)
    _columns: dict[str, Column] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, name: str) -> Column:
        column = self._columns.get(name)
        if column is None:
            column = self._columns[name] = ATTRIBUTES[name].compute(self) if self.spans else []
        return column

    @property
    def genre(self) -> str:
        return self.document.genre

    @cached_property
    def row_at(self) -> dict[Span, int]:
        return dict(zip(self.spans, range(len(self)), strict=True))

    @cached_property
    def nodes(self) -> list[int | None]:
        """Each mention's phrase in the tree, if it is one."""
        return list(map(self.syntax.node_at, self.spans))

    @cached_property
    def text_spans(self) -> list[Span]:
        """The mentions as code-point spans of the document's text."""
        words = self.document.words or []
        return [
            (at := words[start][0], words[end - 1][1] if start < end else at) for start, end in self.spans
        ]

    @cached_property
    def quotation_rows(self) -> list[int]:
        """A quotation is a mention too, with the span of its opening mark."""
        proposals = self.proposals
        spans = proposals.spans[proposals.traits["kind"] == QUOTATION].tolist() if proposals else []
        return sorted({self.row_at.get((start, end), -1) for start, end in spans} - {-1})

    @cached_property
    def phrase_rows(self) -> list[int]:
        """All but the quotations and the gaps, which have no characters."""
        quotations = set(self.quotation_rows)
        return [row for row, (start, end) in enumerate(self.spans) if start < end and row not in quotations]

    def with_spans(self, spans: Iterable[Span]) -> "Mentions":
        """Other mentions of the same document."""
        longest_first = sorted(spans, key=itemgetter(1), reverse=True)
        return replace(self, spans=sorted(longest_first, key=itemgetter(0)), _columns={})

    def with_column(self, name: str, column: Column) -> "Mentions":
        return replace(self, _columns=self._columns | {name: column})

    def select(self, rows: Sequence[int]) -> "Mentions":
        """Keep these rows, which must be in order, and the columns that still hold."""
        columns = {
            name: [column[row] for row in rows]
            for name, column in self._columns.items()
            if not ATTRIBUTES[name].is_relative
        }
        return replace(self, spans=[self.spans[row] for row in rows], _columns=columns)

    def of_words(self, values: Sequence[Any], positions: str = "head_position") -> Column:
        """For each mention, the value of one of its words."""
        return [values[position] for position in self[positions]]
