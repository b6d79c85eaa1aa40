"""Short texts with the right answer marked: `[span]N` is a mention of entity N; the rest is not judged."""

import re
from itertools import combinations
from pathlib import Path

from hansieve import Resolver

MARK = re.compile(r"\[([^\[\]]+)\](\d+)")


def read_cases(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.replace("\\n", "\n") for line in lines if line.strip() and not line.startswith("#")]


def passes(resolver: Resolver, case: str) -> bool:
    """A predicted mention matches a marked one that ends where it ends."""
    marked = [(len(MARK.sub(r"\1", case[: match.end()])), match[2]) for match in MARK.finditer(case)]
    ends = [{end for _, end in spans} for spans in resolver(MARK.sub(r"\1", case)).clusters]
    return all(
        any({one, other} <= entity for entity in ends) == (ours == theirs)
        for (one, ours), (other, theirs) in combinations(marked, 2)
    )
