"""The metrics that the reference scorer lacks."""

import json
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hansieve.evaluation.metrics import FALSE_ALARM, Scores


def chains(*groups):
    return [[(number, number + 1) for number in group] for group in groups]


KEY = chains(range(5), range(5, 7), range(7, 12))


@pytest.mark.parametrize(
    ("response", "precision"),
    [(chains(range(5), range(5, 12)), 0.796), (chains([*range(5), *range(7, 12)], range(5, 7)), 0.75)],
)
def test_b_cubed_by_entity_gives_bagga_and_baldwins_figures(response, precision):
    counts = Scores.of(KEY, response)["bcub_entity"]
    assert (counts.recall, counts.precision) == pytest.approx((1, precision), abs=5e-4)


def test_an_anaphor_is_right_if_the_mention_before_it_is():
    # 1 to 0 and 3 to 2 are right, 2 to 1 and 9 to 8 wrong; the key has three anaphors.
    counts = Scores.of(chains([0, 1, 4], [2, 3]), chains([3, 1, 0, 2], [8, 9]))["anaphors"]
    assert (counts.recall, counts.precision) == (2 / 3, 2 / 4)


def test_the_ace_value_runs_from_perfect_through_empty_to_harmful():
    values = [Scores.of(KEY, response).ace_value for response in (KEY, [], chains([20, 21]))]
    assert values == pytest.approx([1, 0, -FALSE_ALARM / 3])


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=10))
def test_the_ace_value_has_the_least_cost_of_any_alignment(places):
    key, response = (
        [{row for row, place in enumerate(places) if place[side] == chain} for chain in (1, 2, 3)]
        for side in (0, 1)
    )

    def cost(wanted, found):
        missed, spurious = len(wanted - found) / (len(wanted) or 1), len(found - wanted) / (len(found) or 1)
        return missed + FALSE_ALARM * spurious

    least = min(sum(map(cost, key, order)) for order in permutations(response))
    entities = sum(map(bool, key))
    value = Scores.of(chains(*key), chains(*response)).ace_value
    assert value == pytest.approx(1 - least / entities if entities else 0)


def test_score_reports_them(cli, conll_file):
    figures = json.loads(cli("score", conll_file, conll_file, "--json").out)
    assert [figures[name]["f1"] for name in ("anaphors", "links", "bcub_entity", "muc")] == [1] * 4
    assert figures["ace_value"] == pytest.approx(1)
    assert "ACE-style value" in cli("score", conll_file, conll_file).out
