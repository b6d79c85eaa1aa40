import re

import pytest
from corpus import document

from hansieve import HansieveError, Resolver
from hansieve.config.loader import load_config
from hansieve.formats import conll

FIRMS = document(
    "nw/1",
    [
        "远航 NR (TOP(IP(NP* (ORG* -; 集团 NN *) *) -; 成立 VV (VP*) * -",
        "企业 NN (TOP(IP(NP*) * -; 生产 VV (VP* * -; 茶叶 NN (NP*)) * -",
        "茶叶 NN (TOP(IP(NP*) * -; 畅销 VV (VP*) * -",
    ],
)
FIRM_RULE = """
conditions:
  company: {attr: head, matches: "(公司|集團)$"}
  firm: {attr: text, in: [企业]}
sieves:
  firms:
    after: exact_string
    rules:
      the_firm: {anaphor: [firm], antecedent: [company], pair: [near]}
"""


@pytest.fixture
def links(write):
    def resolve(config):
        resolver = Resolver(write("mine.yaml", "extends: tuned_sieves\n" + config))
        result = resolver(next(conll.read(FIRMS.splitlines(keepends=True), "firms")).document)
        mentions = [mention for entity in result.entities for mention in entity.mentions if mention.rule]
        return {m.text: (result.text[slice(*m.antecedent)], f"{m.sieve}.{m.rule}") for m in mentions}

    return resolve


def test_paper_is_the_ten_sieves_in_order():
    assert load_config("paper").config.pipeline == [
        *("chinese_head", "discourse", "exact_string", "precise_constructs", "strict_head_a"),
        *("strict_head_b", "strict_head_c", "proper_head", "pronouns", "lexical_pair"),
    ]


@pytest.mark.parametrize("genre", ["", "bc", "bn", "mz", "nw", "tc", "wb"])
def test_paper_has_its_pruning_and_its_vetoes_in_every_genre(paper, genre):
    rulebook = paper.rulebook(genre)
    assert [each.name for each in rulebook.filters] == [
        "numeric",
        "quantity",
        "interrogative",
        "inner",
        "learned",
    ]
    assert [each.name for each in rulebook.vetoes if each.is_possible] == [
        *("i_within_i", "other_speaker", "copula", "conjunct", "unlikely_heads", "unlikely_strings")
    ]


def test_a_new_sieve_links_and_is_named(links):
    assert "企业" not in links("")
    assert links(FIRM_RULE)["企业"] == ("远航集团", "firms.the_firm")


def test_a_veto_gates_every_rule_unless_it_is_exempt(links):
    veto = "vetoes:\n  never: {anaphor: [firm], antecedent: [company]}\n"
    assert "企业" not in links(FIRM_RULE + veto)
    assert "企业" in links(FIRM_RULE.replace("pair: [near]", "exempt: [never]") + veto)


def test_a_rule_may_name_a_genre(links):
    assert "企业" in links(FIRM_RULE.replace("pair: [near]", "genres: [nw]"))
    assert "企业" not in links(FIRM_RULE.replace("pair: [near]", "genres: [tc]"))


def test_a_link_that_is_not_written(links):
    assert "企业" not in links(FIRM_RULE.replace("pair: [near]", "written: false"))


def test_dropping_and_reordering(links):
    assert links("")["茶叶"][1] == "exact_string.same_noun"
    assert links("sieves: {exact_string: null}")["茶叶"][1] == "strict_head_a.bare_head"
    assert links("sieves: {strict_head_a: {before: discourse}}")["茶叶"][1] == "strict_head_a.bare_head"
    assert (
        links("sieves: {exact_string: {rules: {same_noun: null}}}")["茶叶"][1] == "exact_string.same_modifier"
    )
    assert links("pipeline: [pronouns]") == {}


def test_a_users_threshold_holds_in_tuned_genres_too(links):
    assert links("thresholds: {t_c: 1e0}\nconditions: {rarely_a_mention: {attr: length, above: t_c}}") != {}
    assert load_config("tuned_sieves").config.genres["nw"].thresholds
    assert "企业" not in links(FIRM_RULE + "thresholds: {t_c: 1}")


def test_tags_that_yaml_would_read_as_booleans(write):
    config = load_config(
        write("a.yaml", "extends: paper\nconditions: {noise: {attr: head_tag, in: [ON, NO]}}")
    )
    assert config.config.conditions["noise"].among == ["ON", "NO"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("treshold: {}", r":2: unknown key 'treshold'; did you mean 'thresholds'"),
        ("thresholds:\n  t_hpv: 0.5", r":3: unknown threshold 't_hpv'; did you mean 't_hp"),
        ("thresholds: {t_c: high}", r":2: `t_c` must be a number from 0 to 1"),
        ("pipeline:\n- discourse\n- pronuons", r":4: unknown sieve 'pronuons'; did you mean 'pronouns'"),
        ("sieves:\n  pronuons: null", r":3: .*did you mean 'pronouns'"),
        ("sieves:\n  pronuons: {order: nearest}", r":3: .*did you mean 'pronouns'"),
        ("sieves:\n  pronouns: {order: nearst}", r":3: .*did you mean 'nearest'"),
        ("vetoes:\n  v: {pair: [same_haed]}", r":3: unknown condition 'same_haed'; did you mean 'same_head'"),
        ("vetoes:\n  v: {pair: [pronoun]}", r":3: 'pronoun' tests one mention"),
        ("vetoes:\n  v: {pair: same_head}", r":3: `pair` must be a list"),
        ("conditions:\n  c: {attr: animasy}", r":3: unknown attribute 'animasy'; did you mean 'animacy'"),
        ("conditions:\n  c: {attr: kind, in: [pronuon]}", r":3: .*did you mean 'pronoun'"),
        ("conditions:\n  c: {attr: text, matches: '('}", r":3: not a regular expression"),
        ("conditions:\n  c: {attr: text, in: [他，她]}", r":3: '他，她' would be read as one item"),
        ("pipeline: []\npipeline: []", r":3: 'pipeline' is also set on line 2"),
        ("switches: {pronouns.persnal: off}", r":2: .*did you mean 'pronouns.personal'"),
        ("model: nowhere", r":2: there is no model in"),
        ("format: 2", r":2: config format 2"),
        ("lists:\n\ta: [b]", r":3: not valid YAML.*tabs"),
        ("lists: " + "[" * 100, r":2: nested over"),
        ("lists: &a {b: *a}", r":2: the aliases here expand too far"),
        ("lists: !!python/object/apply:os.getcwd []", r":2: `lists` must be a mapping"),
    ],
    ids=lambda value: value[:25],
)
def test_faults_get_their_line_and_the_nearest_name(write, config, message):
    with pytest.raises(HansieveError) as caught:
        Resolver(write("mine.yaml", "extends: paper\n" + config))
    assert re.search("mine.yaml" + message, str(caught.value)), caught.value


def test_an_unknown_preset_and_a_circle(cli, write):
    assert "did you mean 'paper'" in cli("resolve", "-", "-c", "papr").err
    assert "extends itself" in cli("resolve", "-", "-c", write("a.yaml", "extends: a.yaml")).err


def test_a_damaged_model_is_refused(cli, write):
    write("model/counts.npz", b"PK\x03\x04 not a model")
    run = cli("resolve", "-", "-c", write("a.yaml", "extends: paper\nmodel: model"), stdin=FIRMS)
    assert run.status == 1
    assert "counts.npz: this is not a hansieve model" in run.err
