import json

import pytest
import torch
import transformers
from corpus import corpus

from hansieve import HansieveError, Resolver
from hansieve.archive import Archive
from hansieve.cli import main


def conll_f1(cli, key, config):
    assert cli("resolve", key, "-c", config, "-o", "out.conll").status == 0
    return json.loads(cli("score", key, "out.conll", "--json").out)["conll"]


def test_counted_pairs_teach_the_lexical_sieve(cli, write):
    # Here the place and the firm are one entity, which no written rule would guess.
    def odd(documents, seed):
        return corpus(documents, seed).replace("(2\n", "(1\n").replace("\t2)\n", "\t1)\n")

    train, dev = write("train.conll", odd(40, 0)), write("dev.conll", odd(5, 1))
    assert cli("train", train, "-c", "sieves", "-o", "model").status == 0
    assert conll_f1(cli, dev, "model/config.yaml") == pytest.approx(1)
    assert conll_f1(cli, dev, "sieves") < 0.9


def test_tuning_switches_off_a_harmful_rule(cli, write):
    dev = write("dev.conll", corpus(6))
    rule = "{anaphor: [place_name], antecedent: [person_name], pair: [near], exempt: [other_name]}"
    write(
        "mine.yaml",
        f"extends: sieves\nsieves:\n  reckless:\n    after: discourse\n    rules: {{guess: {rule}}}\n",
    )
    run = cli("tune", dev, "-c", "mine.yaml", "-o", "tuned.yaml", "--cross-validate")
    assert "Cross-validated: CoNLL F1 100.00" in run.err
    assert conll_f1(cli, dev, "tuned.yaml") == pytest.approx(1)
    assert conll_f1(cli, dev, "mine.yaml") < 0.9
    assert "cannot replace" in cli("tune", dev, "-c", "mine.yaml", "-o", "mine.yaml").err


def test_tuning_can_keep_a_harmful_veto(cli, write):
    dev = write("dev.conll", corpus(6))
    config = """
    extends: sieves
    thresholds: {t_first: 0.01}
    conditions: {opens_text: {attr: sentence, below: t_first}}
    vetoes: {opening: {antecedent: [opens_text, place_name]}}
    """
    write("mine.yaml", config)
    assert cli("tune", dev, "-c", "mine.yaml", "-o", "free.yaml").status == 0
    assert cli("tune", dev, "-c", "mine.yaml", "-o", "kept.yaml", "--keep-rules").status == 0
    assert (
        conll_f1(cli, dev, "free.yaml") > conll_f1(cli, dev, "kept.yaml") == conll_f1(cli, dev, "mine.yaml")
    )


def test_a_corpus_without_chains_is_refused(cli, write):
    run = cli("train", write("empty.jsonl", '{"text": "你好", "clusters": []}\n'), "-o", "model")
    assert run.status == 1
    assert "no coreference chains" in run.err


def tiny_encoder(folder, seed):
    folder.mkdir()
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(corpus(30)) - set("\n\t "))]
    transformers.BertTokenizer(vocab={token: number for number, token in enumerate(tokens)}).save_pretrained(
        folder
    )
    torch.manual_seed(seed)
    shape = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 16, "num_hidden_layers": 10}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(tokens), **shape)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A whole model, trained from nothing over a tiny random encoder."""
    folder = tmp_path_factory.mktemp("trained")
    (folder / "train.conll").write_text(corpus(160))
    arguments = ["train", folder / "train.conll", "-o", folder / "model", "--epochs", 30]
    arguments = [*map(str, arguments), "--encoder", str(tiny_encoder(folder / "encoder", 0))]
    assert main(arguments) == 0
    return folder, arguments


def test_a_trained_model_resolves_new_documents_and_plain_text(cli, write, trained):
    config = trained[0] / "model/config.yaml"
    assert conll_f1(cli, write("dev.conll", corpus(8, seed=1)), config) > 0.9
    result = Resolver(config)("李娜访问了成都。她很喜欢成都。" * 40)  # longer than the encoder's window
    assert {"李娜", "她"} <= set(result.clusters_strings[0])
    assert all(mention.rule and 0 < mention.confidence <= 1 for mention in result.entities[0].mentions[1:])


def test_training_again_resumes_from_the_checkpoints_and_gives_the_same_model(trained):
    folder, arguments = trained
    before = {path.name: Archive.load(path) for path in (folder / "model").glob("*.npz")}
    times = [path.stat().st_mtime_ns for path in sorted(folder.glob("model.work/*.safetensors"))]
    assert main(arguments) == 0
    assert len(times) == 5
    assert times == [path.stat().st_mtime_ns for path in sorted(folder.glob("model.work/*.safetensors"))]
    assert Archive.load(folder / "model/calibration.npz").header == before["calibration.npz"].header


def test_the_wrong_encoder_is_an_error(trained, tmp_path):
    resolver = Resolver(trained[0] / "model/config.yaml", encoder=tiny_encoder(tmp_path / "other", 1))
    with pytest.raises(HansieveError, match="not the one that this model was trained on"):
        resolver("李娜访问了成都。")


def test_an_encoder_that_cannot_be_loaded_is_one_line(cli, trained, tmp_path):
    (tmp_path / "empty").mkdir()
    run = cli("resolve", "-", "-c", trained[0] / "model/config.yaml", "--encoder", "empty", stdin="你好")
    assert run.status == 1
    assert run.err.count("\n") == 1
    assert "cannot load the encoder" in run.err
