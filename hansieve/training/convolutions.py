"""Rewrites the convolutions of a quantised graph, which would spend half their time copying floats.

As exported, each pads its input, joins three shifted copies, rounds all that to bytes and multiplies.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from hansieve.archive import Array, pack
from hansieve.models.graphs import Graph
from hansieve.models.pretrained.builder import RUNTIME

_SWAP = 0, 2, 1  # positions and channels; the runtime cancels these swaps against its own


class _Layer(NamedTuple):
    """The nodes of a linear layer, as the quantiser writes it."""

    rounding: NodeProto  # it gives the bytes, their scale, and the byte that stands for 0
    product: NodeProto
    casting: NodeProto
    scaling: NodeProto
    biasing: NodeProto

    @property
    def weights(self) -> tuple[str, str, str]:
        """The names of its matrix of bytes, of their scales, and of their zeros."""
        _, matrix, _, zeros = self.product.input
        return matrix, f"{matrix.removesuffix('_quantized')}_scale", zeros


class _Convolution(NamedTuple):
    padding: NodeProto
    dilation: int
    joining: NodeProto
    first: _Layer
    second: _Layer  # after a ReLU


def _convolutions(model: ModelProto) -> Iterator[_Convolution]:
    makers = {name: node for node in model.graph.node for name in node.output}
    readers = {name: node for node in model.graph.node for name in node.input}

    def layer_after(node: NodeProto) -> _Layer:
        return _Layer(*[node := readers[node.output[0]] for _ in _Layer._fields])

    for joining in model.graph.node:
        parts = [makers[name].op_type for name in joining.input if name in makers]
        if joining.op_type == "Concat" and parts == ["Slice", "LayerNormalization", "Slice"]:
            padding, offset = (makers[name] for name in makers[joining.input[2]].input[:2])
            dilation = numpy_helper.to_array(offset.attribute[0].t).item() // 2
            first = layer_after(joining)
            yield _Convolution(
                padding, dilation, joining, first, layer_after(readers[first.biasing.output[0]])
            )


def round_before_joining(model: ModelProto) -> None:
    """The bytes are the same, but a third as many are rounded and a quarter as much is copied."""
    nodes = list(model.graph.node)
    for padding, _, joining, first, _ in list(_convolutions(model)):
        centre, rounding = padding.input[0], first.rounding
        rounding.input[0], joining.output[0] = centre, rounding.output[0]
        rounding.output[0] = padding.input[0] = joining.input[1] = f"{centre}_quantized"
        padding.input[2] = rounding.output[2]
        nodes.remove(rounding)
        nodes.insert(nodes.index(padding), rounding)
    _set_nodes(model, nodes)


def fix_scales(model: ModelProto, typical: Sequence[Mapping[str, Array]]) -> None:
    """Round by the scales that these inputs need. The runtime's own convolution then copies nothing."""
    if not (convolutions := list(_convolutions(model))):
        return
    roundings = [layer.rounding for each in convolutions for layer in (each.first, each.second)]
    for name, value in _means(model, [name for node in roundings for name in node.output[1:]], typical):
        model.graph.initializer.append(numpy_helper.from_array(value, name))
    model.opset_import.append(helper.make_opsetid(RUNTIME, 1))
    nodes = [node for node in model.graph.node if node not in roundings]
    for each in convolutions:
        place = nodes.index(each.second.biasing)
        nodes[place : place + 1] = _with_fixed_scales(each)
    _set_nodes(model, nodes)


def _means(
    model: ModelProto, names: Sequence[str], typical: Sequence[Mapping[str, Array]]
) -> Iterator[tuple[str, Array]]:
    """What these numbers inside the graph are on average."""
    probe = ModelProto()
    probe.CopyFrom(model)
    del probe.graph.output[:]
    probe.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    graph = Graph(pack(probe.SerializeToString()))
    for name, values in zip(names, zip(*map(graph, typical), strict=True), strict=True):
        yield name, np.mean(values).astype(values[0].dtype)


def _with_fixed_scales(convolution: _Convolution) -> list[NodeProto]:
    """Both layers. The stored weights stay as they are, to train on from, and are reshaped as they load."""
    padding, dilation, _, first, second = convolution
    nodes: list[NodeProto] = []

    def add(operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{first.product.name}/{len(nodes)}"
        nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    _, scale, zero = first.rounding.output
    _, next_scale, next_zero = second.rounding.output
    matrix, scales, zeros = first.weights
    taps = add("Reshape", add("Transpose", matrix), add("Constant", value_ints=[0, 3, -1]))
    kernel = add("Transpose", taps, perm=_SWAP), scales, zeros
    bias = add(
        "Cast",
        add("Round", add("Div", first.biasing.input[1], add("Mul", scale, scales))),
        to=TensorProto.INT32,
    )
    batch = add("Constant", value_ints=[0])
    rows = add("Unsqueeze", add("QuantizeLinear", padding.input[0], scale, zero), batch)
    # The result's bytes cannot fall below 0, which is the ReLU.
    arguments = add("Transpose", rows, perm=_SWAP), scale, zero, *kernel, next_scale, next_zero, bias
    channels = add("QLinearConv", *arguments, dilations=[dilation], pads=[dilation, dilation])
    rows = add("Squeeze", add("Transpose", channels, perm=_SWAP), batch)
    matrix, scales, zeros = second.weights
    inputs = rows, matrix, next_scale, scales, next_zero, zeros, second.biasing.input[1]
    return [*nodes, helper.make_node("MatMulIntegerToFloat", inputs, second.biasing.output, domain=RUNTIME)]


def _set_nodes(model: ModelProto, nodes: Sequence[NodeProto]) -> None:
    """Keep those that lead to an output. The runtime works out the types between them again."""
    needed, kept = {output.name for output in model.graph.output}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    del model.graph.node[:], model.graph.value_info[:]
    model.graph.node.extend(reversed(kept))
