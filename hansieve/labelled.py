"""What a labelled text says of each entity, beside its chain of mentions."""

from msgspec import Struct

from hansieve.document import Span


class LabelledEntity(Struct):
    """Positions count code points. `dropped` are its unwritten subjects, and `quotes` the marks that it opens."""

    mentions: list[Span] = []
    type: str = ""
    names: list[str] = []
    dropped: list[int] = []
    quotes: list[int] = []
