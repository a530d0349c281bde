"""DeBERTa's encoder as an ONNX graph, built from its published weights so that no torch is needed.

The graph takes one text at a time. What does not depend on the text, the projections of the
relative positions, is computed once here. Weights stay 32-bit: 8-bit ones shift the verdicts,
and save little time.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper

Array = NDArray[Any]
Weights = Callable[[str], Array]


def layer_norm(values: Array, weights: Weights, name: str, epsilon: float) -> Array:
    centred = values - values.mean(-1, keepdims=True)
    scaled = centred / np.sqrt(centred.var(-1, keepdims=True) + epsilon)
    return np.asarray(scaled * weights(f"{name}.weight") + weights(f"{name}.bias"), np.float32)


def position_inputs(length: int, config: Mapping[str, Any]) -> dict[str, Array]:
    """Return the distance buckets that a text of this length uses, and each token pair's bucket."""
    span, furthest = config["position_buckets"], config["max_position_embeddings"]
    distance = np.arange(length)[:, None] - np.arange(length)[None, :]
    near = span // 2
    size = np.maximum(np.abs(distance), near)
    far = np.ceil(np.log(size / near) / math.log((furthest - 1) / near) * (near - 1)) + near
    bucket = np.where(size == near, distance, far * np.sign(distance)).astype(np.int64)
    bucket = np.clip(bucket + span, 0, 2 * span - 1)
    used = np.arange(bucket.min(), bucket.max() + 1)
    pairs = bucket - used[0]
    rows = np.arange(length)[:, None] * len(used)
    # As indices into a flattened (token, bucket) table, which is the fastest way to gather.
    return {"buckets": used, "by_query": rows + pairs, "by_key": rows.T + pairs}


class Encoder:
    """`model` is the serialised graph; `constants` must be handed to the session beside it."""

    def __init__(self, config: Mapping[str, Any], weights: Weights) -> None:
        self._config, self._weights = config, weights
        self._nodes: list[Any] = []
        self._shapes: list[Any] = []
        self.constants: dict[str, Array] = {}
        self._heads = config["num_attention_heads"]
        self._positions = layer_norm(
            weights("encoder.rel_embeddings.weight"),
            weights,
            "encoder.LayerNorm",
            config["layer_norm_eps"],
        )
        states = ["embedded"]
        for number in range(config["num_hidden_layers"]):
            states.append(self._layer(states[-1], f"encoder.layer.{number}"))
        self.model = self._serialise(states[1:])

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

    def _attention(self, x: str, name: str) -> str:
        node, size = self._node, self._config["hidden_size"] // self._heads
        # Content to content, content to position and position to content share one scale.
        scale = 1 / math.sqrt(3 * size)

        def split(projection: str, factor: float = 1) -> tuple[str, str]:
            weight, bias = (
                self._weights(f"{name}.{projection}.{part}") * factor for part in ("weight", "bias")
            )
            tokens = node(
                "Reshape",
                self._dense(x, f"{name}.{projection}", factor),
                self._shape(-1, self._heads, size),
            )
            positions = (
                (self._positions @ weight.T + bias)
                .reshape(-1, self._heads, size)
                .transpose(1, 0, 2)
            )
            used = node("Gather", self._constant(positions), "buckets", axis=1)
            return node("Transpose", tokens, perm=[1, 0, 2]), used

        def times_transposed(a: str, b: str) -> str:
            return node("MatMul", a, node("Transpose", b, perm=[0, 2, 1]))

        def paired(tokens: str, positions: str, index: str) -> str:
            table = node(
                "Reshape", times_transposed(tokens, positions), self._shape(self._heads, -1)
            )
            return node("Gather", table, index, axis=1)

        query, query_positions = split("query_proj", scale)
        key, key_positions = split("key_proj")
        value = node(
            "Transpose",
            node(
                "Reshape", self._dense(x, f"{name}.value_proj"), self._shape(-1, self._heads, size)
            ),
            perm=[1, 0, 2],
        )
        scores = node(
            "Sum",
            times_transposed(query, key),
            paired(query, key_positions, "by_query"),
            paired(key, query_positions, "by_key"),
        )
        mixed = node("MatMul", node("Softmax", scores, axis=-1), value)
        return node(
            "Reshape", node("Transpose", mixed, perm=[1, 0, 2]), self._shape(-1, self._heads * size)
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
        name = f"constant{len(self.constants)}"
        self.constants[name] = np.ascontiguousarray(array, np.float32)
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
            for name, array in self.constants.items()
        ]
        described = helper.make_tensor_value_info
        states = ["tokens", self._config["hidden_size"]]
        inputs = [
            described("embedded", TensorProto.FLOAT, states),
            described("buckets", TensorProto.INT64, ["used"]),
            *(
                described(name, TensorProto.INT64, ["tokens", "tokens"])
                for name in ("by_query", "by_key")
            ),
        ]
        graph = helper.make_graph(
            self._nodes,
            "deberta",
            inputs,
            [described(name, TensorProto.FLOAT, states) for name in outputs],
            [*declared, *self._shapes],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
        return bytes(model.SerializeToString())
