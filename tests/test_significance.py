import random

import pytest
from scipy.stats import ttest_rel

from hansieve import HansieveError
from hansieve.evaluation.metrics import Scores
from hansieve.evaluation.significance import compare

KEY = [[(n, n + 1) for n in range(start, start + 5)] for start in (0, 5, 10)]


def system(recall: float, seed: int) -> list[Scores]:
    chance = random.Random(seed)
    return [
        Scores.of(KEY, [[span for span in chain if chance.random() < recall] for chain in KEY])
        for _ in range(40)
    ]


def test_equal_systems_do_not_differ():
    found = compare(system(0.8, 1), system(0.8, 1))
    assert (found.difference, found.low, found.high, found.p) == (0, 0, 0, 1)


def test_a_better_system_is_told_from_a_worse_one():
    worse, better = system(0.6, 1), system(0.9, 2)
    found = compare(worse, better)
    assert found.difference == pytest.approx(sum(better, Scores()).conll - sum(worse, Scores()).conll)
    assert 0 < found.low < found.difference < found.high
    expected = ttest_rel([each.conll for each in worse], [each.conll for each in better]).pvalue
    assert found.p == pytest.approx(expected, rel=1e-6, abs=0)


def test_the_seed_decides_the_interval():
    pair = system(0.8, 1), system(0.8, 2)
    assert compare(*pair) == compare(*pair)
    assert compare(*pair).low != compare(*pair, seed=1).low


def test_one_document_proves_nothing():
    assert compare(system(0.5, 1)[:1], system(1, 1)[:1]).p == 1


def test_the_systems_need_the_same_documents():
    with pytest.raises(HansieveError, match="same documents"):
        compare(system(0.8, 1), system(0.8, 1)[1:])
