"""Writes an ONNX graph node by node, streaming its weights to a file beside it."""

from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from verilit.inference.layout import WEIGHTS
from verilit.inference.manifest import Precision

_FUSED = "com.microsoft"
_FUSED_OPERATORS = {"DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention"}
_INLINE_BYTES = 1 << 14
_ALIGNMENT = 1 << 16  # lets every system map a tensor from the file instead of copying it
# AVX2 adds pairs of byte products in 16 bits, which weights that use all eight bits would overflow.
_LARGEST_WEIGHT = 63


class Graph:
    """Values are passed around by name. A graph reads one text, so it has no padding and no mask."""

    def __init__(self, weight: Callable[[str], NDArray[Any]], precision: Precision, weights_file: BinaryIO) -> None:
        self.weight = weight
        self._precision = precision
        self._weights_file = weights_file
        self._inputs: list[str] = []
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def token_input(self, name: str) -> str:
        self._inputs.append(name)
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self._nodes)}"
        domain = _FUSED if operator in _FUSED_OPERATORS else None
        self._nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self._constants)}"
        if array.nbytes <= _INLINE_BYTES:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        self._weights_file.write(bytes(-self._weights_file.tell() % _ALIGNMENT))
        data_type = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, dims=array.shape, data_type=data_type, data_location=TensorProto.EXTERNAL)
        for key, value in {"location": WEIGHTS, "offset": self._weights_file.tell(), "length": array.nbytes}.items():
            tensor.external_data.add(key=key, value=str(value))
        self._weights_file.write(np.ascontiguousarray(array).data)
        self._constants.append(tensor)
        return name

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def lookup(self, name: str, indices: str) -> str:
        """The table is mapped from disk in half precision, so only the rows in use take memory."""
        table = self.constant(self.weight(f"{name}.weight").astype(np.float16))
        return self.node("Cast", self.node("Gather", table, indices), to=TensorProto.FLOAT)

    def linear(self, name: str, value: str, *, exact: bool = False) -> str:
        matrix, bias = self.weight(f"{name}.weight").T, self.constant(self.weight(f"{name}.bias"))
        if exact or self._precision == "float32":
            return self.node("Add", self.node("MatMul", value, self.constant(matrix)), bias)
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / _LARGEST_WEIGHT
        rounded = np.rint(matrix / scales).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", value, self.constant(rounded), self.constant(scales), "", bias)

    def normalise(self, name: str, epsilon: float, value: str, residual: str | None = None) -> str:
        scale, bias = self.constant(self.weight(f"{name}.weight")), self.constant(self.weight(f"{name}.bias"))
        if residual:
            value = self.node("Add", value, residual)
        return self.node("LayerNormalization", value, scale, bias, epsilon=epsilon)

    def first_token(self, value: str) -> str:
        return self.node("Gather", value, self.integers(0), axis=1)

    def finish(self, outputs: dict[str, str]) -> ModelProto:
        flat = self.integers(-1)
        self._nodes += [helper.make_node("Reshape", [value, flat], [name]) for name, value in outputs.items()]
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in self._inputs],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, [None]) for name in outputs],
            self._constants,
        )
        operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=operator_sets, ir_version=8)
