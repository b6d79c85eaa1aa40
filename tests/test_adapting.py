"""Training on a corpus that has only text and chains."""

import json
import random
from pathlib import Path

import pytest
from corpus import GOODS, PEOPLE, PLACES

from hansieve import Resolver


def text_corpus(documents, seed):
    """Its convention is odd: the two people are marked, and the repeated place is not."""
    chance, lines = random.Random(seed), []
    for number in range(documents):
        (person, pronoun), place = chance.choice(PEOPLE), chance.choice(PLACES)
        text = f"{person}访问了{place}。{pronoun}很喜欢{place}。{person}买了{chance.choice(GOODS)}。"
        clusters = [[[0, 2], [8, 9], [15, 17]]]
        lines.append(json.dumps({"id": f"d{number}", "text": text, "clusters": clusters}) + "\n")
    return "".join(lines)


def f1(cli, config, *options):
    assert cli("resolve", "dev.jsonl", "-c", config, *options, "-o", "out.jsonl").status == 0
    return json.loads(cli("score", "dev.jsonl", "out.jsonl", "--json").out)["conll"]


@pytest.fixture
def corpus_files(write):
    write("dev.jsonl", text_corpus(6, 1))
    write("train.jsonl", text_corpus(40, 0) + '{"text": "", "clusters": []}\n')


def parts(folder):
    return {path.stem for path in Path(folder).glob("*.npz")}


def test_adapting_to_text_trains_the_everyday_network_further(cli, corpus_files, monkeypatch):
    # Small batches give enough steps on far fewer characters.
    monkeypatch.setattr("hansieve.training.everyday.recipe._FEWEST_ADAPTING_CHARS", 900)
    monkeypatch.setattr("hansieve.training.loop._BATCH_CHARS", 90)
    assert cli("train", "train.jsonl", "--adapt", "--epochs", 8, "-o", "model").status == 0
    assert parts("model") == {"everyday", "everyday_calibration"}
    assert f1(cli, "model/config.yaml") > f1(cli, "fast") + 0.08


def test_adapting_under_ontonotes_trains_the_rankers_and_text_then_gets_them(cli, corpus_files):
    assert cli("train", "train.jsonl", "--adapt", "--convention", "ontonotes", "-o", "model").status == 0
    assert "link" in parts("model")
    assert "everyday" not in parts("model")
    assert f1(cli, "model/config.yaml") > f1(cli, "fast", "--convention", "ontonotes") + 0.08


def test_a_new_network_is_taught_the_words_tags_and_trees_that_the_corpus_lacks(cli, write):
    write("train.jsonl", text_corpus(12, 0) + '{"text": "", "clusters": []}\n')
    assert cli("train", "train.jsonl", "-o", "model", "--epochs", 1, "-j", 1).status == 0
    labels = Resolver("model/config.yaml").models.network.labels
    assert {"NR", "PN", "VV"} <= set(labels["tags"])
    assert "L:NP" in labels["words"]


def test_only_learned_scores_can_be_adapted(cli, corpus_files, tmp_path):
    run = cli("train", "train.jsonl", "--adapt", "-c", "paper", "-o", "model")
    assert run.status == 1
    assert "no learned scores to adapt" in run.err
    assert not (tmp_path / "model").exists()
