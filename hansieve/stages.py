"""The stages that `resolver.py` puts in order. Each is handed what it needs, and adds one layer."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Concatenate, ParamSpec

from hansieve import annotate as annotation
from hansieve.analysis import Analysis
from hansieve.annotate.batches import LaidOut
from hansieve.annotate.stanza import with_stanza_layers
from hansieve.document import EVERYDAY
from hansieve.formats import html
from hansieve.knowledge.facts import DocumentFacts, facts_of
from hansieve.knowledge.layers import informed
from hansieve.knowledge.terms import Knowledge
from hansieve.layout import corpus_layout, text_layout
from hansieve.lexicon import Lexicon
from hansieve.mention import extraction
from hansieve.mention.names import Names
from hansieve.mention.pruner import with_pruner_scores
from hansieve.mention.speech import Speech
from hansieve.mention.syntax import Syntax
from hansieve.mention.table import Mentions
from hansieve.models.store import Models
from hansieve.results import result_of
from hansieve.sieves import engine
from hansieve.sieves.state import Rankers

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
def apply_knowledge(analysis: Analysis, knowledge: Knowledge | None, lexicon: Lexicon) -> None:
    analysis.known = None
    if analysis.document.knowledge:
        knowledge = Knowledge(facts_of(analysis.document.knowledge, DocumentFacts), knowledge)
    if knowledge:
        analysis.document, analysis.known = informed(
            analysis.document, analysis.layout.folded, knowledge, lexicon
        )


def annotate(models: Models, lexicon: Lexicon) -> Stage:
    def run(analyses: list[Analysis]) -> list[Analysis]:
        texts = [
            LaidOut(each.document, each.layout, each.known, each.rulebook.needs_network) for each in analyses
        ]
        for each, (document, proposals) in zip(
            analyses, annotation.annotate(texts, models, lexicon), strict=True
        ):
            each.words, each.proposals = annotation.folded_words(document, each.layout, each.given), proposals
            each.document = annotation.with_names(document, each.words, each.known, models, lexicon)
        return analyses

    return run


@stage
def extract(analysis: Analysis, models: Models, lexicon: Lexicon) -> None:
    document, layout, known = analysis.document, analysis.layout, analysis.known
    syntax = Syntax(document, analysis.words, lexicon)
    known_spans = known.mentions_over(document.words or []) if known else {}
    table = Mentions(
        document,
        analysis.given,
        layout,
        known,
        known_spans,
        analysis.proposals,
        syntax,
        Names(document.names or [], syntax, lexicon),
        Speech(document, layout, syntax, known_spans, lexicon),
        lexicon,
        models.counts,
    )
    analysis.mentions = extraction.extract(table, analysis.rulebook.extract)


@stage
def screen(analysis: Analysis) -> None:
    analysis.mentions = engine.prune(analysis.mentions, analysis.rulebook.early_filters)


@stage
def score(analysis: Analysis, models: Models) -> None:
    """The everyday network has scored its own mentions, and a config without a network has no pruner."""
    if (
        analysis.mentions
        and analysis.proposals
        and analysis.document.genre != EVERYDAY
        and models.has("pruner")
    ):
        analysis.mentions = with_pruner_scores(analysis.mentions, models.scorer("pruner"))


@stage
def prune(analysis: Analysis) -> None:
    analysis.mentions = engine.prune(analysis.mentions, analysis.rulebook.late_filters)


@stage
def link(analysis: Analysis, rankers: Rankers) -> None:
    analysis.state = engine.link(analysis.mentions, analysis.rulebook, rankers)


@stage
def finish(analysis: Analysis, models: Models, min_confidence: float, singletons: bool) -> None:
    analysis.state.forget()
    calibration = models.calibration_for(analysis.document.genre)
    result = result_of(analysis.state, calibration, min_confidence, singletons)
    analysis.result = replace(result, viewer=html.inline)
