"""Training on a corpus that has only text and chains."""

import json
import random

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


def f1(cli, config):
    assert cli("resolve", "dev.jsonl", "-c", config, "-o", "out.jsonl").status == 0
    return json.loads(cli("score", "dev.jsonl", "out.jsonl", "--json").out)["conll"]


@pytest.fixture
def corpus_files(write):
    write("dev.jsonl", text_corpus(6, 1))
    write("train.jsonl", text_corpus(40, 0) + '{"text": "", "clusters": []}\n')


def test_adapting_learns_the_corpus_own_convention(cli, corpus_files):
    assert cli("train", "train.jsonl", "--adapt", "-o", "model").status == 0
    assert f1(cli, "model/config.yaml") > f1(cli, "fast") + 0.08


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
