"""`resolve --mentions given`, and the oracle of gold boundaries."""

import json
import re
from pathlib import Path

import pytest
from conftest import ROOT
from corpus import corpus

TUTORIAL = ROOT / "data" / "tutorial.conll"


def printed(cli, *arguments):
    run = cli(*arguments, "--json")
    assert (run.status, run.err) == (0, "")
    return json.loads(run.out)


@pytest.mark.parametrize("preset", ["paper", "fast"])
def test_the_response_has_exactly_the_marked_mentions_and_scores_as_the_oracle(cli, preset):
    given = ("resolve", TUTORIAL, "-c", preset, "--mentions", "given")
    cli(*given, "--singletons", "-o", "all.conll")
    assert printed(cli, "score", TUTORIAL, "all.conll")["mentions"]["f1"] == 1
    cli(*given, "-o", "out.conll")
    [whole] = printed(cli, "ablate", TUTORIAL, "-c", preset, "-e", "none", "--mentions", "gold")
    assert printed(cli, "score", TUTORIAL, "out.conll")["conll"] == pytest.approx(whole["conll"])
    causes = {group["name"] for group in printed(cli, "errors", TUTORIAL, "out.conll")["rule"]}
    assert not any(cause == "never extracted" or cause.startswith("prune.") for cause in causes)


def test_the_chains_of_the_input_are_not_seen(cli, write, conll_file):
    merged = re.sub(r"\S+$", lambda cell: re.sub(r"\d(?=\))|(?<=\()\d", "7", cell[0]), corpus(3), flags=re.M)
    assert merged != corpus(3)
    responses = [
        cli("resolve", each, "-c", "sieves", "--mentions", "given").out
        for each in (conll_file, write("merged.conll", merged))
    ]
    assert responses == [corpus(3)] * 2


def test_json_lines_mark_mentions_by_their_clusters(cli, write):
    write("in.jsonl", json.dumps({"text": "王磊到了北京。王磊喜欢北京。", "clusters": [[[0, 2]], [[7, 9]]]}))
    assert json.loads(cli("resolve", "in.jsonl", "--mentions", "given").out)["clusters"] == [[[0, 2], [7, 9]]]


def test_an_input_that_marks_nothing_is_pointed_out(cli, write):
    run = cli("resolve", write("story.txt", "王磊说他累了。"), "--mentions", "given", "-o", "out.jsonl")
    assert (run.status, Path("out.jsonl").exists()) == (1, False)
    assert "plain text has no coreference chains" in run.err
    blind = write("blind.conll", re.sub(r"\t\S+$", "\t-", corpus(2), flags=re.M))
    assert cli("resolve", blind, "-c", "paper", "--mentions", "given").err.count("mark no mentions") == 1


def test_gold_boundaries_add_the_mentions_that_no_tree_has_and_are_pruned(cli, write):
    key = write("key.conll", corpus(2).replace("\tPN\t(TOP(IP(NP*)", "\tPN\t(TOP(IP*"))

    def recall(mentions, changes=""):
        config = write("mine.yaml", f"extends: sieves\n{changes}")
        [whole] = printed(cli, "ablate", key, "-c", config, "-e", "none", "--mentions", mentions)
        return whole["muc_recall"]

    assert (recall("gold-trees"), recall("gold-boundaries")) == (0.75, 1)
    no_pronouns = "prune: {pronouns: {mention: [pronoun]}}"
    assert (recall("gold-boundaries", no_pronouns), recall("gold", no_pronouns)) == (0.75, 1)
