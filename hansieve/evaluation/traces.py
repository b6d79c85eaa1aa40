"""Runs a resolver's stages, and keeps what an explanation needs."""

from hansieve.analysis import Analysis
from hansieve.resolver import Resolver
from hansieve.sieves.trace import Trace


def traced(resolver: Resolver, extracted: Analysis) -> tuple[Analysis, Trace]:
    """From an analysis that has its candidates to one that has its links."""
    scored = resolver.branch(extracted, after="extract", until="score")
    linked = resolver.branch(scored, after="score", until="link")
    return linked, Trace(extracted.mentions, scored.mentions, linked.state)
