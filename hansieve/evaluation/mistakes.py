"""A response's missing and extra links in one document, each with its kind and its cause."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from hansieve.document import Chains, Result, Span, longest_only, word_spans
from hansieve.evaluation.metrics import CONLL_METRICS, Scores
from hansieve.mention.table import Mentions
from hansieve.sieves.entities import Entities
from hansieve.sieves.trace import Trace, objecting

MISSING, EXTRA, UNKNOWN = "missing", "extra", "unknown"
_CONTEXT = 12  # characters on each side of a mention
Pair = tuple[Span, Span]  # an anaphor and its antecedent


@dataclass(frozen=True)
class Mistake:
    """`rule` is the one that made an extra link, or what stood in the way of a missing one."""

    type: str
    anaphor: Span
    antecedent: Span
    kind: str  # of both mentions, as in "pronoun → name"
    word: str  # the anaphor's head
    genre: str
    rule: str


@dataclass
class Review:
    """One document's response beside its key."""

    result: Result
    key: Chains
    links: list[Pair]  # a spanning tree of each of the response's entities
    mistakes: list[Mistake] = field(default_factory=list)
    number: int = 0  # of the document in its file, from 1

    def scores(self, mended: Sequence[Mistake] = ()) -> Scores:
        """As they would be with these extra links cut and these missing ones made."""
        cut = {(each.anaphor, each.antecedent) for each in mended if each.type == EXTRA}
        made = [(each.anaphor, each.antecedent) for each in mended if each.type == MISSING]
        return Scores.of(self.key, _chains([*(set(self.links) - cut), *made]), CONLL_METRICS)

    def context(self, mistake: Mistake) -> str:
        """The text around both mentions, which are in brackets, on one line."""
        text, spans = self.result.text, (mistake.anaphor, mistake.antecedent)
        edges = sorted([(start, 1, "[") for start, _ in spans] + [(end, 0, "]") for _, end in spans])
        parts = [text[max(edges[0][0] - _CONTEXT, 0) : edges[0][0]]]
        for (cut, _, bracket), (next_cut, _, _) in pairwise(edges):
            between = text[cut:next_cut]
            is_long = len(between) > 3 * _CONTEXT
            parts += [bracket, f"{between[:_CONTEXT]}……{between[-_CONTEXT:]}" if is_long else between]
        return " ".join("".join([*parts, "]", text[edges[-1][0] :][:_CONTEXT]]).split())


def review(result: Result, key: Chains, candidates: Mentions, trace: Trace | None, longest: bool) -> Review:
    """With the `trace` of the run that gave the result, each missing link gets its cause."""
    response = result.clusters
    if longest:
        key, response = longest_only(key), longest_only(response)
    key, response = ([sorted(set(chain), key=_text_order) for chain in each] for each in (key, response))
    describe = _describer(candidates, [span for chain in (*key, *response) for span in chain])
    in_key, in_response = _chain_numbers(key), _chain_numbers(response)
    made = {(each.start, each.end): each for entity in result.entities for each in entity.mentions}

    def mistake(type: str, anaphor: Span, antecedent: Span, rule: str) -> Mistake:
        (kind, head), (its_kind, _) = describe[anaphor], describe[antecedent]
        return Mistake(type, anaphor, antecedent, f"{kind} → {its_kind}", head, result.document.genre, rule)

    found = Review(result, key, [])
    for chain in response:
        stated = [(span, other) for span in chain[1:] if (other := made[span].antecedent) and other in chain]
        found.links += (
            stated if len(_chains(stated)) == 1 == len(chain) - len(stated) else _tree(chain, in_key)
        )
    for anaphor, antecedent in found.links:
        if not _is_joined(anaphor, antecedent, in_key):
            by = made[anaphor]
            found.mistakes.append(
                mistake(EXTRA, anaphor, antecedent, f"{by.sieve}.{by.rule}" if by.rule else UNKNOWN)
            )
    for chain in key:
        for anaphor, antecedent in _tree(chain, in_response, lambda span: describe[span][0] == "pronoun"):
            if not _is_joined(anaphor, antecedent, in_response):
                cause = _cause(trace, anaphor, antecedent) if trace else UNKNOWN
                found.mistakes.append(mistake(MISSING, anaphor, antecedent, cause))
    return found


def _text_order(span: Span) -> tuple[int, int]:
    return span[0], -span[1]


def _chain_numbers(chains: Chains) -> dict[Span, int]:
    return {span: number for number, chain in enumerate(chains) for span in chain}


def _is_joined(one: Span, other: Span, numbers: Mapping[Span, int]) -> bool:
    return one in numbers and numbers[one] == numbers.get(other)


def _tree(
    chain: Sequence[Span],
    numbers: Mapping[Span, int],
    is_pronoun: Callable[[Span], bool] = lambda span: False,
) -> Iterator[Pair]:
    """Links that span a chain and cross the other side's chains as seldom as can be, which is MUC's count.

    Where a link must cross, it goes to the nearest mention; for a full phrase, to the nearest full phrase.
    """
    latest: dict[object, Span] = {}
    previous = phrase = None
    for span in chain:
        part = numbers.get(span, span)
        if previous:
            yield span, latest.get(part) or (previous if is_pronoun(span) else phrase or previous)
        latest[part] = previous = span
        phrase = phrase if is_pronoun(span) else span


def _chains(links: Sequence[Pair]) -> Chains:
    rows = {span: row for row, span in enumerate({span for link in links for span in link})}
    entities, chains = Entities(len(rows)), defaultdict(list)
    for one, other in links:
        if entities.of[rows[one]] != entities.of[rows[other]]:
            entities.merge(rows[one], rows[other])
    for span, row in rows.items():
        chains[entities.of[row]].append(span)
    return list(chains.values())


def _describer(candidates: Mentions, spans: list[Span]) -> dict[Span, tuple[str, str]]:
    """The kind and the head of any span, whether or not the resolver would find it."""
    in_words = word_spans([spans], candidates.document.words or [])[0]
    mentions = candidates.with_spans({(start, end) for start, end in in_words if 0 <= start < end})
    described = dict(zip(mentions.spans, zip(mentions["kind"], mentions["head"], strict=True), strict=True))
    return {span: described.get(words, (UNKNOWN, "")) for span, words in zip(spans, in_words, strict=True)}


def _cause(trace: Trace, anaphor: Span, antecedent: Span) -> str:
    for span in (anaphor, antecedent):
        if span not in trace.row_at:
            return f"prune.{trace.pruned_by[span].name}" if span in trace.pruned_by else "never extracted"
    one, other = trace.row_at[anaphor], trace.row_at[antecedent]
    if trace.state.entities.of[one] == trace.state.entities.of[other]:
        return "linked but not written"
    vetoes = objecting(trace.state, one, other)
    return f"vetoes.{vetoes[0]}" if vetoes else "no rule"
