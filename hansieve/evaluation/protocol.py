"""Which mentions a score counts, and when two of them are the same."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from hansieve.document import Chains, Span, longest_only

Singletons = Literal["keep", "ignore"]
Match = Literal["exact", "head"]
Heads = Mapping[Span, Span]


@dataclass(frozen=True)
class Protocol:
    """The defaults are those of the CoNLL reference scorer."""

    singletons: Singletons = "keep"
    match: Match = "exact"
    longest_only: bool = False

    def __str__(self) -> str:
        """As the options that give it."""
        return f"--singletons {self.singletons} --match {self.match}" + " --longest-only" * self.longest_only

    def counted(self, chains: Chains) -> Chains:
        chains = longest_only(chains) if self.longest_only else chains
        return [spans for spans in chains if self.singletons == "keep" or len(set(spans)) > 1]


def aligned_by_head(key: Chains, key_heads: Heads, response: Chains, response_heads: Heads) -> Chains:
    """The response, in which each mention that matches one of the key has that one's span.

    This is CorefUD's head match. Two mentions match if their heads do, and each matches at most one. Where
    several share a head, equal spans go first, and the others are paired to cover most of the key's.
    """
    expected, found = _by_head(key, key_heads), _by_head(response, response_heads)
    partners: dict[Span, Span] = {}
    for head, ours in found.items():
        theirs = expected[head]
        partners.update((span, span) for span in ours & theirs)
        partners.update(_best_pairs(sorted(ours - theirs), sorted(theirs - ours)))
    # One that has no partner may still have the span of a key mention, so it gets a span that none has.
    return [[partners.get((start, end), (start, -end)) for start, end in spans] for spans in response]


def _by_head(chains: Chains, heads: Heads) -> defaultdict[Span, set[Span]]:
    groups = defaultdict(set)
    for spans in chains:
        for span in spans:
            groups[heads[span]].add(span)
    return groups


def _best_pairs(response: list[Span], key: list[Span]) -> Iterable[tuple[Span, Span]]:
    if not (response and key):
        return ()
    from scipy.optimize import linear_sum_assignment  # slow to import

    covered = [
        [(min(end, high) - max(start, low)) / (end - start) for low, high in response] for start, end in key
    ]
    rows, columns = linear_sum_assignment(covered, maximize=True)
    return [(response[column], key[row]) for row, column in zip(rows, columns, strict=True)]
