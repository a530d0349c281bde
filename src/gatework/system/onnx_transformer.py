"""A transformer's layers as an ONNX graph, made from published weights so that no torch is needed.

The graph takes the embeddings of one text, `embedded`, and gives the states after each layer.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper

Array = NDArray[Any]
Weights = Callable[[str], Array]
Shapes = Mapping[str, Sequence[str]]


def layer_norm(values: Array, weights: Weights, name: str, epsilon: float) -> Array:
    centred = values - values.mean(-1, keepdims=True)
    scaled = centred / np.sqrt(centred.var(-1, keepdims=True) + epsilon)
    return np.asarray(scaled * weights(f"{name}.weight") + weights(f"{name}.bias"), np.float32)


class Transformer(ABC):
    """What BERT and DeBERTa share. They differ in how they attend."""

    def __init__(self, config: Mapping[str, Any], weights: Weights) -> None:
        self._config, self._weights = config, weights
        self._heads = config["num_attention_heads"]
        self._nodes: list[Any] = []
        self._shapes: list[Any] = []
        self._constants: dict[str, Array] = {}

    def session(self, threads: int = 0) -> onnxruntime.InferenceSession:
        """Build the graph and load it. With no `threads`, it takes every core."""
        states = ["embedded"]
        for number in range(self._config["num_hidden_layers"]):
            states.append(self._layer(states[-1], f"encoder.layer.{number}"))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.force_spinning_stop", "1")
        constants = [*map(onnxruntime.OrtValue.ortvalue_from_numpy, self._constants.values())]
        options.add_external_initializers(list(self._constants), constants)
        return onnxruntime.InferenceSession(
            self._serialise(states[1:]), options, providers=["CPUExecutionProvider"]
        )

    def inputs(self) -> Shapes:
        """Name the inputs of whole numbers that `_attention` reads."""
        return {}

    @abstractmethod
    def _attention(self, x: str, name: str) -> str: ...

    def _layer(self, x: str, name: str) -> str:
        attended = self._dense(
            self._attention(x, f"{name}.attention.self"), f"{name}.attention.output.dense"
        )
        x = self._norm(self._node("Add", attended, x), f"{name}.attention.output.LayerNorm")
        wide = self._node("Gelu", self._dense(x, f"{name}.intermediate.dense"))
        return self._norm(
            self._node("Add", self._dense(wide, f"{name}.output.dense"), x),
            f"{name}.output.LayerNorm",
        )

    def _dense(self, x: str, name: str, factor: float = 1) -> str:
        weight, bias = (self._weights(f"{name}.{part}") * factor for part in ("weight", "bias"))
        return self._node("Gemm", x, self._constant(weight), self._constant(bias), transB=1)

    def _norm(self, x: str, name: str) -> str:
        scale, shift = (
            self._constant(self._weights(f"{name}.{part}")) for part in ("weight", "bias")
        )
        return self._node(
            "LayerNormalization", x, scale, shift, epsilon=self._config["layer_norm_eps"]
        )

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _constant(self, array: Array) -> str:
        name = f"constant{len(self._constants)}"
        self._constants[name] = np.ascontiguousarray(array, np.float32)
        return name

    def _shape(self, *sizes: int) -> str:
        name = f"shape{len(self._shapes)}"
        self._shapes.append(helper.make_tensor(name, TensorProto.INT64, [len(sizes)], sizes))
        return name

    def _serialise(self, outputs: list[str]) -> bytes:
        declared = [
            TensorProto(
                name=name,
                dims=array.shape,
                data_type=TensorProto.FLOAT,
                data_location=TensorProto.EXTERNAL,
                external_data=[{"key": "location", "value": "memory"}],
            )
            for name, array in self._constants.items()
        ]
        described = helper.make_tensor_value_info
        states = ["tokens", self._config["hidden_size"]]
        inputs = [
            described("embedded", TensorProto.FLOAT, states),
            *(described(name, TensorProto.INT64, shape) for name, shape in self.inputs().items()),
        ]
        graph = helper.make_graph(
            self._nodes,
            "transformer",
            inputs,
            [described(name, TensorProto.FLOAT, states) for name in outputs],
            [*declared, *self._shapes],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
        return bytes(model.SerializeToString())
