"""The one exception that users are meant to see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class HansieveError(Exception):
    """A fault in what the user supplied. The message says where, why and what to do."""


class RecordError(HansieveError):
    """A fault in one record of a batch, which the others need not suffer for."""


def located(source: object, line: int | None, problem: str) -> HansieveError:
    """An error in the `file:line: problem` form that editors can jump to."""
    return HansieveError(f"{source}: {problem}" if line is None else f"{source}:{line}: {problem}")


@contextmanager
def requiring(extra: str) -> Iterator[None]:
    """Turn a failed import inside the block into the command that installs the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f"in a clone of hansieve, run: pip install '.[{extra}]'"
        raise HansieveError(f"this needs the `{extra}` extra ({error.name} is missing); {advice}") from error


def unknown(kind: str, name: object, valid: Iterable[object]) -> str:
    """Say that `name` is no `kind`, and offer the nearest valid name."""
    names = sorted(map(str, valid))
    if not names:
        return f"unknown {kind} '{name}'; none is defined"
    nearest = get_close_matches(str(name).lower(), names, n=1, cutoff=0)[0]
    listing = f" Valid: {', '.join(names)}" if len(names) <= 15 else ""
    return f"unknown {kind} '{name}'; did you mean '{nearest}'?{listing}"
