"""Fits a system's parts, tunes its thresholds and writes its folder. A shared part is fitted once."""

import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
import yaml
from scipy.special import expit

from hansieve.archive import Array
from hansieve.baselines.cases import Case, Labelled
from hansieve.baselines.decoders import DECODERS, META, meta
from hansieve.baselines.decoders.links import log_odds
from hansieve.baselines.features import COUNTED, Describer, anaphoricity
from hansieve.baselines.learners import LEARNERS
from hansieve.baselines.model import Model
from hansieve.baselines.parts import Evidence, Lessons
from hansieve.baselines.resolver import PART
from hansieve.baselines.schema import System
from hansieve.baselines.stored import hashed
from hansieve.baselines.system_files import SystemFile
from hansieve.config.writer import way_to
from hansieve.errors import HansieveError
from hansieve.evaluation.metrics import CONLL_METRICS, Scores
from hansieve.formats.record import Record
from hansieve.formats.streams import write_text
from hansieve.resolver import Resolver
from hansieve.sieves.linkage import Linkage
from hansieve.sieves.state import Memo
from hansieve.training.folder import CONFIG_NAME
from hansieve.training.progress import log, progress

T = TypeVar("T")
_STEPS = (1, 0.5, 0.25)  # of the search for a threshold, in log odds
_FURTHEST = 6
_RANKER_SHARE = 5  # `meta` keeps one document in this many from its members


def shuffled(records: Iterable[Record], seed: int = 0) -> list[Record]:
    """So that the first N documents are a fair sample, and the same one for every system."""
    listed = list(records)
    return [
        listed[row] for row in hashed(f"{seed} {each.document.name}" for each in listed).argsort(stable=True)
    ]


def labelled(resolver: Resolver, records: Iterable[Record]) -> list[Labelled]:
    return [
        Labelled(Case.of(resolver, record.document), record.chains) for record in progress(records, "reading")
    ]


def climb(quality: Callable[[float], float], start: float) -> float:
    """A probability near which `quality` peaks, found in ever smaller steps."""

    @cache
    def at(place: float) -> float:
        return quality(round(float(expit(place)), 4))

    best = min(max(round(4 * float(log_odds(start))) / 4, -_FURTHEST), _FURTHEST)
    for step in _STEPS:
        for move in (step, -step):
            while abs(best + move) <= _FURTHEST and at(best + move) > at(best):
                best += move
    return round(float(expit(best)), 4)


class Trainer(Memo):
    def __init__(
        self,
        resolver: Resolver,
        corpus: Sequence[Labelled],
        dev: Sequence[Labelled],
        unlabelled: Sequence[Case] = (),
        seed: int = 0,
    ) -> None:
        """Meaning is counted in `corpus` and in `unlabelled`, on which bootstrapping also draws."""
        super().__init__()
        self._resolver, self._dev, self._seed = resolver, dev, seed
        self.corpus = [each for each in corpus if len(each.case)]
        self._unlabelled = [case for case in unlabelled if len(case)]
        self._texts = [case.mentions for case in (*(each.case for each in self.corpus), *self._unlabelled)]
        self.seconds: dict[Hashable, float] = {}  # of CPU, for each part of the latest system

    def train(self, system: System, members: Sequence[System] = ()) -> Model:
        self.seconds = {}
        if not self.corpus:
            raise HansieveError("no document of the corpus has two mentions; give a larger one")
        if system.decoder == META:
            return self._meta(system, members)
        return self._tuned(self._fit(system, len(self.corpus)))

    def scores(self, model: Model, evidence: Sequence[Evidence] = ()) -> list[Scores]:
        """Of each document of dev."""
        evidence = evidence or [model.evidence(each.case) for each in self._dev]
        return [
            self._scored(model.link(known), each) for known, each in zip(evidence, self._dev, strict=True)
        ]

    def _scored(self, state: Linkage, answer: Labelled) -> Scores:
        result = self._resolver.branch(answer.case.analysis, after="link", state=state).result
        return Scores.of(answer.chains, result.clusters, CONLL_METRICS)

    def _part(self, key: Hashable, fit: Callable[[], T]) -> T:
        def timed() -> tuple[T, float]:
            start = time.process_time()
            return fit(), time.process_time() - start

        part, self.seconds[key] = self.once(key, timed)
        return part

    def _fit(self, system: System, available: int) -> Model:
        corpus = self.corpus[: min(system.documents or available, available)]
        shown = corpus[: system.shown(len(corpus))]  # or hidden chains would leak in through another part
        if system.is_supervised and not any(each.coreferent.any() for each in shown):
            raise HansieveError("the corpus has no coreference chains to learn from; give annotated files")
        key: tuple[Hashable, ...] = len(shown), *system.features
        describer = self._part(key, lambda: Describer.fit(system.features, shown, self._texts))
        lessons = Lessons(system, corpus, describer, self._seed, self._unlabelled)
        parameters = {"features": describer.parameters}
        key = *key, len(corpus), system.instances, system.learner, system.labelled
        decoder = DECODERS.get(system.decoder)
        if decoder and not decoder.own_learners:
            parameters["learner"] = self._part(key, lambda: LEARNERS[str(system.learner)].fit(lessons))
        if decoder and (fit := decoder.fit):
            evidence_of, its_lessons = Model(system, parameters).evidence, replace(lessons, corpus=shown)
            parameters["decoder"] = self._part((*key, fit), lambda: fit(its_lessons, evidence_of))
        if system.anaphoricity_filter is not None:
            parameters["filter"] = self._part(("filter", len(shown)), lambda: anaphoricity.fit(shown))
        return Model(system, parameters)

    def _tuned(self, model: Model) -> Model:
        evidence = [model.evidence(each.case) for each in self._dev]

        def setting(key: str, value: float) -> Model:
            return replace(model, system=msgspec.structs.replace(model.system, **{key: value}))

        def best(key: str, start: float) -> float:
            return climb(lambda value: sum(self.scores(setting(key, value), evidence), Scores()).conll, start)

        for key in ("threshold", "anaphoricity_filter"):
            if self._dev and (start := getattr(model.system, key)) is not None:
                model = setting(key, best(key, start))
        return model

    def _meta(self, system: System, members: Sequence[System]) -> Model:
        """The ranker learns from documents that its members have not seen."""
        kept = max(1, len(self.corpus) - max(1, len(self.corpus) // _RANKER_SHARE))
        tuned = tuple(self._tuned(self._fit(member, kept)) for member in members)
        model = replace(self._fit(system, kept), members=tuned)

        def lessons() -> Iterable[tuple[Array, list[float]]]:
            for each in (self.corpus[kept:] or self.corpus)[: system.documents]:
                states = model.proposals(each.case)
                rows = meta.described(model.evidence(each.case), states)
                yield rows, [self._scored(state, each).conll for state in states]

        ranker = self._part(repr((system, members)), lambda: meta.fit(lessons()))
        return replace(model, parameters={**model.parameters, "decoder": ranker})


def train(
    file: SystemFile,
    resolver: Resolver,
    corpus: Sequence[Record],
    dev: Sequence[Record],
    unlabelled: Sequence[Record] = (),
    seed: int = 0,
) -> Model:
    """`resolver` gives the mentions, and `corpus` should be shuffled."""
    system = file.system
    if system.decoder != META and COUNTED.isdisjoint(system.features):  # those read beyond `documents`
        corpus = corpus[: system.documents]
    log.info("reading %d documents to train on, and %d to tune on", len(corpus) + len(unlabelled), len(dev))
    examples = [
        Labelled(Case.of(resolver, record.document), record.chains if system.is_supervised else [])
        for record in progress(corpus, "reading")
    ]
    others = [Case.of(resolver, record.document) for record in progress(unlabelled, "reading")]
    trainer = Trainer(resolver, examples, labelled(resolver, dev), others, seed)
    log.info("fitting and tuning")
    return trainer.train(system, file.members)


def write_folder(model: Model, source: SystemFile, folder: Path) -> Path:
    """Returns the config that names the model."""
    folder.mkdir(parents=True, exist_ok=True)
    model.save(folder / f"{PART}.npz")
    mentions = source.mentions
    if isinstance(mentions, Path):
        mentions = way_to(mentions, folder)
    values = msgspec.to_builtins(msgspec.structs.replace(model.system, mentions=mentions, model="."))
    kept = {key: value for key, value in values.items() if value not in (None, [])}
    body = yaml.safe_dump(kept, allow_unicode=True, sort_keys=False, default_flow_style=None)
    write_text(folder / CONFIG_NAME, f"# Written by `hansieve train`.\n{body}")
    return folder / CONFIG_NAME
