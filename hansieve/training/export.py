"""PyTorch modules as ONNX graphs, so that a model is written once and resolving needs no PyTorch."""

import inspect
import io
import logging
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from hansieve.archive import Array, pack


def export(module: torch.nn.Module, sample: Mapping[str, torch.Tensor], *, quantise: bool = False) -> Array:
    """Trace `module` on a sample of its arguments. Every axis of every argument may vary afterwards."""
    names = [name for name in inspect.signature(module.forward).parameters if name in sample]
    varying = {name: [0, 1] if name == "bags" else [0] for name in names}
    stream = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        arguments = tuple(sample[name] for name in names)
        torch.onnx.export(
            module.eval(),
            arguments,
            stream,  # type: ignore[arg-type]
            input_names=names,
            dynamic_axes=varying,
            opset_version=17,
            dynamo=False,
        )
    return pack(_quantised(stream.getvalue()) if quantise else stream.getvalue())


def exported_weights(graph: Array) -> dict[str, torch.Tensor]:
    """The state of the module that was exported, to train on from. Integer weights are scaled back."""
    model = onnx.load_from_string(graph.tobytes()).graph
    stored = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in model.initializer}
    weights = dict(stored)
    for node in model.node:
        if node.op_type.startswith("MatMul") and (name := node.input[1]) in stored:
            stem = name.removesuffix("_quantized")
            # The exporter renames a matrix that it transposes, and then only the node tells whose it is.
            owner = (
                stem.removesuffix("_Transposed") if "::" not in stem else f"{node.name.split('/')[-2]}.weight"
            )
            weights[owner] = (stored[name] * stored.get(f"{stem}_scale", 1)).T.float()
    return weights


def _quantised(graph: bytes) -> bytes:
    model = onnx.load_from_string(graph)
    # Output layers are too narrow to gain by it, and too sensitive.
    narrow = {weights.name for weights in model.graph.initializer if min(weights.dims, default=0) < 16}
    spared = [node.name for node in model.graph.node if narrow & set(node.input[:2])]
    logging.disable(logging.WARNING)  # its advice on the root logger is not for our users
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "graph.onnx")
            # Seven-bit weights cannot overflow the integer instructions of processors without VNNI.
            quantize_dynamic(
                model, path, ["MatMul", "LSTM"], per_channel=True, reduce_range=True, nodes_to_exclude=spared
            )
            return path.read_bytes()
    finally:
        logging.disable(logging.NOTSET)
