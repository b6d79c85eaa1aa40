"""The stages that `resolver.py` puts in order. Each is handed what it needs, and adds one layer."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from hansieve import annotate as annotation
from hansieve.analysis import Analysis
from hansieve.annotate.informing import informed
from hansieve.annotate.stanza import with_stanza_layers
from hansieve.document import EVERYDAY
from hansieve.knowledge.facts import DocumentFacts, facts_of
from hansieve.knowledge.terms import Knowledge
from hansieve.layout import corpus_layout, text_layout
from hansieve.lexicon import Lexicon
from hansieve.mention import extraction
from hansieve.mention.syntax import Syntax
from hansieve.models.store import Models
from hansieve.results import result_of
from hansieve.sieves import engine

Stage = Callable[[list[Analysis]], list[Analysis]]
Needs = ParamSpec("Needs")


def stage(step: Callable[Concatenate[Analysis, Needs], None]) -> Callable[Needs, Stage]:
    """From a step that takes one document and what it needs, a stage that takes a batch."""

    @wraps(step)
    def given(*needs: Needs.args, **named: Needs.kwargs) -> Stage:
        def run(analyses: list[Analysis]) -> list[Analysis]:
            for analysis in analyses:
                step(analysis, *needs, **named)
            return analyses

        return run

    return given


@stage
def lay_out(analysis: Analysis, lexicon: Lexicon, annotator: str) -> None:
    document = analysis.document
    is_corpus = document.genre != EVERYDAY and (analysis.given != "text" or bool(document.convention))
    analysis.layout = corpus_layout(document, lexicon) if is_corpus else text_layout(document.text, lexicon)
    if annotator == "stanza" and document.words is None:
        document = with_stanza_layers(document)
    analysis.document = annotation.with_layout(document, analysis.layout, analysis.given)


@stage
def apply_knowledge(analysis: Analysis, knowledge: Knowledge | None) -> None:
    analysis.known = None
    if analysis.document.knowledge:
        knowledge = Knowledge(facts_of(analysis.document.knowledge, DocumentFacts), knowledge)
    if knowledge:
        analysis.document, analysis.known = informed(analysis.document, analysis.layout.folded, knowledge)


@stage
def annotate(analysis: Analysis, models: Models, lexicon: Lexicon) -> None:
    analysis.annotated = annotation.annotate(
        analysis.document,
        analysis.given,
        analysis.layout,
        analysis.known,
        models,
        lexicon,
        propose=analysis.rulebook.needs_network,
    )
    analysis.document = analysis.annotated.document


@stage
def extract(analysis: Analysis, models: Models, lexicon: Lexicon) -> None:
    syntax = Syntax(analysis.annotated, lexicon.lists, models)
    analysis.mentions = extraction.extract(syntax, analysis.rulebook.extract)


@stage
def prune(analysis: Analysis) -> None:
    analysis.mentions = engine.prune(analysis.mentions, analysis.rulebook.filters)


@stage
def link(analysis: Analysis) -> None:
    analysis.state = engine.link(analysis.mentions, analysis.rulebook)


@stage
def finish(
    analysis: Analysis, models: Models, lexicon: Lexicon, min_confidence: float, singletons: bool
) -> None:
    analysis.state.forget()
    calibration = models.calibration_for(analysis.document.genre)
    analysis.result = result_of(analysis.state, calibration, lexicon, min_confidence, singletons)
