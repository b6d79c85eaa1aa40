import json
from itertools import combinations
from pathlib import Path

import pytest
from corpus import TEMPLATES, corpus, document

from hansieve import Document, Resolver
from hansieve.evaluation.traces import traced
from hansieve.sieves.explanations import Explainer

STORY = Path(__file__).parent.parent / "data" / "story.txt"
WORDS = {"person": "王磊", "pronoun": "他", "place": "北京", "goods": "什么"}
IS_HEADMASTER = "陈刚 NR (TOP(IP(NP*) (PERSON) -; 是 VC (VP* * -; 校长 NN (NP*)) * -"


@pytest.fixture
def explain(cli, write):
    """王磊访问了北京。他很喜欢北京。一家公司生产什么。该公司邀请王磊。陈刚是校长。"""
    write("news.conll", document("news", [*(each.format(**WORDS) for each in TEMPLATES), IS_HEADMASTER]))
    write("mine.yaml", "extends: sieves\nswitches: {prune.learned: off}")
    return lambda *arguments: cli("explain", "news.conll", *arguments, "-c", "mine.yaml")


def test_together_gives_the_path_with_each_rule_and_what_its_conditions_saw(explain):
    found = json.loads(explain("他", "王磊#2", "--json").out)
    assert found["together"]
    assert [link["rule"] for link in found["path"]] == ["pronouns.named", "exact_string.same_name"]
    assert "antecedent: person_name (name_type is PERSON)" in explain("他", "王磊#2").out


@pytest.mark.parametrize(
    ("mentions", "reason"),
    [
        (("王磊", "喜欢"), "喜欢 11-13 was never extracted"),
        (("王磊", "公司#1"), "prune"),
        (("王磊", "什么"), "pruned by interrogative"),
        (("陈刚", "校长"), "kept apart by the veto copula"),
        (("北京", "他", "--rule", "pronouns.named"), "fails antecedent: person_name (name_type is GPE)"),
        (("北京", "王磊#2"), "already follows 王磊 0-2"),
    ],
)
def test_apart_gives_the_reason(explain, mentions, reason):
    run = explain(*mentions)
    assert "are apart" in run.out
    assert reason in run.out


def test_a_rule_that_is_switched_off_is_named(explain, write):
    write("mine.yaml", "extends: sieves\npipeline: [exact_string]\nswitches: {exact_string.same_name: off}")
    nearest = json.loads(explain("王磊", "王磊", "--json").out)["attempts"][0]
    assert (nearest["rule"], nearest["obstacle"]) == ("exact_string.same_name", "is switched off")


def test_one_mention_is_described(explain):
    found = json.loads(explain("9-10", "--json").out)
    assert (found["attributes"]["kind"], found["links"][0]["antecedent"]["text"]) == ("pronoun", "王磊")


@pytest.mark.parametrize(
    ("mentions", "complaint"),
    [
        (("李娜", "他"), "'李娜' is not in the text"),
        (("他#2", "王磊"), "from #1 to #1"),
        (("5-900", "他"), "is not a span"),
        (("他", "他"), "both are"),
        (("北京", "他", "--rule", "pronoun"), "did you mean 'pronouns'"),
    ],
)
def test_a_bad_mention_is_refused(explain, mentions, complaint):
    run = explain(*mentions)
    assert (run.status, run.out) == (1, "")
    assert complaint in run.err


def test_one_of_several_documents_must_be_chosen(cli, write):
    write("news.conll", corpus(3))
    assert "choose one with --document" in cli("explain", "news.conll", "该公司").err
    by_name, by_number = (cli("explain", "news.conll", "0-2", "-d", each) for each in ("news/1", "2"))
    assert by_name.out == by_number.out != cli("explain", "news.conll", "0-2", "-d", "1").out


@pytest.mark.parametrize("preset", ["paper", "fast"])
def test_explanations_agree_with_what_the_resolver_did(preset):
    resolver, story = Resolver(preset), Document(STORY.read_text("utf-8"))
    _, trace = traced(resolver, resolver.analyse(story, "extract"))
    entity_of = {span: n for n, chain in enumerate(resolver(story).clusters) for span in chain}
    assert len(entity_of) > 4
    for one, other in combinations(entity_of, 2):
        found = Explainer(trace).explain(one, other)
        assert found.together == (entity_of[one] == entity_of[other])
        assert all(finding.holds for link in found.path for finding in link.conditions)
        assert not any("nearest" in (attempt.obstacle or "") for attempt in found.attempts)
