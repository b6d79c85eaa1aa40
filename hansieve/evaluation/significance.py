"""Whether two systems differ by more than the choice of documents would explain."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from hansieve.errors import HansieveError
from hansieve.evaluation.metrics import CONLL_METRICS, Scores, Tally

RESAMPLES = 2000
LEVEL = 0.95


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
    if len(first) != len(second) or not first:
        raise HansieveError(
            f"a comparison needs the same documents twice, not {len(first)} and {len(second)}"
        )
    size = len(first)
    # Shaped (documents, systems, metrics, counts).
    counts = np.array(
        [
            [[astuple(each[name]) for name in metrics] for each in pair]
            for pair in zip(first, second, strict=True)
        ]
    )
    generator = np.random.default_rng(seed)
    resampled = [_gain(counts[generator.integers(size, size=size)].sum(0)) for _ in range(resamples)]
    low, high = np.quantile(resampled, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist()
    one, other = map(_mean_f1, counts.sum(0).tolist())
    return Comparison(one, other, other - one, low, high, _paired_t(list(map(_gain, counts))), size)


def _mean_f1(counts: Sequence[Sequence[float]]) -> float:
    return sum(Tally(*each).f1 for each in counts) / len(counts)


def _gain(counts: np.ndarray) -> float:
    one, other = counts.tolist()
    return _mean_f1(other) - _mean_f1(one)


def _paired_t(gains: Sequence[float]) -> float:
    """The statistic is undefined for one document, and where every document gains the same."""
    from scipy.stats import ttest_1samp  # slow to import

    if len(gains) < 2 or np.allclose(gains, 0):
        return 1.0
    return 0.0 if np.allclose(gains, gains[0]) else float(ttest_1samp(gains, 0).pvalue)
