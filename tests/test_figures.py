"""Intervals in `ablate`, several systems in `compare`, and their CSV, LaTeX and chart."""

import csv
import json
import re
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

import pytest
from conftest import ROOT

from hansieve.evaluation.tables import as_latex

KEY = ROOT / "data" / "tutorial.conll"
CHANGE = ("change", "low", "high", "p")


def read_csv(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture
def response(cli, write):
    def resolved(name, changes=""):
        cli("resolve", KEY, "-c", write("changed.yaml", f"extends: paper\n{changes}"), "-o", name)
        return name

    return resolved


def test_a_rows_interval_and_p_are_those_of_comparing_its_two_configs(cli, response):
    run = cli("ablate", KEY, "-c", "paper", "--json", "--seed", 3)
    rows = {(row["experiment"], row["name"]): row for row in json.loads(run.out)}
    configs = {
        ("without sieve", "pronouns"): ("", "sieves: {pronouns: null}"),
        ("added", "pronouns"): (
            "sieves: {pronouns: null, lexical_pair: null}",
            "sieves: {lexical_pair: null}",
        ),
    }
    for name, (before, after) in configs.items():
        run = cli(
            "compare", KEY, response("a.conll", before), response("b.conll", after), "--json", "--seed", 3
        )
        found = json.loads(run.out)["conll"]
        assert found["low"] < found["high"]
        expected = [found[each] for each in ("difference", *CHANGE[1:])]
        assert [rows[name][each] for each in CHANGE] == pytest.approx(expected)
    assert [name for name, row in rows.items() if row["p"] is None] == [("whole", "all sieves")]


def test_the_mean_of_the_orders_has_an_interval_of_its_own(cli, write):
    # Whichever of these two comes first takes the pronouns.
    sieve = "{after: discourse, order: %s, rules: {any: {anaphor: [pronoun], pair: [near]}}}"
    config = f"extends: paper\nsieves: {{a: {sieve % 'nearest'}, b: {sieve % 'clause_by_clause'}}}"
    _, *orders, mean = json.loads(
        cli("ablate", KEY, "-c", write("a.yaml", config), "-e", "orders", "--json").out
    )
    assert len({row["change"] for row in orders}) > 1
    assert mean["change"] == pytest.approx(fmean(row["change"] for row in orders))
    assert mean["low"] < mean["change"] < mean["high"]


def test_several_systems_are_each_compared_with_the_first(cli, response):
    first, *others = (
        response("a.conll", "pipeline: [discourse]"),
        response("b.conll"),
        response("c.conll", "pipeline: [exact_string]"),
    )
    found = json.loads(cli("compare", KEY, first, *others, "--json", "--csv", "out.csv").out)["systems"]
    alone = [json.loads(cli("compare", KEY, first, other, "--json").out)["conll"] for other in others]
    assert [(each["system"], each["conll"]) for each in found] == list(zip(others, alone, strict=True))
    written = [float(row["difference"]) for row in read_csv("out.csv") if row["metric"] == "conll"]
    assert written == pytest.approx([each["difference"] for each in alone], abs=1e-6)
    table = [line.split() for line in cli("compare", KEY, first, *others).out.splitlines()[1:4]]
    scores = [alone[0]["first"], *(each["second"] for each in alone)]
    assert [row[0] for row in table] == [first, *others]
    assert [row[4] for row in table] == [f"{100 * score:.2f}" for score in scores]


def test_the_csv_of_score_has_the_figures_of_its_json(cli, response):
    found = json.loads(
        cli("score", KEY, response("a.conll", "pipeline: [exact_string]"), "--json", "--csv", "out.csv").out
    )
    rows = {row["metric"]: row for row in read_csv("out.csv") if row["genre"] == "all"}
    assert float(rows["muc"]["recall"]) == pytest.approx(found["muc"]["recall"], abs=1e-6)
    assert float(rows["conll"]["f1"]) == pytest.approx(found["conll"], abs=1e-6)


def test_latex_escapes_names_and_fills_every_column(cli, response):
    odd = response("[a]_50%&.conll", "pipeline: []")
    outputs = [
        cli(*arguments, "--latex").out
        for arguments in (
            ("compare", KEY, KEY, odd, KEY),
            ("score", KEY, odd),
            ("ablate", KEY, "-c", "paper", "-e", "all"),
        )
    ]
    assert r"{[}a]\_50\%\&.conll & 0.00 & 0.00 & 0.00 & 0.00 & $-$100.00 &" in outputs[0]
    for output in outputs:
        assert "B$^3$" in output
        tables = re.findall(r"\\begin\{tabular\}\{(\w+)\}(.*?)\\end\{tabular\}", output, re.DOTALL)
        assert tables
        for columns, body in tables:
            assert {row.count(" & ") + 1 for row in body.split("\\\\\n")[:-1]} == {len(columns)}
    assert cli("score", KEY, KEY, "--latex", "--json").status == 2


def test_latex_sets_minus_signs_and_small_numbers_as_mathematics():
    table = as_latex([["F1", "B - A", "p"], ["CEAF-e", "-3.84", "1.01e-06"]])
    assert r"F1 & B $-$ A & p \\" in table
    assert r"CEAF-e & $-$3.84 & $1.01 \times 10^{-6}$ \\" in table


def test_the_charts_error_bars_span_the_intervals_on_its_axis(cli):
    _, *rows = json.loads(
        cli("ablate", KEY, "-c", "paper", "-e", "sieves", "--json", "--chart", "out.svg").out
    )
    chart = ElementTree.parse("out.svg")
    *_, one, other = [(float(each.text), float(each.get("x"))) for each in chart.findall("*[@class='tick']")]

    def share(x):
        return (one[0] + (float(x) - one[1]) * (other[0] - one[0]) / (other[1] - one[1])) / 100

    drawn = [
        re.match(r"M ([\d.]+).*H([\d.]+)", each.get("d")) for each in chart.findall("*[@class='interval']")
    ]
    assert any(row["low"] < row["high"] for row in rows)
    assert [share(x) for each in drawn for x in each.groups()] == pytest.approx(
        [row[end] for row in rows for end in ("low", "high")], abs=1e-3
    )
