"""`errors` and `compare`."""

import json
import random

import pytest
from corpus import corpus

TEXT = "王磊和李娜来了，他很忙，她也忙，王磊先走。"
WANG, LI, HE, SHE, WANG_AGAIN = [0, 2], [3, 5], [8, 9], [12, 13], [16, 18]


def lines(*responses):
    return "".join(json.dumps({"text": TEXT, "clusters": clusters}) + "\n" for clusters in responses)


@pytest.fixture
def errors(cli):
    return lambda *arguments: json.loads(cli("errors", *arguments, "--json").out)


def test_links_are_sorted_by_kind_with_their_context_and_cost(cli, write, errors):
    key = write("key.jsonl", lines([[WANG, HE, WANG_AGAIN], [LI, SHE]]))
    response = write("response.jsonl", lines([[WANG, WANG_AGAIN], [LI, HE, SHE]]))
    found = errors(key, response)
    assert (found["missing"], found["extra"]) == (1, 1)
    [extra] = [group for group in found["kind"] if group["type"] == "extra"]
    assert extra["name"] == "pronoun → name"
    assert extra["examples"][0]["context"] == "王磊和[李娜]来了，[他]很忙，她也忙，王磊先走。"
    assert "3-5 8-9 -d 1" in cli("errors", key, response).out


def test_the_cost_of_a_class_is_what_mending_it_gains(cli, write, errors):
    key = write("key.jsonl", lines(*[[[WANG, HE, WANG_AGAIN], [LI, SHE]]] * 2))
    response = write("response.jsonl", lines([[WANG, WANG_AGAIN]], [[WANG, HE], [LI, SHE]]))
    mended = write("mended.jsonl", lines([[WANG, HE, WANG_AGAIN], [LI, SHE]], [[WANG, HE], [LI, SHE]]))
    pronouns, names = errors(key, response)["kind"]
    assert (pronouns["name"], pronouns["links"], names["name"]) == ("pronoun → name", 2, "name → name")
    gain = json.loads(cli("compare", key, response, mended, "--json").out)["conll"]["difference"]
    assert pronouns["cost"] == pytest.approx(gain)
    assert pronouns["cost"] > names["cost"] > 0


def test_without_rules_the_counts_are_those_of_muc(cli, write, errors):
    chance = random.Random(0)

    def chains():
        spans = chance.sample([[start, start + 1] for start in range(len(TEXT))], 12)
        return [spans[:5], spans[5:9], spans[9:]]

    key, response = (
        write(name, lines(*(chains() for _ in range(20)))) for name in ("key.jsonl", "out.jsonl")
    )
    found, muc = errors(key, response), json.loads(cli("score", key, response, "--json").out)["muc"]
    assert found["missing"] == round(20 * 9 * (1 - muc["recall"]))
    assert found["extra"] == round(20 * 9 * (1 - muc["precision"]))


@pytest.mark.parametrize("output", ["out.conll", "out.jsonl"])
def test_the_responsible_rule_and_filter_are_named(cli, write, errors, output):
    key = write("key.conll", corpus(3).replace("(1)", "-"))
    config = write("mine.yaml", "extends: sieves\nprune: {pronouns: {mention: [pronoun]}}")
    cli("resolve", key, "-c", config, "-o", output)
    found = errors(key, output, "-c", config)
    assert {(each["type"], each["name"], each["links"]) for each in found["rule"]} >= {
        ("extra", "exact_string.same_name", 3),
        ("missing", "prune.pronouns", 3),
    }
    assert {each["name"] for each in found["genre"]} == {"news"}
    only = errors(key, output, "-c", config, "--rule", "exact_string", "--kind", "name")
    assert (only["missing"], only["extra"]) == (0, 3)


def test_a_presets_response_is_recognised_and_another_is_not_guessed_at(cli, write, errors):
    key = write("key.conll", corpus(3).replace("(1)", "-"))
    cli("resolve", key, "-c", "paper", "-o", "paper.conll")
    assert cli("errors", key, "paper.conll").err == ""
    config = write("mine.yaml", "extends: sieves\npipeline: [exact_string]")
    for output, rule in (("out.conll", "unknown"), ("out.jsonl", "exact_string.same_name")):
        cli("resolve", key, "-c", config, "-o", output)
        assert "name the config that made it with -c" in cli("errors", key, output).err
        assert [each["name"] for each in errors(key, output, "--type", "extra")["rule"]] == [rule]


def test_a_perfect_response_has_no_errors_and_equals_itself(cli, conll_file, errors):
    assert errors(conll_file, conll_file) == {"missing": 0, "extra": 0, "kind": [], "genre": [], "rule": []}
    assert "0 missing and 0 extra" in cli("errors", conll_file, conll_file).out
    same = json.loads(cli("compare", conll_file, conll_file, conll_file, "--json").out)["conll"]
    assert (same["difference"], same["low"], same["high"], same["p"]) == (0, 0, 0, 1)


def test_compare_refuses_other_documents(cli, write, conll_file):
    run = cli("compare", conll_file, conll_file, write("few.conll", corpus(2)))
    assert (run.status, run.out) == (1, "")
    assert "missing from the response" in run.err
