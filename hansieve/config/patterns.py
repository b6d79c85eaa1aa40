"""The regular expressions of `matches`. Those that a user wrote run under a time limit."""

import re
from collections.abc import Callable
from math import prod

from hansieve.config.origins import Origins
from hansieve.config.reading import KeyPath
from hansieve.lexicon.folding import fold

Search = Callable[[str], object]
MAX_SECONDS = 1  # of processor time, on one value
MAX_COPIES = 100_000
_UNFOLDED = re.compile(r"[^\x00-\x7f]+")
_REPEAT = re.compile(r"(\)?)(?:\{(\d+)(?:,\d*)?\}|\+)")
# To `re` these braces are plain text, but `regex` would take {e} as leave to match with errors.
_PLAIN_BRACE = re.compile(r"(\\N\{|\\.)|\{(?!\d*,?\d*\})", re.DOTALL)


def compile_search(written: str, where: KeyPath, origins: Origins) -> Search:
    pattern = _UNFOLDED.sub(lambda run: re.escape(fold(run[0])), written)
    try:
        search = re.compile(pattern, re.IGNORECASE).search
        return search if origins.is_bundled(where) else _limited(pattern, where, origins)
    except (re.error, RecursionError, OverflowError) as error:
        raise origins.error(where, f"not a regular expression: {error}") from None


def _limited(pattern: str, where: KeyPath, origins: Origins) -> Search:
    """Nothing can stop `re` once it is backtracking, so `regex` runs the pattern."""
    import regex  # slow to import, and the presets do without it

    if _copies(pattern) > MAX_COPIES:
        raise origins.error(
            where, "this pattern repeats too much; use smaller counts, or fewer nested repeats"
        )
    compiled = regex.compile(_PLAIN_BRACE.sub(lambda found: found[1] or r"\{", pattern), regex.IGNORECASE)

    def search(value: str) -> object:
        try:
            return compiled.search(value, concurrent=False, timeout=MAX_SECONDS)
        except TimeoutError:
            problem = f"this pattern ran for over {MAX_SECONDS} s on '{value[:40]}'"
            advice = "do not repeat a group that can match one text in several ways, as (.|..)+ does"
            raise origins.error(where, f"{problem}; {advice}") from None

    return search


def _copies(pattern: str) -> int:
    """At most how often `regex` writes out one part of the pattern. Compiling has no time limit."""
    repeats = [(bool(group), int(least or 1) + 1) for group, least in _REPEAT.findall(pattern)]
    largest = max((count for is_group, count in repeats if not is_group), default=1)
    return largest * prod(count for is_group, count in repeats if is_group)
