"""DeBERTa's encoder as an ONNX graph, built from its published weights so that no torch is needed.

The graph takes one text at a time. What does not depend on the text, the projections of the
relative positions, is computed once here. Weights stay 32-bit: 8-bit ones shift the verdicts,
and save little time.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from gatework.system.onnx_transformer import Array, Shapes, Transformer, Weights, layer_norm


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


class Encoder(Transformer):
    def __init__(self, config: Mapping[str, Any], weights: Weights) -> None:
        super().__init__(config, weights)
        self._positions = layer_norm(
            weights("encoder.rel_embeddings.weight"),
            weights,
            "encoder.LayerNorm",
            config["layer_norm_eps"],
        )

    def inputs(self) -> Shapes:
        pairs = dict.fromkeys(("by_query", "by_key"), ("tokens", "tokens"))
        return {"buckets": ("used",), **pairs}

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
