"""The mention-pair model: one classifier judges each pair alone."""

from hansieve.archive import Array
from hansieve.baselines.classifiers import CLASSIFIERS, probabilities
from hansieve.baselines.parts import Evidence, Lessons
from hansieve.baselines.stored import Parameters


def fit(lessons: Lessons) -> Parameters:
    return CLASSIFIERS[str(lessons.system.learner)](*lessons.instances())


def score(model: Parameters, evidence: Evidence) -> Array:
    return probabilities(model, evidence.design)


def same_string(_: Parameters, evidence: Evidence) -> Array:
    """Learns nothing; it is the mark that every learner has to beat."""
    return evidence.case.same(evidence.case.codes("text")).astype(float)
