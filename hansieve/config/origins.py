"""Remembers where each value of a config came from, for error messages."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from hansieve.config.parser import KeyPath, Parsed
from hansieve.errors import HansieveError, located, unknown


@dataclass
class Origins:
    """The file and line at which each value was last set."""

    files: list[tuple[Path, Parsed]] = field(default_factory=list)

    def place(self, where: KeyPath) -> tuple[Path, int]:
        for length in range(len(where), 0, -1):
            for path, parsed in reversed(self.files):
                if where[:length] in parsed.lines:
                    return path, parsed.lines[where[:length]]
        return self.files[-1][0], 1

    def error(self, where: KeyPath, problem: str) -> HansieveError:
        return located(*self.place(where), problem)

    def is_bundled(self, where: KeyPath) -> bool:
        return self.place(where)[0].parent == Path(__file__).with_name("presets")

    def inherited(self, section: str) -> set[str]:
        """The names that the extended files define in a section, even if the last file drops them."""
        return {name for _, parsed in self.files[:-1] for name in parsed.data.get(section) or {}}

    def check_name(self, where: KeyPath, kind: str, name: object, valid: Iterable[object]) -> None:
        if name not in valid:
            raise self.error(where, unknown(kind, name, valid))
