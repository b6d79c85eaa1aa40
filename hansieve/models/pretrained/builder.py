"""Writes an ONNX graph a node at a time. Large weights go straight to a file, and are never all in memory."""

from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from hansieve.archive import Array

RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_OPSETS, _IR_VERSION = {"": 20, RUNTIME: 1}, 9  # which the oldest runtime that we support can read
_SMALL = 1024  # bytes; the runtime infers shapes only from constants that are inside the graph
_ALIGNMENT = 1 << 16  # at which every system can map a file


class Builder:
    def __init__(self, weights: BinaryIO, weights_name: str) -> None:
        self._weights, self._weights_name = weights, weights_name
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def __call__(self, operator: str, *inputs: str | Array | np.generic, **attributes: Any) -> str:
        """Add a node, and give the name of its output. An input is such a name, or a constant."""
        names = [each if isinstance(each, str) else self._constant(np.asarray(each)) for each in inputs]
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: Array) -> str:
        name = f"constant{len(self._constants)}"
        if values.nbytes < _SMALL:
            tensor = numpy_helper.from_array(values, name)
        else:
            kind = helper.np_dtype_to_tensor_dtype(values.dtype)
            tensor = TensorProto(name=name, data_type=kind, dims=values.shape, data_location="EXTERNAL")
            offset = self._weights.seek(-self._weights.tell() % _ALIGNMENT, 1)
            length = self._weights.write(values.tobytes())
            for key, value in {"location": self._weights_name, "offset": offset, "length": length}.items():
                tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return name

    def serialised(self, ids: str, vectors: str, metadata: dict[str, str]) -> bytes:
        """The graph that leads from a matrix of token ids to these vectors."""
        inputs = [helper.make_tensor_value_info(ids, TensorProto.INT64, ["texts", "tokens"])]
        outputs = [helper.make_tensor_value_info(vectors, TensorProto.FLOAT, None)]
        model = helper.make_model(
            helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants),
            opset_imports=[helper.make_opsetid(*each) for each in _OPSETS.items()],
            ir_version=_IR_VERSION,
        )
        helper.set_model_props(model, metadata)
        return bytes(model.SerializeToString())
