"""`check`, `reference`, and conditions from Python."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml

import hansieve
from hansieve import Document, HansieveError, Resolver
from hansieve.config.loader import PRESETS
from hansieve.mention.table import ATTRIBUTES
from hansieve.sieves.custom import CUSTOM_CONDITIONS
from hansieve.sieves.scores import PAIR_SCORES

DOCS = Path(__file__).parent.parent / "docs"
CONFIG = """\
extends: sieves
conditions:
  he: {{attr: text, in: [他]}}
  she: {{attr: text, in: [她]}}
  long: {{attr: length, above: 3}}
  other_head: {{differ: head}}
  same_kind: {{same: kind}}
  certain: {{score: head_pair, above: 1}}
sieves:
  mine:
    after: lexical_pair
    rules:
      rule: {rule}
"""
SAME_HEAD = "{{pair: [same_head], examples: [{{{example}}}]}}"


@pytest.fixture
def check(cli, write):
    return lambda rule, *options: cli("check", write("mine.yaml", CONFIG.format(rule=rule)).name, *options)


@pytest.mark.parametrize("preset", ["sieves", "paper", "fast"])
def test_every_written_rule_of_a_preset_has_examples_that_pass(cli, preset):
    run = cli("check", preset, "--strict", "--json")
    reports = json.loads(run.out)["rules"]
    assert [problem for each in reports for problem in each["failures"] + each["warnings"]] == []
    assert run.status == 0
    for name, sieve in Resolver(preset).loaded.config.sieves.items():
        for rule, spec in sieve.rules.items() if isinstance(sieve.order, str) else ():
            assert any(each.links for each in spec.examples), f"{name}.{rule}"
            assert any(each.skips for each in spec.examples), f"{name}.{rule}"


@pytest.mark.parametrize(
    ("example", "complaint"),
    [
        (
            'links: "[那 座 桥]1 比 [这 条 路]1 老"',
            "does not link 这条路 to 那座桥: it fails pair: same_head",
        ),
        ('skips: "[那 座 石桥]1 比 [这 座 石桥]2 老"', "links 这座石桥 to 那座石桥, and should not"),
        ('links: "[那 石桥]1 ， [这 石桥]1 ， [新 石桥]2"', "links 新石桥 to 那石桥, and should not"),
        ('links: "[[石桥/NN]1 旁 的 石桥/NN]1"', "is vetoed by i_within_i"),
        ('links: "[石桥]1 和 [石桥"', "a [ is never closed"),
        ('links: "[石桥]1 和 石桥]1"', "closes nothing"),
        ('links: "[]1 和 [石桥]1"', "holds no word"),
        ('links: "[石桥]1 和 [木桥]2"', "the same number"),
        ('links: "(VP [石桥]1 。 [石桥]1)"', "over the end of a sentence"),
        ('skips: "石桥 和 石桥"', "at least two mentions"),
        ("", "at least two mentions"),
    ],
)
def test_a_failing_example_is_named_with_its_line_and_cause(check, example, complaint):
    run = check(SAME_HEAD.format(example=example))
    assert run.status == 1
    [failure] = [line for line in run.out.splitlines() if line.startswith("failed: mine.yaml:13: ")]
    assert complaint in failure


def test_an_example_whose_mention_a_real_run_would_lose_is_pointed_out(check):
    run = check(SAME_HEAD.format(example='links: "[什么/PN]1 (VP 比 [什么/PN]1 好)"'))
    assert run.status == 0
    assert "in a full run 什么 0-2 was pruned by interrogative" in run.out


def test_the_examples_of_a_rule_that_is_switched_off_still_run(cli, write):
    changes = "switches: {pronouns.named: off}\nconditions: {person_name: {attr: name_type, in: [ORG]}}"
    run = cli("check", write("mine.yaml", f"extends: sieves\n{changes}"), "--json")
    [named] = [each for each in json.loads(run.out)["rules"] if each["rule"] == "pronouns.named"]
    assert (named["state"], len(named["failures"])) == ("off", 1)


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("{anaphor: [subject, not subject]}", "no anaphor is `subject` and `not subject`"),
        ("{anaphor: [pronoun, name]}", "no anaphor is `pronoun` and `name`"),
        ("{antecedent: [he, she]}", "no antecedent is `he` and `she`"),
        ("{anaphor: [long, one_word]}", "no anaphor is `long` and `one_word`"),
        ("{anaphor: [first_person, not speech_role]}", "`first_person` and `not speech_role`"),
        ("{pair: [same_head, other_head]}", "no pair is `same_head` and `other_head`"),
        ("{pair: [adjacent, not near]}", "no pair is `adjacent` and `not near`"),
        ("{pair: [likely_heads, unlikely_heads]}", "no pair is"),
        ("{anaphor: [pronoun], antecedent: [name], pair: [same_kind]}", "is `same_kind`"),
        ("{pair: [certain]}", "no probability passes its threshold"),
        ("{anaphor: [interrogative]}", "prune.interrogative removes every such anaphor"),
        ("{pair: [copula]}", "the veto copula forbids"),
        ("{anaphor: [name, subject], pair: [same_text]}", "exact_string.same_name comes first"),
        ("{anaphor: [he], genres: []}", "`genres` is empty"),
    ],
)
def test_a_rule_that_can_never_fire_is_pointed_out(check, monkeypatch, rule, reason):
    monkeypatch.setattr("hansieve.evaluation.rule_checks._written", lambda spec, where: [])  # for speed
    run = check(rule, "--strict")
    assert run.status == 1
    [warning] = [line for line in run.out.splitlines() if line.startswith("warning: mine.yaml:13: ")]
    assert "mine.rule can never fire" in warning
    assert reason in warning


@pytest.mark.parametrize(
    "rule",
    [
        "{anaphor: [not pronoun, not name], antecedent: [he, not she]}",
        "{anaphor: [not long, not one_word], pair: [near, not adjacent]}",
        "{pair: [copula], exempt: [copula]}",
    ],
)
def test_a_rule_that_can_fire_is_left_alone(check, rule):
    assert check(rule, "--strict").status == 0


def test_an_invalid_config_is_refused(check):
    run = check("{anaphor: [pronuon]}", "--json")
    assert run.status == 1
    assert "mine.yaml:13: unknown condition 'pronuon'; did you mean 'pronoun'" in run.err
    assert json.loads(run.out)["ok"] is False


def test_the_listing_has_every_attribute_and_score_with_its_meaning(cli):
    listed = json.loads(cli("reference", "--json").out)
    meanings = {row["name"]: row["meaning"] for row in listed["attributes"] + listed["scores"]}
    assert meanings.keys() == {*ATTRIBUTES, *PAIR_SCORES}
    assert all(meanings.values())
    found = cli("reference", "gender").out
    assert "{agree: gender, over: entity}" in found
    assert "same_text" not in found
    assert cli("reference", "no such thing").status == 1


@pytest.mark.parametrize(
    ("option", "page"), [("--markdown", "reference.md"), ("--schema", "config.schema.json")]
)
def test_the_generated_pages_are_current(cli, option, page):
    assert cli("reference", option).out == (DOCS / page).read_text("utf-8"), "run `make reference`"


def test_the_json_schema_accepts_the_presets_and_refuses_slips(cli):
    validator = jsonschema.Draft202012Validator(json.loads(cli("reference", "--schema").out))
    validator.check_schema(validator.schema)
    for path in PRESETS.values():
        # Editors read YAML 1.2, in which `off` is a string. PyYAML would make it a boolean.
        validator.validate(yaml.safe_load(path.read_text("utf-8").replace(": off\n", ": 'off'\n")))
    for slip in ("extend: fast", "conditions: {a: {attr: knid}}", "sieves: {a: {rules: {b: {pairs: []}}}}"):
        assert not validator.is_valid(yaml.safe_load(slip))


def test_a_condition_from_python_must_be_registered_before_a_config_names_it(write, request):
    request.addfinalizer(CUSTOM_CONDITIONS.clear)
    config = write("mine.yaml", CONFIG.format(rule="{anaphor: [not opens_text], pair: [mirrored]}"))
    with pytest.raises(HansieveError, match="unknown condition 'opens_text'"):
        Resolver(config)

    @hansieve.mention_condition
    def opens_text(candidate):
        return candidate.start == 0

    @hansieve.pair_condition
    def mirrored(anaphor, antecedent):
        return anaphor.text == antecedent.text[::-1]

    trees = hansieve.document.Trees(["IP", "NP", "VP", "NP"], [0, 0, 1, 2], [3, 1, 3, 3], [-1, 0, 0, 2])
    document = Document.from_words([["蜂蜜", "来自", "蜜蜂"]], tags=["NN", "VV", "NN"], trees=trees, names=[])
    [entity] = Resolver(config)(document).entities
    assert [(each.text, each.rule) for each in entity.mentions] == [("蜂蜜", None), ("蜜蜂", "rule")]
