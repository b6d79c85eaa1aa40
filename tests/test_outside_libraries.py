"""What we ask of spaCy, Stanza, the Hugging Face client and the packaging agrees with how they work."""

import shutil
import socket
import subprocess
import sys
import tomllib

import huggingface_hub.constants
import pytest
import spacy
import transformers
import yaml
from conftest import ROOT

import hansieve.integrations.spacy  # noqa: F401
from hansieve import HansieveError, Resolver
from hansieve.annotate import stanza as stanza_annotator
from hansieve.models.encoder import Encoder
from hansieve.models.pretrained.checkpoint import REVISIONS
from hansieve.models.store import BUNDLED


def groups(doc):
    return [[span.text for span in group] for group in doc.spans.values()]


@pytest.mark.parametrize(
    ("use_ents", "first"), [(True, "该公司总裁郑海"), (False, "该公司总裁郑海"), ("exact", "郑海")]
)
def test_a_taggers_name_is_a_hint_and_not_a_span(use_ents, first):
    nlp = spacy.blank("zh")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": "郑海"}])
    nlp.add_pipe("hansieve", config={"config": "paper", "use_ents": use_ents})
    assert groups(nlp("该公司总裁郑海说：“我很高兴。”郑海随后离开。"))[0][0] == first


def test_a_saved_pipeline_needs_none_of_its_files_and_keeps_every_name(write, tmp_path):
    names = ["J.K.罗琳", "CS:GO", "CS:S", "#MeToo", "A$AP", "[甲]"]
    write("own/words.txt", "好想来 10 nt\n")
    write("own/model/calibration.npz", (BUNDLED / "common/calibration.npz").read_bytes())
    write("own/base.yaml", 'extends: paper\nmodel: model\nlists: {titles: ["掌门，帮主"]}')
    config = write(
        "own/a.yaml", "extends: base.yaml\nknowledge: {dictionaries: [words.txt]}\nsieves: {pronouns: null}"
    )
    knowledge = {"names": {name: {"aliases": [f"别名{number}号"]} for number, name in enumerate(names)}}
    nlp = spacy.blank("zh")
    settings = {"config": str(config), "knowledge": knowledge, "prefix": "who"}
    before = nlp.add_pipe("hansieve", config=settings).resolver.loaded.config
    nlp.add_pipe("sentencizer")
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "own")
    folder = (tmp_path / "saved").rename(tmp_path / "moved")
    spacy.load(folder).to_disk(folder)

    loaded = spacy.load(folder)
    resolver = loaded.get_pipe("hansieve").resolver
    after = resolver.loaded.config
    assert (after.knowledge, after.pipeline, after.lists) == (before.knowledge, before.pipeline, before.lists)
    assert resolver.models.path("calibration").is_relative_to(folder)
    assert loaded.pipe_names == ["hansieve", "sentencizer"]
    doc = loaded("CS:GO很好玩。我喜欢别名1号。")
    assert [span.text for span in doc.spans["who_1"]] == ["CS:GO", "别名1号"]


def test_a_pipeline_saved_without_a_folder_still_loads(tmp_path):
    nlp = spacy.blank("zh")
    nlp.add_pipe("hansieve", config={"config": "paper"})
    nlp.to_disk(tmp_path, exclude=["hansieve"])
    assert repr(spacy.load(tmp_path).get_pipe("hansieve").resolver) == "Resolver('paper')"


def test_spacys_error_handler_gets_a_faulty_document(monkeypatch):
    nlp, caught = spacy.blank("zh"), []
    nlp.set_error_handler(lambda name, component, docs, error: caught.append((docs[0].text, type(error))))
    nlp.add_pipe("hansieve", config={"config": "paper"})
    monkeypatch.setattr("hansieve.resolver.MAX_CHARS", 5)
    assert [doc.text for doc in nlp.pipe(["他来了。", "这一句话太长了。", "他走了。"])] == [
        "他来了。",
        "他走了。",
    ]
    assert caught == [("这一句话太长了。", HansieveError)]


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("乾隆很著名，效果显著，Ａb。", "乾隆很著名，效果显著，ab。"),
        ("乾隆時的著名畫家看著乾淨的書。", "乾隆时的著名画家看着干净的书。"),
    ],
)
def test_stanza_gets_words_as_simplified_text_spells_them(monkeypatch, text, sent):
    def pipeline(text):
        raise LookupError(text)

    monkeypatch.setattr(stanza_annotator, "_pipeline", lambda: pipeline)
    with pytest.raises(LookupError, match=f"^{sent}$"):
        Resolver("paper", annotator="stanza")(text)


def test_a_cached_encoder_is_read_at_its_revision_without_the_network(tmp_path, monkeypatch):
    name, revision = next(iter(REVISIONS.items()))
    snapshot = tmp_path / f"models--{name.replace('/', '--')}" / "snapshots" / revision
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "他"]
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(snapshot)
    (snapshot / "vocab.txt").write_text("\n".join(tokens), encoding="utf-8")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("the hub was contacted"))
    assert Encoder(name, [1]).read("他他").shape == (2, 1, 8)


def test_the_first_example_gives_no_warning():
    code = "import hansieve; hansieve.rewrite(hansieve.resolve('林晓雯是校长，她在这里工作。'))"
    run = subprocess.run([sys.executable, "-W", "error", "-c", code], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")


def test_the_package_carries_its_notices_and_can_be_cited():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    notices = "".join((ROOT / name).read_text("utf-8") for name in project["license-files"])
    for words in ("Sun Junyi", "Permission is hereby granted", "Google", "END OF TERMS AND CONDITIONS"):
        assert words in notices
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    assert {"cff-version", "message", "title", "authors"} <= citation.keys()
