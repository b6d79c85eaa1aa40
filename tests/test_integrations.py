"""Stanza and spaCy. Stanza's documents are real, but no model of its makes them."""

import json
import os
import pickle
import subprocess
import sys
import tomllib

import pytest
import spacy
import stanza
from conftest import ROOT
from stanza.utils.conll import CoNLL

import hansieve.integrations.spacy  # noqa: F401
from hansieve import HansieveError, Resolver
from hansieve.annotate import stanza as stanza_annotator
from hansieve.formats.streams import Lines
from hansieve.integrations.stanza import add_coref

TEXT = "林晓雯来到上海市。她喜欢上海市。"
SENTENCES = [
    "林/NNP/B-PERSON 晓雯/NNP/E-PERSON 来到/VV/O 上海/NNP/B-GPE 市/SFN/E-GPE 。/./O",
    "她/PRP/O 喜欢/VV/O 上海/NNP/B-GPE 市/SFN/E-GPE 。/./O",
]
TREES = [
    "(ROOT (IP (NP (NNP 林) (NNP 晓雯)) (VP (VV 来到) (NP (NP (NNP 上海)) (NP (SFN 市)))) (. 。)))",
    "(ROOT (IP (NP (PRP 她)) (VP (VV 喜欢) (NP (NNP 上海) (SFN 市))) (. 。)))",
]


def parsed(gap=""):
    """What Stanza's Chinese pipeline gives; from pretokenised input, its text has a gap after each word."""
    sentences, text = [], ""
    for sentence in SENTENCES:
        sentences.append([])
        for number, (word, tag, name) in enumerate((each.split("/") for each in sentence.split()), 1):
            place = {"start_char": len(text), "end_char": len(text) + len(word)}
            sentences[-1].append({"id": number, "text": word, "xpos": tag, "ner": name, **place})
            text += word + gap
    doc = stanza.Document(sentences, text)
    for sentence, tree in zip(doc.sentences, TREES, strict=True):
        sentence.constituency = stanza.models.constituency.tree_reader.read_trees(tree)[0]
    return doc


@pytest.mark.parametrize("gap", ["", " "])
def test_a_stanza_document_is_given_its_chains(paper, gap):
    doc = parsed(gap)
    document = add_coref(doc, paper).document
    assert [[(m.sentence, m.start_word, m.end_word) for m in chain.mentions] for chain in doc.coref] == [
        [(0, 0, 2), (1, 0, 1)],
        [(0, 3, 5), (1, 2, 4)],
    ]
    assert doc.sentences[1].words[0].coref_chains[0].chain.representative_text == "林晓雯"
    assert document.tags == ["NR", "NR", "VV", "NR", "PU", "PN", "VV", "NR", "PU"]
    assert document.names == [(0, 2, "PERSON"), (3, 4, "GPE"), (7, 8, "GPE")]
    assert list(zip(document.trees.labels, document.trees.starts, document.trees.ends, strict=True))[:6] == [
        *(("TOP", 0, 5), ("IP", 0, 5), ("NP", 0, 2), ("VP", 2, 4), ("NP", 3, 4), ("NP", 3, 4))
    ]


def test_gsd_in_both_scripts_gets_the_same_chains(shared):
    found = []
    for script in ("simplified", "traditional"):
        sentences = "".join(Lines(shared / f"data/ud-gsd/dev.{script}.conllu.gz")).split("\n\n")[:60]
        doc = CoNLL.conll2doc(input_str="\n\n".join(sentences) + "\n\n")
        document = add_coref(doc).document
        assert {"NR", "PN", "NT", "LC"} <= set(document.tags)
        assert not {"NNP", "PRP", "SFN"} & set(document.tags)
        assert len(document.words) < doc.num_words
        found.append({(m.sentence, m.start_word, m.end_word) for chain in doc.coref for m in chain.mentions})
    assert len(found[0] & found[1]) > 0.9 * len(found[0] | found[1]) > 10


@pytest.fixture
def pipeline(monkeypatch):
    """Stands in for `stanza.Pipeline`, whose models are a download."""
    stanza_annotator._pipeline.cache_clear()
    yield lambda make: monkeypatch.setattr(stanza, "Pipeline", make)
    stanza_annotator._pipeline.cache_clear()


def test_stanza_annotates_raw_text_through_a_simplified_copy(cli, pipeline):
    read = []
    pipeline(lambda *_, **__: lambda text: read.append(text) or parsed())
    run = cli("resolve", "-", "--annotator", "stanza", stdin="林曉雯來到上海市。她喜歡上海市。")
    assert read == [TEXT]
    assert json.loads(run.out)["clusters_strings"] == [["林曉雯", "她"], ["上海市", "上海市"]]


def test_knowledge_wins_over_stanzas_words(pipeline):
    pipeline(lambda *_, **__: lambda text: parsed())
    result = Resolver(annotator="stanza")(TEXT, {"names": {"林晓": {"aliases": ["海市"]}}})
    assert ["林晓", "海市", "海市"] in [
        [text for text in each if text != "她"] for each in result.clusters_strings
    ]


def test_stanza_without_its_models_is_one_line(cli, pipeline):
    def unreachable(*_, **__):
        raise ConnectionError("no route")

    pipeline(unreachable)
    run = cli("resolve", "-", "--annotator", "stanza", stdin=TEXT)
    assert (run.status, run.err.count("\n")) == (1, 1)
    assert "stanza.download('zh-hans')" in run.err


def test_a_missing_extra_is_one_line(cli, pipeline, monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    run = cli("resolve", "-", "--annotator", "stanza", stdin=TEXT)
    assert (run.status, run.err.count("\n")) == (1, 1)
    assert "pip install '.[stanza]'" in run.err


def groups(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


EXPECTED = {"coref_clusters_1": ["林晓雯", "她"], "coref_clusters_2": ["上海市", "上海市"]}


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("zh")
    nlp.add_pipe("hansieve")
    return nlp


def test_spacy_fills_span_groups_that_survive_serialising(nlp):
    doc = spacy.tokens.Doc(nlp.vocab).from_bytes(nlp(TEXT).to_bytes())
    assert groups(doc) == EXPECTED
    assert doc.spans["coref_clusters_2"].attrs["type"] == "GPE"


def test_spacy_pipes_in_order_and_lazily(nlp):
    texts = iter([TEXT, "", " ", TEXT] * 2)
    docs = nlp.pipe(texts, batch_size=4)
    assert [groups(next(docs)) for _ in range(4)] == [EXPECTED, {}, {}, EXPECTED]
    assert len(list(texts)) == 4


def test_spacy_widens_mentions_to_its_tokens_and_replaces_only_its_own_groups(nlp):
    words = ["林晓雯", "来到", "上海市。", "她喜欢", "上海", "市", "。"]
    doc = spacy.tokens.Doc(nlp.vocab, words, [False] * len(words))
    doc.spans["coref_clusters_9"] = doc.spans["9"] = [doc[:1]]
    assert groups(nlp(doc)) == {
        "9": ["林晓雯"],
        "coref_clusters_1": ["林晓雯", "她喜欢"],
        "coref_clusters_2": ["上海市。", "上海市"],
    }


def test_spacy_uses_its_entities_and_knowledge_and_is_saved_with_them(tmp_path):
    nlp = spacy.blank("zh")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "好想来"}])
    nlp.add_pipe("hansieve", config={"knowledge": {"names": {"宝玉": {"aliases": ["怡红公子"]}}}})
    nlp.to_disk(tmp_path)
    for each in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        doc = each("好想来开了新店。宝玉喜欢好想来。怡红公子常去。")
        assert list(groups(doc).values()) == [["好想来", "好想来"], ["宝玉", "怡红公子"]]


def test_spacy_refuses_a_faulty_config_at_once():
    with pytest.raises(HansieveError, match="did you mean 'fast'"):
        spacy.blank("zh").add_pipe("hansieve", config={"config": "fats"})


def test_spacy_finds_the_component_through_the_declared_entry_point(tmp_path):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]
    (metadata := tmp_path / "hansieve-0.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: hansieve\nVersion: 0\n")
    (metadata / "entry_points.txt").write_text(
        f"[spacy_factories]\nhansieve = {declared['spacy_factories']['hansieve']}\n"
    )
    code = f"import spacy; nlp = spacy.blank('zh'); nlp.add_pipe('hansieve'); print(len(nlp({TEXT!r}).spans))"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=environment)
    assert run.stdout == "2\n", run.stderr
