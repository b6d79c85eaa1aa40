"""Converts a checkpoint once, and keeps the graph among the Hugging Face client's assets."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock
from huggingface_hub import constants

from hansieve.errors import located
from hansieve.files import replacing
from hansieve.models.pretrained.checkpoint import Checkpoint

IDS, CHECKSUM = "ids", "checksum"  # the graph's input, and a key of its metadata
_RECIPE = 1  # raise it with any change to the graph, so that older ones are not used


def graph_of(checkpoint: Checkpoint, layers: Sequence[int], in_integers: bool) -> Path:
    """A checkpoint is known by its place, size and time, since reading it all would slow every start."""
    stat = checkpoint.path.stat()
    file = str(checkpoint.path.resolve()), stat.st_size, stat.st_mtime_ns
    key = repr((_RECIPE, file, checkpoint.settings, list(layers), in_integers))
    folder = Path(constants.HF_ASSETS_CACHE, "hansieve", hashlib.sha256(key.encode()).hexdigest()[:16])
    graph = folder / "graph.onnx"
    try:
        if not graph.exists():
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / "lock"):
                if not graph.exists():  # another worker may have made it while this one waited
                    _convert(checkpoint, layers, in_integers, graph)
    except OSError as error:
        problem = f"cannot keep the converted encoder here ({error.strerror})"
        raise located(folder, None, f"{problem}; set HF_ASSETS_CACHE to another folder") from error
    return graph


def _convert(checkpoint: Checkpoint, layers: Sequence[int], in_integers: bool, graph: Path) -> None:
    from hansieve.models.pretrained.bert import Bert  # `onnx` is slow to import, and needed only now
    from hansieve.models.pretrained.builder import Builder

    weights = graph.with_name("weights.bin")
    with replacing(weights) as scratch, scratch.open("wb") as stream:
        builder = Builder(stream, weights.name)
        vectors = Bert(builder, checkpoint, in_integers).vectors(IDS, layers)
    with replacing(graph) as scratch:  # last, so that a graph never lacks its weights
        scratch.write_bytes(builder.serialised(IDS, vectors, {CHECKSUM: checkpoint.checksum(max(layers))}))
