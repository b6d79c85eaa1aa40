"""Training the everyday network on a list of corpora."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from corpus import PEOPLE, corpus
from safetensors.numpy import load_file

from hansieve import Document, Resolver
from hansieve.archive import Archive
from hansieve.training.everyday.corpora import read_corpora
from hansieve.training.loop import Course

LISTING = """\
- {path: whole.jsonl, weight: 2}
- {path: offsets.jsonl, texts: texts.jsonl, layers: [names]}
- {path: chains.jsonl, convention: ontonotes, weight: 0.5}
- {path: news.conll}
"""
KEY = {"mentions": [[0, 2], [12, 13], [16, 17]], "type": "PERSON", "dropped": [7], "quotes": [15]}


def story(person, pronoun):
    return f"{person}走进房间，打开了灯。{pronoun}说：“我很累。”"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def listing(write):
    """Not in the folder in which commands run, since its paths start from itself."""
    whole = [{"text": story(*each), "key": [KEY | {"names": [each[0]]}]} for each in PEOPLE[:3]]
    write("data/whole.jsonl", lines(*whole, {"text": "", "key": []}))
    write("data/texts.jsonl", lines({"id": "book", "text": "第一章\n" + story(*PEOPLE[3])}))
    write(
        "data/offsets.jsonl", lines({"source": "book", "span": [4, 25], "key": [KEY | {"names": [[0, 2]]}]})
    )
    write("data/chains.jsonl", lines({"text": story(*PEOPLE[4]), "clusters": [KEY["mentions"]]}))
    write("data/news.conll", corpus(1))
    return write("data/corpora.yaml", LISTING)


def test_each_corpus_has_its_own_weight_convention_and_layers(listing):
    texts = read_corpora([listing], None, "utf-8")
    assert [(each.weight, each.convention, sorted(each.layers)) for each in texts] == [
        *[(2, "everyday", ["dropped", "names", "quotes"])] * 4,
        (1, "everyday", ["names"]),
        (0.5, "ontonotes", []),
        (1, "ontonotes", []),
    ]
    excerpt = texts[4]
    assert excerpt.document.text == story(*PEOPLE[3])
    assert excerpt.entities[0].spelt_names(excerpt.document.text) == [PEOPLE[3][0]]


def test_an_interrupted_run_ends_with_the_weights_of_an_uninterrupted_one(cli, listing, monkeypatch):
    def train(folder):
        return cli("train", listing, "--epochs", 2, "-o", folder).status

    def taught(course, trainee, optimiser, epoch, *others):
        epochs.append(epoch)
        if epochs == [0, 1]:
            raise KeyboardInterrupt
        teach(course, trainee, optimiser, epoch, *others)

    def checkpoint(folder):
        (path,) = Path(f"{folder}.work").glob("*.safetensors")
        return load_file(path)

    assert train("whole") == 0
    epochs, teach = [], Course._epoch
    monkeypatch.setattr(Course, "_epoch", taught)
    assert train("resumed") == 130
    assert list(Path("resumed").iterdir()) == []
    halfway = checkpoint("resumed")
    assert train("resumed") == 0
    assert epochs == [0, 1, 1]

    np.testing.assert_equal(checkpoint("resumed"), checkpoint("whole"))
    np.testing.assert_equal(
        *(dict(Archive.load(Path(f"{each}/everyday.npz")).arrays) for each in ("resumed", "whole"))
    )
    weights = [name for name in halfway if name.startswith("network.")]
    assert any(
        (halfway[name] != values).any() for name, values in checkpoint("whole").items() if name in weights
    )

    resolver = Resolver("resumed/config.yaml")
    assert resolver.models.path("everyday").samefile("resumed/everyday.npz")
    assert resolver(story(*PEOPLE[5])).document.genre == "everyday"


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("corpora.yaml", "path: whole.jsonl", "corpora.yaml: this is no list of corpora"),
        ("corpora.yaml", "- {path: [", "corpora.yaml: this is no list of corpora"),
        ("corpora.yaml", "- {path: whole.jsonl, wieght: 2}", "unknown field `wieght`"),
        ("corpora.yaml", "- {path: whole.jsonl, weight: 0}", "$[0].weight"),
        ("corpora.yaml", "- {path: whole.jsonl, convention: mine}", "$[0].convention"),
        ("corpora.yaml", "- {path: whole.jsonl, layers: [gaps]}", "$[0].layers"),
        ("corpora.yaml", "- {path: lost.jsonl}", "lost.jsonl: cannot read it"),
        ("corpora.yaml", "[]", "no coreference chains"),
        ("corpora.yaml", "- {path: news.conll, texts: texts.jsonl}", "a corpus with `texts` is JSON lines"),
        (
            "texts.jsonl",
            lines({"id": "other", "text": "你好"}),
            "offsets.jsonl:1: `texts` has no text with the id 'book'",
        ),
        ("offsets.jsonl", lines({"source": "book", "key": []}), 'offsets.jsonl:1: the record has no "span"'),
        ("offsets.jsonl", lines({"source": "book", "span": [4, 99], "key": []}), 'offsets.jsonl:1: "span"'),
        ("offsets.jsonl", lines({"source": "book", "span": [-9, 25], "key": []}), 'offsets.jsonl:1: "span"'),
        ("whole.jsonl", lines({"text": "你好", "key": [KEY]}), 'whole.jsonl:1: "key" has a span'),
        (
            "whole.jsonl",
            lines({"text": "你好", "key": [{"names": [[0, 9]]}]}),
            'whole.jsonl:1: "key" has a span',
        ),
        ("whole.jsonl", lines({"text": "你好", "key": [[0, 1]]}), 'whole.jsonl:1: "key" must be a list'),
    ],
)
def test_a_faulty_corpus_is_refused_before_anything_is_written(cli, write, listing, name, content, complaint):
    write(f"data/{name}", content)
    run = cli("train", listing, "-o", "model")
    assert run.status == 1
    assert complaint in run.err
    assert not list(Path().glob("model*"))


@pytest.mark.parametrize(
    ("options", "complaint"),
    [(["--network", "keep"], "are for `--convention ontonotes`"), (["-c", "paper"], "no learned scores")],
)
def test_options_that_do_not_apply_are_refused(cli, listing, options, complaint):
    run = cli("train", listing, "-o", "model", *options)
    assert run.status == 1
    assert complaint in run.err
    assert not list(Path().glob("model*"))


def test_several_members_are_averaged_and_advise_the_network_beside_them(cli, listing, ontonotes):
    assert cli("train", listing, "--epochs", 1, "--members", 2, "-o", "two").status == 0
    text, alone = story(*PEOPLE[5]), Resolver("two/config.yaml")
    assert [member.weight for member in alone.models.everyday_network.members] == [0.5, 0.5]
    assert list(alone.stream([text, text]))[1].entities == alone(text).entities

    def logits(resolver):
        return resolver.analyse(Document(text), "annotate").proposals.logits.tolist()

    assert logits(Resolver("two/config.yaml", convention="ontonotes")) == logits(ontonotes)
    shutil.copy(ontonotes.models.path("network"), "two")
    assert logits(Resolver("two/config.yaml", convention="ontonotes")) != logits(ontonotes)
