"""Scores a config whole, a sieve at a time, and in variants. Each document is described only once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from hansieve.analysis import Analysis
from hansieve.document import longest_only
from hansieve.evaluation.metrics import CONLL_METRICS, Scores
from hansieve.evaluation.oracles import Trial
from hansieve.evaluation.variants import WITHOUT_RULE, WITHOUT_SIEVE, Variant
from hansieve.results.trees import Tree, trees_of
from hansieve.sieves import engine
from hansieve.sieves.linkage import Linkage
from hansieve.sieves.rules import Rulebook
from hansieve.sieves.scores import PAIR_SCORES
from hansieve.sieves.trace import sieve_of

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
    trials: Iterable[Trial],
    variants: Sequence[Variant] = (),
    *,
    added: Sequence[str] = (),
    longest: bool = False,
) -> list[Outcome]:
    """The whole system first, then as it is after each of the `added` sieves, then the variants."""
    ablation = _Ablation(variants, added, longest)
    for trial in trials:
        ablation.add(trial)
    return ablation.outcomes()


class _Ablation:
    def __init__(self, variants: Sequence[Variant], added: Sequence[str], longest: bool):
        self._variants, self._longest = variants, longest
        self._whole = Outcome(WHOLE, "all sieves")
        self._added = [Outcome(ADDED, name) for name in added]
        self._varied = [Outcome(variant.experiment, variant.name) for variant in variants]
        self._rulebooks: dict[int, list[Rulebook]] = {}  # the variants of each rulebook
        self._verdicts: defaultdict[str, Counter[bool]] = defaultdict(Counter)  # on the links of each name

    def outcomes(self) -> list[Outcome]:
        outcomes = [self._whole, *self._added, *self._varied]
        for outcome in outcomes:
            if outcome.experiment in (WHOLE, ADDED, WITHOUT_SIEVE, WITHOUT_RULE):
                verdicts = self._verdicts[outcome.name]
                outcome.links, outcome.right = verdicts.total(), verdicts[True]
        return outcomes

    def add(self, trial: Trial) -> None:
        own, pruned = trial.extracted.rulebook, trial.pruned()
        whole, made = self._linked_stepwise(pruned, trial)
        scores = self._score(whole, trial)
        self._whole.documents.append(scores)
        self._judge_links(whole, trial)

        if id(own) not in self._rulebooks:
            self._rulebooks[id(own)] = [variant.rulebook(trial.extracted) for variant in self._variants]
        present = {name for rule in own.rules for name in (rule, sieve_of(rule))}
        fired = {name for edge in whole.edges for name in (edge.rule, sieve_of(edge.rule))}
        is_replayable = not _ranks_entities(own)
        for variant, changed, outcome in zip(
            self._variants, self._rulebooks[id(own)], self._varied, strict=True
        ):
            if variant.removes and variant.removes not in (fired if is_replayable else present):
                outcome.documents.append(scores)
            elif variant.removes and is_replayable:
                outcome.documents.append(self._score(_rerun(whole, made, changed), trial))
            else:
                start = pruned if changed.filters is own.filters else trial.pruned(changed)
                linked = trial.resolver.branch(start, after="prune", until="link", rulebook=changed)
                outcome.documents.append(self._score(linked.state, trial))

    def _linked_stepwise(self, pruned: Analysis, trial: Trial) -> tuple[Linkage, list[int]]:
        """The link stage a sieve at a time, and how many links there were before each."""
        state, made = Linkage(pruned.mentions, pruned.rulebook, trial.resolver.ranker), [0]
        wanted, scores = {outcome.name for outcome in self._added}, {}
        for sieve in pruned.rulebook.sieves:
            engine.apply(sieve, state)
            made.append(len(state.edges))
            if sieve.name in wanted:
                scores[sieve.name] = self._score(state, trial)
        latest = Scores.of(longest_only(trial.key) if self._longest else trial.key, [], CONLL_METRICS)
        for outcome in self._added:  # only a document with knowledge has the sieves that apply it
            outcome.documents.append(latest := scores.get(outcome.name, latest))
        return state, made

    def _score(self, state: Linkage, trial: Trial) -> Scores:
        spans = state.mentions.text_spans
        response = [[spans[row] for row in tree] for tree in _trees(state, trial)]
        if self._longest:
            return Scores.of(longest_only(trial.key), longest_only(response), CONLL_METRICS)
        return Scores.of(trial.key, response, CONLL_METRICS)

    def _judge_links(self, state: Linkage, trial: Trial) -> None:
        chain_of = {span: number for number, spans in enumerate(trial.key) for span in spans}
        chains = [chain_of.get(span) for span in state.mentions.text_spans]
        for tree in _trees(state, trial):
            for row, tie in tree.items():
                if tie:
                    is_right = chains[row] is not None and chains[row] == chains[tie.antecedent]
                    for name in (self._whole.name, tie.edge.rule, sieve_of(tie.edge.rule)):
                        self._verdicts[name][is_right] += 1


def _trees(state: Linkage, trial: Trial) -> Iterable[Tree]:
    return trees_of(state, trial.resolver.models.calibration_for(state.mentions.genre))


def _ranks_entities(rulebook: Rulebook) -> bool:
    """Such a score depends on the moment at which it is first asked for, so no run can be taken up midway."""
    return any(PAIR_SCORES[name].reads is None for sieve in rulebook.sieves for name in sieve.scores)


def _rerun(whole: Linkage, made: Sequence[int], changed: Rulebook) -> Linkage:
    """The sieves before the changed one would only make the same links again."""
    pairs = zip(whole.rulebook.sieves, changed.sieves, strict=True)
    first = next(number for number, (sieve, other) in enumerate(pairs) if sieve is not other)
    state = whole.replayed(whole.edges[: made[first]], changed)
    state.filtered = whole.filtered
    for sieve in changed.sieves[first:]:
        engine.apply(sieve, state)
    return state
