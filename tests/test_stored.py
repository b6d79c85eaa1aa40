"""What release 0.1.0 wrote still opens, and a model says what it reads.

`release_0.1.0/` holds what `train -c sieves` and `tune` wrote, less the name tagger, which is large,
and in `baseline/` what `train -c string_match` wrote.
"""

import json
import shutil
from pathlib import Path

import corpus as templates
import pytest
from corpus import corpus

from hansieve import HansieveError, Resolver, formats
from hansieve.archive import Archive
from hansieve.config.compiler import switch_names
from hansieve.sieves.linkage import Linkage
from hansieve.sieves.scores import pair_scores
from hansieve.sieves.scores.ranked import RankerInputs, shared_pairs

STORED = Path(__file__).with_name("release_0.1.0")


@pytest.fixture
def document(conll_file):
    return next(iter(formats.read([conll_file]))).document


def test_a_stored_model_and_its_tuned_config_give_what_they_learned(cli, write):
    # In its corpus the place and the firm are one entity, which no written rule would guess.
    key = write("key.conll", corpus(5, 1).replace("(2\n", "(1\n").replace("\t2)\n", "\t1)\n"))
    cli("resolve", key, "-c", STORED / "tuned.yaml", "-o", "out.conll")
    assert json.loads(cli("score", key, "out.conll", "--json").out)["conll"] == pytest.approx(1)


def test_a_model_from_before_the_everyday_convention_is_the_one_used_on_text(cli, write, fast, ontonotes):
    text = "今天下雨，今天不出门。林晓雯是校长，她很忙。"
    config = write("model/config.yaml", "format: 1\nextends: fast\nmodel: .\n")
    shutil.copy(fast.models.path("link"), config.parent)
    assert Resolver(config)(text).entities == ontonotes(text).entities != fast(text).entities
    assert Resolver(config).models.path("link") == config.parent / "link.npz"

    run = cli("resolve", "-", "-c", config, "--convention", "everyday", stdin=text)
    assert (run.status, run.out) == (1, "")
    assert "has not learned the `everyday` convention" in run.err


@pytest.mark.parametrize("mentions", ["paper", "../mine.yaml"])
def test_a_stored_baseline_keeps_the_mentions_that_it_was_trained_on(cli, write, mentions):
    def links(config):
        return cli("resolve", key, "-c", config, "--to", "brackets").out.count("[")

    # That release's `paper` pruned the names of nationalities.
    key = write("key.conll", templates.document("one", ["中国人 NN (TOP(IP(NP*) * (0); 笑 VV (VP*) * -"] * 2))
    write("mine.yaml", "extends: paper\n")
    config = shutil.copytree(STORED / "baseline", Path("stored")) / "config.yaml"
    config.write_text(config.read_text().replace("mentions: paper", f"mentions: {mentions}"))
    assert cli("train", key, "-c", config, "-o", "again").status == 0
    assert (links(config), links("again/config.yaml")) == (0, 2)


def test_a_config_may_still_name_every_part_of_paper(write):
    earlier, paper = (Resolver(name).loaded.config for name in ("tuned_sieves", "paper"))
    switches = dict.fromkeys(switch_names(earlier), "on")
    config = {"extends": "paper", "switches": switches, "thresholds": earlier.thresholds}
    rulebook = Resolver(write("mine.yaml", json.dumps(config))).rulebook("nw")
    assert len(rulebook.rules) + len(rulebook.filters) + len(rulebook.vetoes) == len(switches)
    assert paper.conditions.keys() >= earlier.conditions.keys()


def test_a_config_may_still_read_a_speakers_label(write):
    config = """
    extends: sieves
    conditions: {in_quotation: {attr: speaker, matches: "^[(]"}}
    prune: {unnamed: {mention: [first_person, in_quotation]}}
    """
    text = "甲：我来了，我很累。\n他说：“我走了，我很忙。”"
    assert Resolver(write("mine.yaml", config))(text).clusters == [[(2, 3), (6, 7)]]
    assert Resolver(write("fast.yaml", "extends: fast\nprune: {named: {mention: [one_speaker]}}")).rulebook(
        ""
    )


def test_a_ranker_without_names_reads_the_features_that_it_was_trained_on(fast, document):
    assert "inputs" not in Archive.load(fast.models.path("link")).header
    state = fast.analyse(document, "link").state
    assert fast.ranker("link").inputs == RankerInputs(state, "link").feature_names


def test_a_ranker_is_asked_about_every_pair_unless_its_file_calls_some_hopeless(fast, document, tmp_path):
    def changed_logits(**header):
        stored = Archive.load(fast.models.path("link"))
        del stored.header["hopeless"]
        Archive(stored.header | header, stored.arrays).save(tmp_path / "link.npz")
        pruned = fast.analyse(document, "prune")
        state = Linkage(pruned.mentions, pruned.rulebook, fast.with_models(tmp_path).ranker)
        return pair_scores(state, "link").logits != shared_pairs(state).network_logits

    assert changed_logits().all()
    assert 0 < changed_logits(hopeless=-4).mean() < 1


def test_a_ranker_reads_the_features_that_it_names(fast, document, tmp_path):
    def naming(change):
        stored, names = Archive.load(fast.models.path("link")), fast.ranker("link").inputs
        inputs = names | {"features": change(names["features"])}
        Archive(stored.header | {"inputs": inputs}, stored.arrays).save(tmp_path / "link.npz")
        return fast.with_models(tmp_path)

    assert naming(list)(document) == fast(document) != naming(sorted)(document)
    with pytest.raises(HansieveError, match="reads `new`, which this release does not compute"):
        naming(lambda names: ["new", *names[1:]])(document)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("sieves: {strict_head_a: null}", "strict_head_a.bare_head; keep it"),
        ("sieves: {discourse: {rules: {i_and_i: null}}}", "discourse.i_and_i; keep it"),
        ("evidence: [discourse]", "keep precise_constructs under `evidence`"),
    ],
)
def test_a_missing_rule_of_evidence_is_an_error(cli, write, conll_file, change, complaint):
    write("mine.yaml", f"extends: fast\n{change}")
    for run in (cli("check", "mine.yaml"), cli("resolve", conll_file, "-c", "mine.yaml")):
        assert run.status != 0
        assert "mine.yaml:2: the model's rankers read the rule" in run.err
        assert complaint in run.err
