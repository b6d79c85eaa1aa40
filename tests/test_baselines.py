"""The baselines through `train`, `resolve` and `score`."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from corpus import corpus, document

from hansieve import formats, pair_condition
from hansieve.baselines.cases import Labelled
from hansieve.baselines.resolver import BaselineResolver
from hansieve.baselines.schema import System
from hansieve.baselines.stored import flattened
from hansieve.baselines.system_files import SYSTEMS
from hansieve.baselines.trainer import Trainer, labelled
from hansieve.errors import HansieveError
from hansieve.sieves.custom import CUSTOM_CONDITIONS

CONFIG = "model/config.yaml"


@pytest.fixture
def train(cli, write):
    write("train.conll", corpus(30))
    write("dev.conll", corpus(4, seed=1))
    return lambda system, *more: cli(
        "train", "train.conll", "-c", system, "--dev", "dev.conll", "-o", "model", *more
    )


def conll_f1(cli):
    assert cli("resolve", "dev.conll", "-c", CONFIG, "-o", "out.conll").status == 0
    return json.loads(cli("score", "dev.conll", "out.conll", "--json").out)["conll"]


def edit(old, new):
    text = Path(CONFIG).read_text()
    assert old in text
    Path(CONFIG).write_text(text.replace(old, new))


@pytest.mark.parametrize("system", sorted(SYSTEMS.keys() - {"string_match"}))
def test_every_system_learns_more_than_equal_strings(cli, train, system):
    assert train("string_match").status == 0
    floor = conll_f1(cli)
    assert train(system).status == 0
    assert conll_f1(cli) > floor
    with np.load("model/baseline.npz", allow_pickle=False) as file:
        assert all(array.dtype != object for array in file.values())
    resolver = BaselineResolver(CONFIG)
    assert [resolver(text).entities for text in ("", "北京")] == [(), ()]


@pytest.mark.parametrize("system", sorted(SYSTEMS))
def test_every_system_trains_on_two_mentions(cli, write, system):
    write("tiny.conll", document("tiny", ["王磊 NR (TOP(IP(NP*) (PERSON) (0); 笑 VV (VP*) * -"] * 2))
    run = cli("train", "tiny.conll", "-c", system, "-o", "model")
    assert (run.status, "no chains to tune on" in run.err) == (0, True)
    assert cli("resolve", "tiny.conll", "-c", CONFIG).status == 0


def test_results_are_ordinary_ones(cli, train, write):
    train("log_linear")
    text = write("story.txt", "王磊访问了北京。王磊很喜欢北京。")
    mention = BaselineResolver(CONFIG)(text.read_text()).entities[0].mentions[1]
    assert (mention.text, mention.antecedent) == ("王磊", (0, 2))
    assert (mention.sieve, mention.rule) == ("best_first", "log_linear")
    assert cli("resolve", text, "-c", CONFIG, "-j", 2).out == cli("resolve", text, "-c", CONFIG).out != ""


def test_a_users_own_system_takes_mentions_from_a_users_own_config(cli, train, write):
    write("own/nouns.yaml", "extends: paper\nprune:\n  pronouns: {mention: [pronoun]}\n")
    write(
        "own/system.yaml",
        "\ufeffmentions: nouns.yaml\r\nfeatures: [basic]\r\nlearner: svm\r\ndecoder: best_first\r\n",
    )
    assert train("own/system.yaml").status == 0
    assert "他" not in str(BaselineResolver(CONFIG)("王磊访问了北京。他很喜欢北京。").clusters_strings)
    write("own/nouns.yaml", "extends: paper\n")
    assert conll_f1(cli) > 0


@pytest.mark.parametrize(("own", "members"), [("mentions: paper", ""), ("", "mentions: paper")])
def test_a_system_and_its_members_share_the_mentions_that_one_of_them_names(train, write, own, members):
    write("member.yaml", f"{members}\nlearner: string_match\ndecoder: closest_first")
    system = "features: [basic]\ndecoder: meta\nmembers: [soon, member.yaml]\n"
    assert train(write("s.yaml", system + own)).status == 0
    assert "mentions: paper" in Path(CONFIG).read_text()
    write("member.yaml", "mentions: paper\nlearner: string_match\ndecoder: closest_first")
    assert "the same `mentions`" in train(write("s.yaml", system + "mentions: sieves")).err


def test_a_condition_written_in_python_is_a_feature(train, write, request):
    @pair_condition
    def mirrored_text(anaphor, antecedent):
        return anaphor.text == antecedent.text[::-1]

    request.addfinalizer(lambda: CUSTOM_CONDITIONS.pop("mirrored_text"))
    sieve = "{after: exact_string, rules: {reversed: {pair: [near, mirrored_text]}}}"
    write("mirror.yaml", f"extends: paper\nsieves:\n  mirror: {sieve}\n")
    write("s.yaml", "mentions: mirror.yaml\nfeatures: [conditions]\nlearner: svm\ndecoder: best_first")
    assert train("s.yaml").status == 0
    assert "mirrored_text" in BaselineResolver(CONFIG).model.describer.names


def test_a_config_without_rules_gives_no_features_of_rules(train, write):
    write("bare.yaml", "extends: paper\npipeline: []\n")
    write("s.yaml", "mentions: bare.yaml\nfeatures: [rules]\nlearner: svm\ndecoder: best_first")
    assert "no rules to make features of" in train("s.yaml").err


def test_knowledge_is_refused_rather_than_ignored(train):
    train("soon")
    knowledge = {"apart": [["王磊", "他"]]}
    with pytest.raises(HansieveError, match="takes no `knowledge`"):
        BaselineResolver(CONFIG)("王磊笑了。", knowledge)
    with pytest.raises(HansieveError, match="takes no `knowledge`"):
        BaselineResolver(CONFIG, knowledge=knowledge)("王磊笑了。")


def test_no_part_of_a_semi_supervised_system_reads_the_hidden_chains(paper, write):
    whole = labelled(paper, formats.read([write("train.conll", corpus(10))]))
    blanked = [*whole[:3], *(Labelled(each.case, []) for each in whole[3:])]
    system = System(
        features=["basic", "anaphoricity", "coreferentiality", "relatedness"],
        learner="self_training",
        decoder="best_cut",
        anaphoricity_filter=0.3,
        labelled=0.3,
    )
    one, other = (flattened(Trainer(paper, each, []).train(system).parameters) for each in (whole, blanked))
    np.testing.assert_equal(one, other)


def test_the_vetoes_forbid_a_link(cli, train, write):
    train("string_match")
    talk = write("talk.conll", document("talk", ["我 PN (TOP(IP(NP*) * -; 笑 VV (VP*) * -"] * 2, "AB"))
    assert "[我]" in cli("resolve", talk, "-c", CONFIG, "--to", "brackets").out
    edit("vetoes: false", "vetoes: true")
    assert "[我]" not in cli("resolve", talk, "-c", CONFIG, "--to", "brackets").out


def test_the_anaphoricity_filter_can_close_every_anaphor(cli, train):
    train("anaphoricity_filter")
    edit("anaphoricity_filter: ", "anaphoricity_filter: 1 # ")
    assert conll_f1(cli) == 0


def test_only_a_decoder_that_learns_nothing_can_be_changed_after_training(cli, train):
    train("log_linear")
    edit("best_first", "closest_first")
    assert conll_f1(cli) > 0.9
    edit("closest_first", "bell_tree")
    assert "trained with another `decoder`" in cli("resolve", "dev.conll", "-c", CONFIG).err


def test_relatedness_is_counted_in_plain_text(train, write):
    def facts():
        with np.load("model/baseline.npz") as file:
            return len(file["0/features/relatedness/related/keys"])

    train("relatedness")
    before = facts()
    write("more.jsonl", '{"text": "他们种植苹果等水果。"}\n' * 2)
    assert train("relatedness", "--unlabelled", "more.jsonl").status == 0
    assert facts() > before


def test_the_unsupervised_system_needs_no_chains_and_the_others_say_that_they_do(cli, write):
    write("plain.txt", "王磊访问了北京。他很喜欢北京。")
    assert cli("train", "plain.txt", "-c", "haghighi_klein", "-o", "model").status == 0
    run = cli("train", "plain.txt", "-c", "soon", "-o", "other")
    assert (run.status, Path("other").exists()) == (1, False)
    assert "no coreference chains" in run.err.splitlines()[-1]


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (
            "learner: svm\ndecoder: best_frist",
            "s.yaml:2: unknown decoder 'best_frist'; did you mean 'best_first'",
        ),
        ("learner: svm\ndecoder: best_first\nfeature: [basic]", "s.yaml:3: unknown key 'feature'"),
        ("learner: svm\ndecoder: best_first", "list the `features`"),
        ("features: [basic]\ndecoder: best_first", "needs a `learner`"),
        ("features: [basic]\nlearner: svm\ndecoder: laso", "s.yaml:2: the decoder laso learns by itself"),
        (
            "features: [basic, lexical]\nlearner: decision_tree\ndecoder: best_first",
            "`lexical` needs a learner",
        ),
        ("features: [basic]\ndecoder: meta\nmembers: [soon, meta]", "is not meta itself"),
        ("features: [basic]\ndecoder: meta\nmembers: [soon, sooner]", "did you mean 'soon'"),
        ("decoder: haghighi_klein\nthreshold: 2", "s.yaml:2: `threshold` must be a number from 0 to 1"),
        ("decoder: haghighi_klein\nformat: 2", "system format 2"),
        (
            "decoder: haghighi_klein\nanaphoricity_filter: 0.3",
            "s.yaml:2: the filter learns from whole chains",
        ),
        (
            "features: [basic, anaphoricity]\nlearner: partially_supervised\ndecoder: transitive",
            "s.yaml:1: anaphoricity learns from whole chains",
        ),
    ],
)
def test_a_faulty_system_is_refused(train, write, system, message):
    run = train(write("s.yaml", system))
    assert (run.status, Path("model").exists()) == (1, False)
    assert message in run.err


def test_a_misspelt_system_is_offered_the_right_name(train):
    assert "did you mean 'ranker'" in train("rankr").err


def test_an_untrained_or_damaged_model_is_refused(cli, train, write):
    train("soon")
    assert "is not trained; run `hansieve train" in cli("resolve", "dev.conll", "-c", "soon").err
    write("model/baseline.npz", "nothing")
    assert "damaged" in cli("resolve", "dev.conll", "-c", CONFIG).err


def test_only_training_needs_the_extra(cli, train, monkeypatch):
    train("tree_kernel")
    for name in [name for name in sys.modules if name.partition(".")[0] == "sklearn"]:
        monkeypatch.setitem(sys.modules, name, None)
    assert conll_f1(cli) > 0
    assert "the `baselines` extra" in train("soon").err


def test_a_plain_resolve_loads_no_baseline(write, conll_file):
    config = write("mine.yaml", "extends: paper\n")
    program = (
        "import sys; from hansieve.cli import main; status = main(sys.argv[1:]);"
        "sys.exit(status or 'hansieve.baselines' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, "resolve", conll_file, "-c", config], check=True)


@pytest.mark.parametrize(
    "parts", ["learner: ranker\ndecoder: best_first", "learner: svm\ndecoder: bell_tree"]
)
def test_a_corpus_that_gives_no_instance_is_refused(cli, write, parts):
    laughing = " (TOP(IP(NP*) * (0); 笑 VV (VP*) * -"
    write("late.conll", document("late", [f"他 PN{laughing}", f"王磊 NR{laughing}"]))
    system = write("s.yaml", f"instances: ng_cardie\nfeatures: [basic]\n{parts}")
    assert "no training instance" in cli("train", "late.conll", "-c", system, "-o", "model").err


def test_commands_that_need_rules_say_that_a_baseline_has_none(cli, write):
    run = cli("check", write("mine.yaml", "features: [basic]\nlearner: svm\ndecoder: best_first\n"))
    assert run.status == 1
    assert "mine.yaml:3: this is a baseline" in run.err
