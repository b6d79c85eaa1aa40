"""Finds each anaphor's candidate antecedents without looking at every pair."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

LOOKBACK = 100  # an anaphor tries at most this many antecedents for one rule, so time stays linear
Rows = Sequence[int]  # in ascending order
Candidates = Mapping[int, Rows]  # for some anaphors, the antecedents worth testing


def nearest(rows: Rows, anaphor: int) -> Rows:
    end = bisect_left(rows, anaphor)
    return rows[end - LOOKBACK if end > LOOKBACK else 0 : end]


def by_key(
    anaphors: Rows, antecedents: Rows, keys: Sequence[Hashable], their_keys: Sequence[Hashable]
) -> Candidates:
    """For each anaphor, the earlier antecedents that have its key."""
    index = defaultdict(list)
    for row in antecedents:
        index[their_keys[row]].append(row)
    index.pop(None, None)
    buckets = zip(anaphors, map(index.get, map(keys.__getitem__, anaphors)), strict=True)
    return {row: nearest(bucket, row) for row, bucket in buckets if bucket and bucket[0] < row}


def by_any_key(
    anaphors: Rows, antecedents: Rows, keys: Sequence[Any], their_keys: Sequence[Any]
) -> Candidates:
    """Like `by_key`, where each mention has a set of keys."""
    index = defaultdict(list)
    for row in antecedents:
        for key in their_keys[row]:
            index[key].append(row)
    held, found = set(index), {}
    for row in anaphors:
        if keys[row] and (shared := held & keys[row]):
            lists = [nearest(index[key], row) for key in shared]
            if rows := lists[0] if len(lists) == 1 else sorted(set().union(*lists))[-LOOKBACK:]:
                found[row] = rows
    return found


def grouped(pairs: Iterable[tuple[int, int]]) -> Candidates:
    """Sorted pairs by their anaphor."""
    found = defaultdict(list)
    for anaphor, antecedent in pairs:
        found[anaphor].append(antecedent)
    return found


def among(listed: Candidates, anaphors: Rows, antecedents: Rows) -> Candidates:
    """The listed pairs that join one of these anaphors to one of these antecedents."""
    rows = listed.keys() & anaphors
    allowed = set(antecedents if rows else ())
    return {row: found for row in rows if (found := [other for other in listed[row] if other in allowed])}
