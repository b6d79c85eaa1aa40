"""Scores a config whole, a sieve at a time, and in variants. Each document is described only once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from hansieve.document import longest_only
from hansieve.evaluation.metrics import CONLL_METRICS, Scores
from hansieve.evaluation.oracles import Case
from hansieve.evaluation.variants import WITHOUT_RULE, WITHOUT_SIEVE, Variant
from hansieve.resolver import Resolver
from hansieve.results.trees import trees_of
from hansieve.sieves import engine
from hansieve.sieves.rules import Rulebook
from hansieve.sieves.scores import PAIR_SCORES
from hansieve.sieves.state import State
from hansieve.sieves.trace import replayed, sieve_of

WHOLE, ADDED = "whole", "added"


@dataclass
class Outcome:
    """The named sieve or rule makes `links` links in the whole system, of which `right` are correct."""

    experiment: str
    name: str
    documents: list[Scores] = field(default_factory=list)
    links: int | None = None
    right: int = 0

    @property
    def scores(self) -> Scores:
        return sum(self.documents, Scores())

    @property
    def precision(self) -> float | None:
        return self.right / self.links if self.links else None


def ablate(
    resolver: Resolver,
    cases: Iterable[Case],
    variants: Sequence[Variant] = (),
    *,
    incremental: bool = True,
    longest: bool = False,
) -> list[Outcome]:
    """The whole system first, then its sieves added one at a time, then the variants."""
    ablation = _Ablation(resolver, variants, incremental, longest)
    for case in cases:
        ablation.add(case)
    return ablation.outcomes()


class _Ablation:
    def __init__(self, resolver: Resolver, variants: Sequence[Variant], incremental: bool, longest: bool):
        self._resolver, self._variants, self._longest = resolver, variants, longest
        self._whole = Outcome(WHOLE, "all sieves")
        self._added = [Outcome(ADDED, name) for name in resolver.loaded.config.pipeline if incremental]
        self._varied = [Outcome(variant.experiment, variant.name) for variant in variants]
        self._rulebooks: dict[str, list[Rulebook]] = {}
        self._verdicts: defaultdict[str, Counter[bool]] = defaultdict(Counter)  # on the links of each name

    def outcomes(self) -> list[Outcome]:
        outcomes = [self._whole, *self._added, *self._varied]
        for outcome in outcomes:
            if outcome.experiment in (WHOLE, ADDED, WITHOUT_SIEVE, WITHOUT_RULE):
                verdicts = self._verdicts[outcome.name]
                outcome.links, outcome.right = verdicts.total(), verdicts[True]
        return outcomes

    def add(self, case: Case) -> None:
        genre = case.candidates.genre
        rulebook = self._resolver.rulebook(genre)
        whole, made = State(case.mentions(rulebook), rulebook), [0]
        for number, sieve in enumerate(rulebook.sieves):
            engine.apply(sieve, whole)
            made.append(len(whole.edges))
            if self._added:
                self._added[number].documents.append(self._score(whole, case))
        scores = self._score(whole, case)
        self._whole.documents.append(scores)
        self._judge_links(whole, case)

        if genre not in self._rulebooks:
            self._rulebooks[genre] = [variant.rulebook(genre) for variant in self._variants]
        fired = {name for edge in whole.edges for name in (edge.rule, sieve_of(edge.rule))}
        is_replayable = not _ranks_entities(rulebook)
        for variant, changed, outcome in zip(
            self._variants, self._rulebooks[genre], self._varied, strict=True
        ):
            if variant.removes and is_replayable:
                is_idle = variant.removes not in fired
                outcome.documents.append(
                    scores if is_idle else self._score(_rerun(whole, made, changed), case)
                )
            else:
                mentions = whole.mentions if changed.filters is rulebook.filters else case.mentions(changed)
                outcome.documents.append(self._score(engine.link(mentions, changed), case))

    def _score(self, state: State, case: Case) -> Scores:
        spans = state.mentions.text_spans
        response = [
            [spans[row] for row in tree] for tree in trees_of(state, self._resolver.models.calibration)
        ]
        if self._longest:
            return Scores.of(longest_only(case.key), longest_only(response), CONLL_METRICS)
        return Scores.of(case.key, response, CONLL_METRICS)

    def _judge_links(self, state: State, case: Case) -> None:
        chain_of = {span: number for number, spans in enumerate(case.key) for span in spans}
        chains = [chain_of.get(span) for span in state.mentions.text_spans]
        for tree in trees_of(state, self._resolver.models.calibration):
            for row, tie in tree.items():
                if tie:
                    is_right = chains[row] is not None and chains[row] == chains[tie.antecedent]
                    for name in (self._whole.name, tie.edge.rule, sieve_of(tie.edge.rule)):
                        self._verdicts[name][is_right] += 1


def _ranks_entities(rulebook: Rulebook) -> bool:
    """Such a score depends on the moment at which it is first asked for, so no run can be taken up midway."""
    return any(PAIR_SCORES[name].reads is None for sieve in rulebook.sieves for name in sieve.scores)


def _rerun(whole: State, made: Sequence[int], changed: Rulebook) -> State:
    """The sieves before the changed one would only make the same links again."""
    pairs = zip(whole.rulebook.sieves, changed.sieves, strict=True)
    first = next(number for number, (sieve, other) in enumerate(pairs) if sieve is not other)
    state = replayed(whole.mentions, changed, whole.edges[: made[first]])
    state.filtered = whole.filtered
    for sieve in changed.sieves[first:]:
        engine.apply(sieve, state)
    return state
