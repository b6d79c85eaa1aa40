"""Meaning counted from a corpus: nouns that patterns join, and nouns that suit a pronoun's predicate."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from hansieve.archive import Array
from hansieve.baselines.cases import Case, Labelled
from hansieve.baselines.features.flags import Flags, steps
from hansieve.baselines.features.predicates import slots
from hansieve.baselines.stored import Parameters, hashed, joined, look_up, unordered, votes
from hansieve.mention.table import Mentions

_MINED_PATTERNS = 100
_LONGEST_PATTERN = 3  # words between two nouns


def _joined_nouns(mentions: Mentions) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each two nouns that stand close, after the words between them."""
    syntax = mentions.syntax
    nouns, words = syntax.tagged("common_noun", "proper_noun"), syntax.words
    for place, first in enumerate(nouns):
        for second in nouns[place + 1 : place + 2 + _LONGEST_PATTERN]:
            if second - first <= _LONGEST_PATTERN + 1 and words[first] != words[second]:
                low, high = sorted((words[first], words[second]))
                yield " ".join(words[first + 1 : second]), (low, high)


def _seeds(corpus: Sequence[Labelled]) -> set[tuple[str, str]]:
    seeds: set[tuple[str, str]] = set()
    for each in corpus:
        heads = each.case.column("head")
        for entity in set(each.entities.tolist()) - {0}:
            seeds.update(combinations(sorted(set(heads[each.entities == entity])), 2))
    return seeds


def mined_patterns(seeds: set[tuple[str, str]], texts: Sequence[Mentions]) -> list[str]:
    """Yang & Su 2007: the patterns that most reliably join the heads of coreferent mentions."""
    joins = defaultdict(set)
    for mentions in texts:
        for pattern, pair in _joined_nouns(mentions):
            joins[pattern].add(pair)
    found = {pattern: count for pattern, pairs in joins.items() if (count := len(pairs & seeds)) > 1}
    return sorted(found, key=lambda each: (-found[each] / (len(joins[each]) + 5), each))[:_MINED_PATTERNS]


def _classes(mentions: Mentions) -> Array:
    """Each head, with a name replaced by its type."""
    return hashed(kind or head for kind, head in zip(mentions["name_type"], mentions["head"], strict=True))


def fit(corpus: Sequence[Labelled], texts: Sequence[Mentions]) -> Parameters:
    written = [each.replace("_", " ") for each in texts[0].lexicon.lists["kind_markers"]]
    patterns = {*written, *mined_patterns(_seeds(corpus), texts)}

    def related(mentions: Mentions) -> Array:
        pairs = [pair for pattern, pair in _joined_nouns(mentions) if pattern in patterns]
        return unordered(hashed(low for low, _ in pairs), hashed(high for _, high in pairs))

    def filled(mentions: Mentions) -> Array:
        its_slots = slots(mentions)
        return joined(_classes(mentions), hashed(its_slots))[[slot is not None for slot in its_slots]]

    return {
        "documents": np.array(len(texts)),
        "words": votes(hashed(set(mentions.syntax.words)) for mentions in texts),
        "related": votes(map(related, texts)),
        "classes": votes(map(_classes, texts)),
        "filled": votes(map(filled, texts)),
    }


def flags(tables: Parameters, case: Case) -> Flags:
    ours, theirs = case.anaphors, case.antecedents
    heads, classes = hashed(case.mentions["head"]), _classes(case.mentions)
    together = look_up(tables["related"], unordered(heads[ours], heads[theirs]))
    alone = look_up(tables["words"], heads).clip(1)
    lift = together * tables["documents"] / (alone[ours] * alone[theirs])  # PMI is its logarithm
    fills = look_up(tables["filled"], joined(classes[theirs], hashed(slots(case.mentions))[ours]))
    suits = fills / look_up(tables["classes"], classes).clip(1)[theirs] * case.is_pronoun[ours]
    return steps("related by patterns", lift, 0, 1, 10) | steps("suits the predicate", suits, 0, 0.02, 0.1)
