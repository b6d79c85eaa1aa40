import json
import math
from itertools import combinations, permutations

import pytest
from corpus import corpus
from hypothesis import given
from hypothesis import strategies as st

from hansieve.evaluation.metrics import REPORTED, Scores

# Each of some one-word mentions is given to one of four chains.
partitions = st.dictionaries(st.integers(0, 9), st.integers(0, 3), min_size=1).map(
    lambda chain_of: [
        [(word, word + 1) for word in chain_of if chain_of[word] == chain] for chain in set(chain_of.values())
    ]
)


def test_every_reference_case(cli, shared):
    folder = shared / "data/scorer-cases"
    cases = list(map(json.loads, (folder / "expected.jsonl").read_text().splitlines()))
    assert len(cases) > 30
    for case in cases:
        scores = json.loads(cli("score", folder / case["key"], folder / case["response"], "--json").out)
        for metric in ("muc", "bcub", "ceafm", "ceafe", "blanc"):
            for figure in ("recall", "precision"):
                expected = pytest.approx(case[metric][figure], abs=1e-6)
                assert scores[metric][figure] == expected, (case["response"], metric, figure)
        truncated = math.floor(scores["blanc"]["f1"] * 10_000 + 1e-6) / 100
        assert truncated == pytest.approx(case["blanc"]["f1_percent_truncated"], abs=0.0101), case["response"]


def test_lea_on_the_example_of_its_paper():
    a, b, c, d, e, f, g, h, i = [(word, word + 1) for word in range(9)]
    scores = Scores.of([[a, b, c], [d, e, f, g]], [[a, b], [c, d], [f, g, h, i]])["lea"]
    assert (scores.recall, scores.precision) == pytest.approx((5 / 21, 1 / 3))


@given(partitions, partitions)
def test_swapping_the_files_swaps_recall_and_precision(key, response):
    forward, backward = Scores.of(key, response), Scores.of(response, key)
    for name in set(REPORTED) - {"blanc"}:
        assert forward[name].recall == pytest.approx(backward[name].precision)


@given(partitions, partitions)
def test_ceaf_finds_the_best_alignment(key, response):
    padded = [set(chain) for chain in response] + [set()] * len(key)
    best = max(
        sum(
            2 * len(other & set(chain)) / (len(chain) + len(other))
            for chain, other in zip(key, order, strict=True)
        )
        for order in permutations(padded, len(key))
    )
    assert Scores.of(key, response)["ceafe"].recalled == pytest.approx(best)


@given(partitions, partitions)
def test_blanc_counts_the_pairs_that_both_keep_apart(key, response):
    def apart(chains):
        return {frozenset((a, b)) for one, other in combinations(chains, 2) for a in one for b in other}

    assert Scores.of(key, response)["non_links"].recalled == len(apart(key) & apart(response))


def test_the_table_has_every_metric_and_genre(cli, conll_file):
    out = cli("score", conll_file, conll_file).out
    for title in ("MUC", "B³", "CEAF-m", "CEAF-e", "BLANC", "LEA", "Mentions", "CoNLL", "news"):
        assert any(line.startswith(title) and line.endswith("100.00") for line in out.splitlines())


@pytest.mark.parametrize(("key", "response", "side"), [(3, 2, "response"), (2, 3, "key")])
def test_a_missing_document_is_named(cli, write, key, response, side):
    run = cli("score", write("key.conll", corpus(key)), write("response.conll", corpus(response)))
    assert run.status == 1
    assert f"(news/2); part 000 is missing from the {side}" in run.err


def test_another_number_of_tokens_is_an_error(cli, write, conll_file):
    lines = conll_file.read_text().splitlines(keepends=True)
    run = cli("score", conll_file, write("short.conll", "".join(lines[:3] + lines[4:])))
    assert run.status == 1
    assert "(news/0); part 000 has 20 tokens, but 21 in the key" in run.err


def test_other_words_are_scored_with_a_warning(cli, write, conll_file):
    run = cli(
        "score", conll_file, write("other.conll", conll_file.read_text().replace("访问", "到")), "--json"
    )
    assert json.loads(run.out)["conll"] == 1
    assert "warning" in run.err


def test_longest_only_ignores_nested_mentions(cli, write):
    def record(clusters):
        return json.dumps({"text": "中国政府说它同意", "clusters": clusters})

    key, response = (
        write("key.jsonl", record([[[0, 4], [2, 4], [5, 6]]])),
        write("out.jsonl", record([[[0, 4], [5, 6]]])),
    )
    assert json.loads(cli("score", key, response, "--json").out)["conll"] < 1
    assert json.loads(cli("score", key, response, "--json", "--longest-only").out)["conll"] == 1
