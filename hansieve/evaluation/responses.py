"""Reviews a response file. Chains alone do not say which rule made them, so it looks for the run that did."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from hansieve.analysis import Analysis
from hansieve.document import Chains, Document, Result, Span
from hansieve.evaluation.alignment import Matched
from hansieve.evaluation.mistakes import Review, review
from hansieve.evaluation.traces import traced
from hansieve.formats.record import Record
from hansieve.formats.stated import stated_entities
from hansieve.knowledge.given import with_only_mentions
from hansieve.resolver import Resolver
from hansieve.sieves.rules import PHRASES_ONLY
from hansieve.sieves.trace import Trace

_TRIALS = 5  # documents with entities that no run reproduces, after which the response is taken to be foreign


@dataclass(frozen=True)
class _Run:
    resolver: Resolver
    reads_key: bool  # a JSON-lines response has lost the trees of its input, and the key may have them
    mentions_given: bool


class Reviewer:
    """Resolves each document again, and believes a run only where it gives the response's very chains."""

    def __init__(self, resolvers: Sequence[Resolver], longest: bool = False) -> None:
        self._resolver, self._longest = resolvers[0], longest
        self._runs = [
            _Run(resolver, reads_key, mentions_given)
            for mentions_given, resolver, reads_key in product((False, True), resolvers, (False, True))
        ]
        self._reproduced = 0
        self.unexplained = 0

    def __call__(self, pair: Matched) -> Review:
        key, has_text = pair.key.record, None not in list(pair.response.units[:1])
        chains = _in_characters(pair)
        for run, linked, trace in self._traces(
            pair.response.record.document if has_text else key.document, chains, key
        ):
            result = run.resolver.branch(linked, after="link").result
            if _unordered(result.clusters) == _unordered(chains):
                if chains:
                    self._reproduced += 1
                    self._runs.sort(key=lambda other: other is not run)
                result = Result(replace(result.document, genre=key.document.genre), result.entities)
                return review(result, key.chains, trace.candidates, trace, self._longest)
        self.unexplained += 1
        result = Result(key.document, stated_entities(key.document, chains, pair.response.record))
        phrases = self._resolver.analyse(key.document, "extract", PHRASES_ONLY).mentions
        return review(result, key.chains, phrases, None, self._longest)

    def _traces(
        self, response: Document, chains: Chains, key: Record
    ) -> Iterator[tuple[_Run, Analysis, Trace]]:
        has_only_gold = set().union(*chains) <= set().union(*key.chains)
        for run in list(self._runs) if self._reproduced or self.unexplained < _TRIALS else ():
            document = key.document if run.reads_key else response
            if run.mentions_given:
                if not has_only_gold:
                    continue
                document = with_only_mentions(document, key.chains)
            yield run, *traced(run.resolver, run.resolver.analyse(document, "extract"))


def _in_characters(pair: Matched) -> Chains:
    if isinstance(pair.response.units, str):
        return pair.response.chains
    words = pair.key.record.document.words or []
    return [[(words[start][0], words[end - 1][1]) for start, end in chain] for chain in pair.response.chains]


def _unordered(chains: Chains) -> set[frozenset[Span]]:
    return set(map(frozenset, chains))
