"""`ablate` and its oracles."""

import csv
import gzip
import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from corpus import corpus

ROOT = Path(__file__).parent.parent


def without_chains(text):
    return re.sub(r"\t\S+$", "\t-", text, flags=re.MULTILINE)


def first_documents(path, count):
    with gzip.open(path, "rt", encoding="utf-8") as stream:
        return "".join(re.findall(r"(?s)#begin.*?#end document\n", stream.read())[5 :: 252 // count])


@pytest.fixture
def ablate(cli):
    def run(*arguments):
        done = cli("ablate", *arguments, "--json")
        assert done.status == 0, done.err
        return {(row["experiment"], row["name"]): row for row in json.loads(done.out)}

    return run


@pytest.fixture(params=["made up", "dev"])
def key(request, write):
    if request.param == "made up":
        return write("key.conll", corpus(4))
    dev = request.getfixturevalue("shared") / "data/conll2012-zh/dev.auto.conll.gz"
    return write("key.conll", first_documents(dev, 4))


@pytest.mark.parametrize("preset", ["paper", "fast"])
def test_each_row_is_what_a_config_with_that_change_scores(cli, write, ablate, key, preset):
    rows = ablate(key, "-c", preset, "-e", "added", "sieves", "vetoes", "orders", "--orders", 1)
    added = [name for experiment, name in rows if experiment == "added"]
    order = next(name for experiment, name in rows if experiment == "random order")
    changes = {
        ("whole", "all sieves"): "",
        ("added", added[5]): f"pipeline: [{', '.join(added[:6])}]",
        (
            "without sieve",
            "exact_string",
        ): f"pipeline: [{', '.join(n for n in added if n != 'exact_string')}]",
        ("without veto", "i_within_i"): "switches: {vetoes.i_within_i: off}",
        ("random order", order): f"pipeline: [{order.replace(' ', ', ')}]",
    }
    if preset == "paper":
        rows |= ablate(key, "-c", preset, "-e", "rules")
        changes["without rule", "exact_string.same_name"] = "switches: {exact_string.same_name: off}"
    for row, change in changes.items():
        cli("resolve", key, "-c", write("changed.yaml", f"extends: {preset}\n{change}"), "-o", "out.conll")
        assert rows[row]["conll"] == pytest.approx(
            json.loads(cli("score", key, "out.conll", "--json").out)["conll"]
        )


def test_links_and_their_precision_are_counted(write, ablate):
    # In the second document the place, which is mentioned twice, is no entity.
    key = write("key.conll", corpus(1) + corpus(1).replace("news/", "blog/").replace("(1)", "-"))
    row = ablate(key, "-c", "sieves")["added", "exact_string"]
    assert (row["links"], row["link_precision"]) == (4, 0.75)


def test_the_seed_decides_the_orders(conll_file, ablate):
    first, again, other = (ablate(conll_file, "-c", "paper", "-e", "orders", "--seed", n) for n in (1, 1, 2))
    assert first == again
    assert first.keys() != other.keys()


def test_no_learning_drops_learned_pruning(write, conll_file, ablate):
    rows = ablate(
        conll_file, "-c", write("mine.yaml", "extends: sieves\nthresholds: {t_c: 1}"), "-e", "learning"
    )
    assert rows["without learning", "written rules only"]["change"] > 0.2


def test_the_input_needs_no_chains_and_must_have_the_keys_documents(cli, write, conll_file, ablate):
    blind = write("input.conll", without_chains(corpus(3)))
    assert ablate(conll_file, "--input", blind, "-c", "paper") == ablate(conll_file, "-c", "paper")
    assert "missing from" in cli("ablate", conll_file, "--input", write("few.conll", corpus(2))).err
    assert "no coreference chains" in cli("ablate", blind).err


def test_each_oracle_brings_only_its_own_layer(write, conll_file, ablate):
    """The input's trees have no noun phrases, so nothing is extracted from them."""
    spoilt = write("input.conll", without_chains(corpus(3)).replace("(NP", "(XP").replace("(QP", "(XP"))

    def score(*oracles):
        rows = ablate(conll_file, "--input", spoilt, "-c", "sieves", "-e", "none", *oracles)
        return rows["whole", "all sieves"]["conll"]

    assert score() == score("--trees", "gold") == score("--mentions", "perfect-pruning") == 0
    assert score("--mentions", "gold") == 1
    assert 0 < score("--mentions", "gold", "--names", "none") < 1
    own = ablate(conll_file, "-c", "sieves", "-e", "none")["whole", "all sieves"]["conll"]
    assert score("--mentions", "gold-trees", "--trees", "gold", "--names", "gold") == own > 0


def test_gold_mentions_are_not_linked_by_the_key(write, ablate):
    """The key swaps a person and a place, and only a resolver that saw it could follow."""
    muddled = corpus(1).replace("(0)", "(1)", 1).replace("(GPE)\t(1)", "(GPE)\t(0)", 1)
    rows = ablate(write("key.conll", muddled), "-c", "sieves", "-e", "none", "--mentions", "gold")
    assert rows["whole", "all sieves"]["muc_f1"] <= 0.5


def test_gold_trees_need_a_key_with_trees(cli, write):
    key = write("key.jsonl", '{"text": "王磊说他累了。", "clusters": [[[0, 2], [3, 4]]]}')
    assert "need a CoNLL key" in cli("ablate", key, "--trees", "gold").err


def test_a_sieves_name_stays_text_in_the_csv_and_the_chart(cli, write, conll_file):
    name = "=1+1<b>&代词"
    write(
        "mine.yaml",
        f'extends: paper\nsieves: {{"{name}": {{after: pronouns, rules: {{r: {{pair: [copula]}}}}}}}}',
    )
    run = cli("ablate", conll_file, "-c", "mine.yaml", "--csv", "out.csv", "--chart", "out.svg")
    assert name in run.out
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["name"] for row in rows if name in row["name"]] == [f"'{name}"] * 2
    assert any(float(row["change"]) < 0 for row in rows)
    chart = ElementTree.parse("out.svg")
    assert name in [element.text for element in chart.iter()]
    assert len(chart.findall("{*}rect")) == len(rows)


def test_the_papers_tables_are_rebuilt(conll_file):
    script = [sys.executable, ROOT / "bench/paper_tables.py", conll_file, conll_file]
    tables = subprocess.run(script, capture_output=True, encoding="utf-8", check=True).stdout.split("## ")[1:]
    assert [table.count("\n|") - 2 for table in tables] == [24, 6, 6, 3, 10, 11, 8]
