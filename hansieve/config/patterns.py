"""The regular expressions of `matches` and `patterns`. Those that a user wrote run under a time limit."""

import re
from collections.abc import Callable
from functools import partialmethod
from math import prod
from typing import Any, cast

from hansieve.config.origins import Origins
from hansieve.config.parser import KeyPath
from hansieve.errors import located
from hansieve.lexicon.folding import fold

Search = Callable[[str], object]
MAX_SECONDS = 1  # of processor time, on one value
_CHARS_A_SECOND = 500_000  # a pattern that reads a whole text gets more time for its length
MAX_COPIES = 100_000
_UNFOLDED = re.compile(r"[^\x00-\x7f]+")
_REPEAT = re.compile(r"(\)?)(?:\{(\d+)(?:,\d*)?\}|\+)")
# To `re` these braces are plain text, but `regex` would take {e} as leave to match with errors.
_PLAIN_BRACE = re.compile(r"(\\N\{|\\.)|\{(?!\d*,?\d*\})", re.DOTALL)


def compile_search(written: str, where: KeyPath, origins: Origins) -> Search:
    pattern = _UNFOLDED.sub(lambda run: re.escape(fold(run[0])), written)
    return _compiled(pattern, re.IGNORECASE, where, origins).search


def compile_replacement(written: str, bundled: str, where: KeyPath, origins: Origins) -> re.Pattern[str]:
    """One that the code can use as it uses the bundled one."""
    pattern, replaced = _compiled(written, 0, where, origins), re.compile(bundled)
    if pattern.groups < replaced.groups:
        raise origins.error(
            where, f"this pattern needs a group in brackets, as the bundled one has: {bundled}"
        )
    if pattern.fullmatch("") and not replaced.fullmatch(""):
        raise origins.error(where, "this pattern matches an empty text; make it need at least one character")
    return pattern


def _compiled(pattern: str, flags: int, where: KeyPath, origins: Origins) -> re.Pattern[str]:
    try:
        compiled = re.compile(pattern, flags)
    except (re.error, RecursionError, OverflowError) as error:
        raise origins.error(where, f"not a regular expression: {error}") from None
    return (
        compiled if origins.is_bundled(where) else cast(re.Pattern[str], _Limited(compiled, where, origins))
    )


class _Limited:
    """Nothing can stop `re` once it is backtracking, so `regex` runs the pattern."""

    def __init__(self, pattern: re.Pattern[str], where: KeyPath, origins: Origins) -> None:
        import regex  # slow to import, and the presets do without it

        self.groups, self._place = pattern.groups, origins.place(where)
        if _copies(pattern.pattern) > MAX_COPIES:
            raise located(
                *self._place, "this pattern repeats too much; use smaller counts, or fewer nested repeats"
            )
        plain = _PLAIN_BRACE.sub(lambda found: found[1] or r"\{", pattern.pattern)
        self._compiled = regex.compile(plain, pattern.flags & regex.IGNORECASE)

    def _run(self, method: str, text: str, *bounds: int, **options: object) -> Any:
        start, end = (*bounds, None, None)[:2]
        seconds = MAX_SECONDS + ((end or len(text)) - (start or 0)) // _CHARS_A_SECOND
        try:
            found = getattr(self._compiled, method)(
                string=text, pos=start, endpos=end, concurrent=False, timeout=seconds, **options
            )
            return iter(list(found)) if method == "finditer" else found
        except TimeoutError:
            problem = f"this pattern ran for over {seconds} s on '{text[start:end][:40]}'"
            advice = "do not repeat a group that can match one text in several ways, as (.|..)+ does"
            raise located(*self._place, f"{problem}; {advice}") from None

    search, match, fullmatch = (
        partialmethod(_run, "search"),
        partialmethod(_run, "match"),
        partialmethod(_run, "fullmatch"),
    )
    finditer = partialmethod(_run, "finditer")

    def sub(self, replacement: object, text: str) -> Any:
        return self._run("sub", text, repl=replacement)


def _copies(pattern: str) -> int:
    """At most how often `regex` writes out one part of the pattern. Compiling has no time limit."""
    repeats = [(bool(group), int(least or 1) + 1) for group, least in _REPEAT.findall(pattern)]
    largest = max((count for is_group, count in repeats if not is_group), default=1)
    return largest * prod(count for is_group, count in repeats if is_group)
