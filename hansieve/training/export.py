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

_TABLES = ("bags", "chosen", "links", "pair")  # arguments whose second axis varies too


def export(module: torch.nn.Module, sample: Mapping[str, torch.Tensor], *, quantise: bool = False) -> Array:
    """Trace `module` on a sample of its arguments. The length of every argument may vary afterwards."""
    names = [name for name in inspect.signature(module.forward).parameters if name in sample]
    varying = {name: [0, 1] if name in _TABLES else [0] for name in names}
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
        is_product = node.op_type.startswith("MatMul")
        if (is_product or node.op_type == "Gather") and (name := node.input[is_product]) in stored:
            stem = name.removesuffix("_quantized")
            values = (stored[name].float() - stored.get(f"{stem}_zero_point", 0)) * stored.get(
                f"{stem}_scale", 1
            )
            # The exporter renames a matrix that it transposes, and then only the node tells whose it is.
            owner = f"{node.name.split('/')[-2]}.weight" if "::" in stem else stem.removesuffix("_Transposed")
            weights[owner] = values.T if is_product else values
    return weights


def _quantised(graph: bytes) -> bytes:
    model = onnx.load_from_string(graph)
    # Output layers are too narrow to gain by it, and too sensitive.
    narrow = {weights.name for weights in model.graph.initializer if min(weights.dims[-2:], default=0) < 16}
    spared = [node.name for node in model.graph.node if narrow & set(node.input[:2])]
    # Of the lookups, only that of the characters is large.
    large = {weights.name for weights in model.graph.initializer if max(weights.dims, default=0) > 1000}
    spared += [
        node.name for node in model.graph.node if node.op_type == "Gather" and node.input[0] not in large
    ]
    logging.disable(logging.WARNING)  # its advice on the root logger is not for our users
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "graph.onnx")
            # Seven-bit weights cannot overflow the integer instructions of processors without VNNI.
            quantize_dynamic(
                model,
                path,
                ["MatMul", "LSTM", "Gather"],
                per_channel=True,
                reduce_range=True,
                nodes_to_exclude=spared,
            )
            return _with_integer_windows(path.read_bytes())
    finally:
        logging.disable(logging.NOTSET)


def _with_integer_windows(graph: bytes) -> bytes:
    """Round a convolution's input before it is padded, shifted and joined, and not after.

    The integers are the same, but a third as many are rounded and a quarter as many bytes are copied.
    """
    model = onnx.load_from_string(graph)
    nodes = list(model.graph.node)
    makers = {name: node for node in nodes for name in node.output}
    for rounding in [node for node in nodes if node.op_type == "DynamicQuantizeLinear"]:
        window = makers.get(rounding.input[0])
        if window is None or window.op_type != "Concat" or len(window.input) != 3:
            continue
        before, _, after = map(makers.get, window.input)
        if not (before and after and before.op_type == after.op_type == "Slice"):
            continue
        padding, centre = makers[before.input[0]], window.input[1]
        if padding.op_type == "Pad" and padding.input[0] == centre:
            rounding.input[0], window.output[0] = centre, rounding.output[0]
            rounding.output[0] = padding.input[0] = window.input[1] = f"{centre}_quantized"
            padding.input[2] = rounding.output[2]  # the integer that stands for 0
            nodes.remove(rounding)
            nodes.insert(nodes.index(padding), rounding)
    # Both lists describe the graph as it was; the runtime works the types out again.
    del model.graph.node[:], model.graph.value_info[:]
    model.graph.node.extend(nodes)
    serialised: bytes = model.SerializeToString()
    return serialised
