"""Whether two systems differ by more than the choice of documents would explain."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from hansieve.errors import HansieveError
from hansieve.evaluation.metrics import CONLL_METRICS, Scores

RESAMPLES = 2000
LEVEL = 0.95
_COUNTS = attrgetter("recalled", "in_key", "correct", "in_response")


@dataclass(frozen=True)
class Comparison:
    """Mean F1 of two systems, from 0 to 1. The difference is the second's less the first's.

    `low` and `high` bound the difference in 95% of resampled corpora. `p` is that of a two-sided paired
    t-test on the documents' own scores, in which a short document counts as much as a long one.
    """

    first: float
    second: float
    difference: float
    low: float
    high: float
    p: float
    documents: int


def compare(
    first: Sequence[Scores],
    second: Sequence[Scores],
    metrics: Sequence[str] = CONLL_METRICS,
    *,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Comparison:
    """Compare two systems' scores for the same documents, in the same order, by the mean F1 of `metrics`."""
    return compare_with_mean(first, [second], metrics, resamples=resamples, seed=seed)


def compare_with_mean(
    first: Sequence[Scores],
    runs: Sequence[Sequence[Scores]],
    metrics: Sequence[str] = CONLL_METRICS,
    *,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Comparison:
    """The same, where the second system's score is the mean of several runs'."""
    size = len(first)
    for run in runs:
        if len(run) != size or not size:
            raise HansieveError(f"a comparison needs the same documents twice, not {size} and {len(run)}")
    # Shaped (documents, systems, metrics, counts).
    counts = np.array(
        [
            [[_COUNTS(each[name]) for name in metrics] for each in its]
            for its in zip(first, *runs, strict=True)
        ]
    )
    generator = np.random.default_rng(abs(seed))
    resampled = [counts.take(generator.integers(size, size=size), 0).sum(0) for _ in range(resamples)]
    low, high = np.quantile(_gains(np.array(resampled)), [(1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist()
    one, *others = _mean_f1(total := counts.sum(0)).tolist()
    other = sum(others) / len(others)
    return Comparison(one, other, float(_gains(total)), low, high, _paired_t(_gains(counts)), size)


def _mean_f1(counts: np.ndarray) -> np.ndarray:
    """`Tally.f1` for whole arrays, as an ablation resamples each of its many rows."""
    recall, precision = _ratio(counts[..., 0], counts[..., 1]), _ratio(counts[..., 2], counts[..., 3])
    return np.asarray(_ratio(2 * recall * precision, recall + precision).mean(-1))


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.asarray(np.divide(part, whole, out=np.zeros(part.shape), where=whole != 0))


def _gains(counts: np.ndarray) -> np.ndarray:
    scores = _mean_f1(counts)
    return np.asarray((scores[..., 1:] - scores[..., :1]).mean(-1))


def _paired_t(gains: np.ndarray) -> float:
    """The statistic is undefined for one document, and where every document gains the same."""
    from scipy.stats import ttest_1samp  # slow to import

    if len(gains) < 2 or np.allclose(gains, 0):
        return 1.0
    return 0.0 if np.allclose(gains, gains[0]) else float(ttest_1samp(gains, 0).pvalue)
