"""What every reader yields."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from hansieve.document import Chains, Document
from hansieve.errors import HansieveError, located


class Record(ABC):
    """One document of a file, unparsed until asked for, so that a bad one costs only itself."""

    def __init__(self, source: str, line: int, size: int) -> None:
        self.source = source
        self.line = line
        self.size = size  # roughly, in characters of text

    @property
    @abstractmethod
    def document(self) -> Document:
        """The text and its annotation, without the chains."""

    @property
    @abstractmethod
    def chains(self) -> Chains:
        """The chains that the file gives, as code-point spans of the document's text."""

    @property
    def fields(self) -> Mapping[str, Any]:
        """What a JSON-lines output keeps of this record."""
        return {"id": self.document.name, "text": self.document.text}

    def error(self, problem: str, lines_down: int = 0) -> HansieveError:
        return located(self.source, self.line + lines_down, problem)
