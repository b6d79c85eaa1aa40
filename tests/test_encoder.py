"""The pretrained encoder in ONNX Runtime, with Transformers as the oracle on a tiny random BERT."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import huggingface_hub.constants
import numpy as np
import onnx
import onnxruntime
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from hansieve import HansieveError
from hansieve.models.encoder import Encoder
from hansieve.models.pretrained.checkpoint import REVISIONS, Checkpoint

TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "\u2028", "他", "来", "a", "##b", "「"]
TEXTS, IDS = ["他来ab“", "来他谁他a"], [[2, 5, 6, 7, 8, 9, 3], [2, 6, 5, 1, 5, 7, 3]]


def bert(folder, seed=0, dtype=torch.float32, **settings):
    torch.manual_seed(seed)
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 4, "num_hidden_layers": 3}
    model = transformers.BertModel(transformers.BertConfig(vocab_size=len(TOKENS), **sizes | settings))
    for name, weights in model.named_parameters():  # fresh biases are zeros, which would hide a slip
        torch.nn.init.normal_(weights, 1 if name.endswith("LayerNorm.weight") else 0, 0.15)
    model.to(dtype).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(TOKENS) + "\n", encoding="utf-8")
    return model.float().eval()


def expected(model, layers):
    with torch.no_grad():
        states = model(torch.tensor(IDS), output_hidden_states=True).hidden_states
    return np.stack([states[layer][:, 1:-1] for layer in layers], axis=2)


@pytest.fixture(autouse=True)
def assets(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("assets")
    monkeypatch.setattr(huggingface_hub.constants, "HF_ASSETS_CACHE", str(folder))
    return folder


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_vectors_and_checksum_are_those_of_the_model_in_pytorch(tmp_path, dtype):
    model = bert(tmp_path, dtype=dtype)
    encoder = Encoder(str(tmp_path), [0, 2])
    np.testing.assert_allclose(encoder.read_batch(TEXTS), expected(model, [0, 2]), atol=0.1)
    np.testing.assert_array_equal(encoder.read(TEXTS[1]), encoder.read_batch(TEXTS)[1])
    assert (encoder.read("他来" * 500).shape, encoder.read("").shape) == ((1000, 2, 32), (0, 2, 32))
    # Models from release 0.1.0 store this digest.
    kept = transformers.BertModel.from_pretrained(tmp_path, num_hidden_layers=2, add_pooling_layer=False)
    stored = b"".join(each.detach().float().numpy().tobytes() for _, each in sorted(kept.named_parameters()))
    assert encoder.checksum == hashlib.sha256(stored).hexdigest()


def test_older_names_and_a_tokenizer_file_are_read_alike(tmp_path):
    bert(tmp_path)
    before = Encoder(str(tmp_path), [2])
    renamed = {
        "bert." + name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): weights.clone()
        for name, weights in load_file(tmp_path / "model.safetensors").items()
    }
    save_file(renamed | {"bert.embeddings.position_ids": torch.arange(9)}, tmp_path / "model.safetensors")
    (tmp_path / "vocab.txt").unlink()
    transformers.BertTokenizer(vocab={token: n for n, token in enumerate(TOKENS)}).save_pretrained(tmp_path)
    after = Encoder(str(tmp_path), [2])
    assert after.checksum == before.checksum
    np.testing.assert_array_equal(after.read_batch(TEXTS), before.read_batch(TEXTS))


@pytest.mark.parametrize("activation", ["gelu", "gelu_new", "relu"])
def test_a_gpu_gets_the_exact_graph_in_floats(tmp_path, monkeypatch, activation):
    class PretendGpu(onnxruntime.InferenceSession):
        def __init__(self, graph, options, providers):
            assert providers[0] == ("CUDAExecutionProvider", {"device_id": "1"})
            super().__init__(graph, options, providers[1:])

    model = bert(tmp_path, hidden_act=activation)
    monkeypatch.setattr(onnxruntime, "InferenceSession", PretendGpu)
    for available in (["CPUExecutionProvider"], ["CUDAExecutionProvider"]):  # absent, then failing to start
        monkeypatch.setattr(onnxruntime, "get_available_providers", available.copy)
        with pytest.raises(HansieveError, match="install onnxruntime-gpu"):
            Encoder(str(tmp_path), [1, 3], "cuda:1")
    PretendGpu.get_providers = lambda _: available
    vectors = Encoder(str(tmp_path), [1, 3], "cuda:1").read_batch(TEXTS)
    np.testing.assert_allclose(vectors, expected(model, [1, 3]), atol=2e-5)


def test_no_pair_of_products_overflows_sixteen_bits(tmp_path, assets):
    bert(tmp_path)
    Encoder(str(tmp_path), [1])
    constants = map(onnx.numpy_helper.to_array, onnx.load(next(assets.rglob("*.onnx"))).graph.initializer)
    largest = [np.abs(each.astype(int)).max(axis=0) for each in constants if each.dtype == np.int8]
    (shared,) = set(np.concatenate(largest))  # every output uses the whole range
    assert (len(largest), 2 * 255 * shared < 2**15) == (6, True)


def test_it_is_converted_once_and_again_when_the_weights_change(tmp_path, monkeypatch):
    checksum, calls = Checkpoint.checksum, []
    monkeypatch.setattr(Checkpoint, "checksum", lambda *given: calls.append(1) or checksum(*given))
    bert(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        (first,) = set(pool.map(lambda _: Encoder(str(tmp_path), [2]).checksum, range(8)))
    assert calls == [1]
    bert(tmp_path, seed=1)
    assert Encoder(str(tmp_path), [2]).checksum != first


def test_a_damaged_or_unwritable_cache_says_what_to_do(tmp_path, assets, monkeypatch):
    bert(tmp_path)
    Encoder(str(tmp_path), [1])
    next(assets.rglob("*.onnx")).write_bytes(b"damaged")
    with pytest.raises(HansieveError, match="delete this folder"):
        Encoder(str(tmp_path), [1])
    monkeypatch.setattr(huggingface_hub.constants, "HF_ASSETS_CACHE", str(tmp_path / "vocab.txt"))
    with pytest.raises(HansieveError, match="set HF_ASSETS_CACHE"):
        Encoder(str(tmp_path), [1])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("config.json", '{"model_type": "albert"}', "model_type is 'albert'"),
        ("config.json", '{"num_hidden_layers": 3}', "has 3 layers, and 10 are needed"),
        ("config.json", "{}", "has no encoder.layer.3"),
        ("config.json", '{"hidden_act": "silu"}', "unknown hidden_act 'silu'"),
        ("vocab.txt", "他", r"has no [CLS]"),
        ("model.safetensors", "cut short", "cannot load the encoder"),
    ],
)
def test_a_faulty_folder_is_one_line_and_leaves_no_graph(cli, tmp_path, assets, name, content, message):
    bert(tmp_path / "bert")
    (tmp_path / "bert" / name).write_text(content, encoding="utf-8")
    run = cli("resolve", "-", "-c", "accurate", "--encoder", "bert", stdin="他来了。")
    assert (run.status, run.err.count("hansieve: error"), message in run.err) == (1, 1, True)
    assert {path.name for path in assets.rglob("*") if path.is_file()} <= {"lock"}


def test_a_mirror_is_asked_once_for_the_pinned_revision_and_pytorch_is_not_needed(tmp_path):
    name, revision = next(iter(REVISIONS.items()))
    model, asked = bert(tmp_path / name / "resolve" / revision), []

    class Mirror(SimpleHTTPRequestHandler):
        def end_headers(self):
            asked.append(self.path)
            self.send_header("X-Repo-Commit", revision)
            self.send_header("ETag", hashlib.sha1(self.path.encode()).hexdigest())
            super().end_headers()

    code = f"""import sys; sys.modules.update(torch=None, transformers=None)
from hansieve.models.encoder import Encoder
print(Encoder({name!r}, [1]).read({TEXTS[0]!a}).tolist())"""
    with HTTPServer(("127.0.0.1", 0), partial(Mirror, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
        settings |= {
            "HF_HOME": str(tmp_path / "home"),
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
        }
        run = partial(subprocess.check_output, [sys.executable, "-c", code], env=settings)
        first, files = run(), {Path(path).name for path in asked if revision in path}
        asked.clear()
        assert (run(), asked) == (first, [])
        server.shutdown()
    assert files == {"config.json", "vocab.txt", "model.safetensors"}
    np.testing.assert_allclose(json.loads(first), expected(model, [1])[0], atol=0.1)
