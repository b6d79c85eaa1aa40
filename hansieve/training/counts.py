"""Counts the lexicon: which heads and strings are mentions, which pairs corefer, and their usual attributes.

A document votes once for each key, with the share of its cases that are positive. Otherwise one long
chain would outweigh the rest of the corpus.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations_with_replacement

from hansieve.archive import Archive, Array
from hansieve.document import Chains
from hansieve.lexicon.tables import GENERAL, Table
from hansieve.mention.attributes.agreement import LEARNED
from hansieve.mention.table import Mentions

Key = tuple[str, ...]
Labelled = tuple[Mentions, Chains]
_PRIORS = {"single": 0.35, "pair": 0.15}  # each is worth one document
_GENERAL_WEIGHT = 2  # documents' worth of the general rate, in a genre's
_NEVER = 8  # a pair that never corefers is kept once this many documents have had it
_MOST_PAIRED = 600  # distinct values of one document


def entity_numbers(mentions: Mentions, chains: Chains) -> list[int]:
    """Each row's gold entity, counted from 1; 0 if it is not a gold mention."""
    numbers = {span: number for number, spans in enumerate(chains, 1) for span in spans}
    return [numbers.get(span, 0) for span in mentions.text_spans]


class _Votes:
    def __init__(self, prior: float) -> None:
        self._prior = prior
        self._documents: defaultdict[str, Counter[Key]] = defaultdict(Counter)
        self._positive: defaultdict[str, defaultdict[Key, float]] = defaultdict(lambda: defaultdict(float))

    def add(self, genre: str, seen: Iterable[Key], positive: Mapping[Key, float]) -> None:
        keys = list(seen)
        for scope in {GENERAL, genre}:
            self._documents[scope].update(keys)
            for key, share in positive.items():
                self._positive[scope][key] += share

    def rates(self, genres: Iterable[str], least: int) -> dict[str, dict[Key, float]]:
        positive = self._positive[GENERAL]
        general = {
            key: (positive.get(key, 0) + self._prior) / (documents + 1)
            for key, documents in self._documents[GENERAL].items()
            if documents >= (2 if key in positive else least)
        }
        rates = {GENERAL: general}
        for genre in set(genres) - {GENERAL}:
            rates[genre] = {
                key: (self._positive[genre].get(key, 0) + _GENERAL_WEIGHT * general[key])
                / (documents + _GENERAL_WEIGHT)
                for key, documents in self._documents[genre].items()
                if key in general and (key in positive or len(key) == 1)
            }
        return rates


def count_lexicon(corpus: Iterable[Labelled]) -> Archive:
    singles = {"head_rate": "head", "text_rate": "text"}
    pairs = {"head_pair": "head", "string_pair": "text"}
    votes = {name: _Votes(_PRIORS["single" if name in singles else "pair"]) for name in (*singles, *pairs)}
    labels: dict[str, defaultdict[str, Counter[str]]] = {name: defaultdict(Counter) for name in LEARNED}
    genres = {GENERAL}
    documents = list(corpus)
    # A value of one document alone can be in no pair that is kept, and most are such.
    spread = {
        name: Counter(value for mentions, _ in documents for value in set(mentions[name]))
        for name in pairs.values()
    }
    for mentions, chains in documents:
        genre, entities = mentions.genre, entity_numbers(mentions, chains)
        genres.add(genre)
        for name, attribute in singles.items():
            votes[name].add(genre, *_single_shares(mentions[attribute], entities))
        for name, attribute in pairs.items():
            votes[name].add(genre, *_pair_shares(mentions, attribute, entities, spread[attribute]))
        for name, counts in labels.items():
            _pass_labels(mentions, name, entities, counts)
    arrays: dict[str, Array] = {}
    for name, each in votes.items():
        arrays |= Table.arrays(name, each.rates(sorted(genres), 2 if name in singles else _NEVER))
    majorities = {name: _majorities(counts) for name, counts in labels.items()}
    return Archive({"genres": sorted(genres), "labels": majorities}, arrays)


def _single_shares(values: list[str], entities: list[int]) -> tuple[list[Key], dict[Key, float]]:
    cases = Counter(values)
    positive = Counter(value for value, entity in zip(values, entities, strict=True) if entity)
    return [(value,) for value in cases], {
        (value,): count / cases[value] for value, count in positive.items()
    }


def _pair_shares(
    mentions: Mentions, attribute: str, entities: list[int], spread: Counter[str]
) -> tuple[list[Key], dict[Key, float]]:
    # Phrases that share a head word count as one, or the nesting convention would drown the rest.
    rows = zip(mentions[attribute], mentions["head_position"], entities, strict=True)
    entity_at: dict[tuple[str, int], int] = {}
    for value, position, entity in rows:
        if spread[value] > 1:
            entity_at[value, position] = entity_at.get((value, position)) or entity
    cases = dict(Counter(value for value, _ in entity_at).most_common(_MOST_PAIRED))
    chains: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for (value, _), entity in entity_at.items():
        if entity and value in cases:
            chains[entity][value] += 1

    def pairs(counts: Mapping[str, int], one: str, other: str) -> int:
        return counts[one] * counts[other] if one != other else counts[one] * (counts[one] - 1) // 2

    positive: defaultdict[Key, float] = defaultdict(float)
    for counts in chains.values():
        for one, other in combinations_with_replacement(sorted(counts), 2):
            if found := pairs(counts, one, other):
                positive[one, other] += found / pairs(cases, one, other)
    seen = combinations_with_replacement(sorted(cases), 2)
    return [key for key in seen if key[0] != key[1] or cases[key[0]] > 1], positive


def _pass_labels(
    mentions: Mentions, name: str, entities: list[int], counts: defaultdict[str, Counter[str]]
) -> None:
    """Each chain passes its commonest marked label to each of its heads."""
    marks: defaultdict[int, Counter[str]] = defaultdict(Counter)
    heads: defaultdict[int, set[str]] = defaultdict(set)
    for entity, mark, head, kind in zip(
        entities, mentions[f"marked_{name}"], mentions["head"], mentions["kind"], strict=True
    ):
        if entity and mark:
            marks[entity][mark] += 1
        if entity and kind != "pronoun":
            heads[entity].add(head)
    for entity, found in marks.items():
        for head in heads[entity]:
            counts[head][found.most_common(1)[0][0]] += 1


def _majorities(counts: Mapping[str, Counter[str]]) -> dict[str, str]:
    best = {head: found.most_common(1)[0] for head, found in sorted(counts.items())}
    return {head: label for head, (label, count) in best.items() if 2 * count > counts[head].total()}
