"""A pretrained BERT encoder that gives each character one vector from each of a few layers."""

import os
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path

import numpy as np
import onnxruntime

from hansieve.archive import Array
from hansieve.errors import HansieveError, located
from hansieve.lexicon.folding import FOR_BERT
from hansieve.models.pretrained.cache import CHECKSUM, IDS, graph_of
from hansieve.models.pretrained.checkpoint import Checkpoint

WINDOW = 384  # characters that the encoder reads at once
MARGIN = 48  # of which this many at a cut edge are context only
_GPU_BATCH = 16  # windows; one is enough to keep a CPU busy
_CUDA = "CUDAExecutionProvider"
_NO_CUDA = "ONNX Runtime cannot use CUDA here; install onnxruntime-gpu in its place, or use --device cpu"


class Encoder:
    def __init__(self, source: str, layers: Sequence[int], device: str = "cpu") -> None:
        """Load from a hub name or a folder, keeping only the layers up to the last one wanted."""
        if device != "cpu" and _CUDA not in onnxruntime.get_available_providers():
            raise HansieveError(_NO_CUDA)
        try:
            checkpoint = Checkpoint(source)
            graph = graph_of(checkpoint, layers, in_integers=device == "cpu")
        except HansieveError:
            raise
        except Exception as error:  # of the files, the hub's client or its transport, with no closer base
            cause = str(error).strip().partition("\n")[0]
            raise HansieveError(
                f"cannot load the encoder '{source}' ({cause}); "
                "check the network, set HF_ENDPOINT to a mirror, or name a folder with --encoder"
            ) from error
        self._session = _session(graph, device)
        self._ids, self._device = checkpoint.ids, device
        self.layers = list(layers)
        self.checksum: str = self._session.get_modelmeta().custom_metadata_map[CHECKSUM]
        self.width = checkpoint.settings.hidden_size

    def read(self, chars: str) -> Array:
        """Vectors shaped (characters, layers, width) for a text of any length."""
        windows = sorted(_windows(len(chars)), key=lambda window: window[1] - window[0])
        vectors = np.empty((len(chars), len(self.layers), self.width), np.float32)
        size = 1 if self._device == "cpu" else _GPU_BATCH
        for _, alike in groupby(windows, lambda window: window[1] - window[0]):
            while batch := list(islice(alike, size)):
                read = self.read_batch([chars[low:high] for low, high, _ in batch])
                for (low, high, keep), window in zip(batch, read, strict=True):
                    vectors[low:high][keep] = window[keep]
        return vectors

    def read_batch(self, texts: Sequence[str]) -> Array:
        """Vectors shaped (texts, characters, layers, width) for short texts of one length."""
        ids = np.array([self._tokens(text) for text in texts], np.int64)
        vectors: Array = self._session.run(None, {IDS: ids})[0]
        return vectors[:, 1:-1]

    def _tokens(self, chars: str) -> list[int]:
        """One token a character, so that no alignment is needed afterwards."""
        tokens, in_word = ["[CLS]"], False
        for char in chars.translate(FOR_BERT):
            alphanumeric = char.isascii() and char.isalnum()
            tokens.append(f"##{char}" if alphanumeric and in_word else char)
            in_word = alphanumeric
        return [self._ids.get(token, self._ids["[UNK]"]) for token in [*tokens, "[SEP]"]]


def _session(graph: Path, device: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The runtime does not read this variable, by which workers and users limit threads. 0 is every core.
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    options.add_session_config_entry("session.force_spinning_stop", "1")  # other work follows each run
    options.enable_mem_pattern = False  # it is planned anew for every length of text
    options.log_severity_level = 3
    gpu = [] if device == "cpu" else [(_CUDA, {"device_id": device.partition(":")[2] or "0"})]
    try:
        session = onnxruntime.InferenceSession(graph, options, [*gpu, "CPUExecutionProvider"])
    except Exception as error:  # the runtime's errors have no closer base
        cause = str(error).strip().partition("\n")[0]
        problem = f"cannot run the converted encoder ({cause}); delete this folder to have it made again"
        raise located(graph.parent, None, problem) from error
    if gpu and _CUDA not in session.get_providers():  # without CUDA's libraries, it falls back to the CPU
        raise HansieveError(_NO_CUDA)
    return session


def _windows(length: int) -> Iterator[tuple[int, int, slice]]:
    """Equal overlapping windows, each with the slice of it to keep."""
    count = max(1, -(-(length - 2 * MARGIN) // (WINDOW - 2 * MARGIN)))
    cuts = [0, *(MARGIN + (length - 2 * MARGIN) * part // count for part in range(1, count)), length]
    for part in range(count):
        low, high = max(0, cuts[part] - MARGIN), min(length, cuts[part + 1] + MARGIN)
        yield low, high, slice(cuts[part] - low, cuts[part + 1] - low)
