"""PyTorch modules as ONNX graphs, so that a model is written once and resolving needs no PyTorch."""

import inspect
import io
import logging
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from hansieve.archive import Array, pack
from hansieve.training import convolutions

_TABLES = ("bags", "chosen", "links", "pair")  # arguments whose second axis varies too


def export(
    module: torch.nn.Module,
    sample: Mapping[str, torch.Tensor],
    *,
    quantise: bool = False,
    typical: Sequence[Mapping[str, Array]] = (),
) -> Array:
    """Trace `module` on a sample of its arguments. The length of every argument may vary afterwards.

    With `typical` arguments to take their scales from, quantised convolutions are faster.
    """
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
    if not quantise:
        return pack(stream.getvalue())
    model = _quantised(stream.getvalue())
    if typical:
        convolutions.fix_scales(model, typical)
    else:
        convolutions.round_before_joining(model)
    return pack(model.SerializeToString())


def exported_weights(graph: Array) -> dict[str, torch.Tensor]:
    """The state of the module that was exported, to train on from. Integer weights are scaled back."""
    model = onnx.load_from_string(graph.tobytes()).graph
    stored = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in model.initializer}
    weights = dict(stored)
    for node in model.node:
        is_product = node.op_type.startswith("MatMul")
        is_kernel = node.op_type == "Transpose"  # a convolution's matrix, on its way to another shape
        if (is_product or is_kernel or node.op_type == "Gather") and (
            name := node.input[is_product]
        ) in stored:
            stem = name.removesuffix("_quantized")
            values = (stored[name].float() - stored.get(f"{stem}_zero_point", 0)) * stored.get(
                f"{stem}_scale", 1
            )
            # The exporter renames a matrix that it transposes, and then only the node tells whose it is.
            owner = f"{node.name.split('/')[-2]}.weight" if "::" in stem else stem.removesuffix("_Transposed")
            weights[owner] = values.T if is_product or is_kernel else values
    return weights


def _quantised(graph: bytes) -> onnx.ModelProto:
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
            return onnx.load(path)
    finally:
        logging.disable(logging.NOTSET)
