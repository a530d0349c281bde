"""A sentence-transformers model of the BERT or XLM-RoBERTa kind, on onnxruntime."""

import json
import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import ml_dtypes  # noqa: F401 - teaches numpy the bfloat16 in which many weights are published
import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from gatework.system.onnx_transformer import Array, Shapes, Transformer, layer_norm
from gatework.types import GateworkError, Language, Phrase

_MOST_TOKENS = 128
_TOKENS_AT_ONCE = 192
# Models differ in how alike they find unrelated texts. These show it, so one scale serves all.
# English only: the Chinese is beside it, and no person reads either.
_UNRELATED: dict[Language, list[str]] = {
    "en": [
        "The committee will meet again next spring.",
        "She put the kettle on and opened the window.",
        "Copper conducts heat better than glass does.",
        "The visiting team scored twice before half time.",
        "Prices rose slightly in the last quarter.",
        "The poem was first printed after his death.",
        "Restart the program to apply the new settings.",
        "The river floods the valley every few years.",
    ],
    "zh": [
        "委员会将在明年春天再次开会。",
        "她烧上水，打开了窗户。",
        "铜的导热性比玻璃好。",
        "客队在上半场打进两球。",
        "上个季度价格略有上涨。",
        "这首诗在他去世后才首次刊印。",
        "请重启程序以应用新设置。",
        "这条河每隔几年就会淹没山谷。",
    ],
}
_WRONG_KIND = Phrase(
    "{folder} is not a BERT or XLM-RoBERTa model. Set embedding_model to one that is.",
    "{folder} 不是 BERT 或 XLM-RoBERTa 模型。请把 embedding_model 设为这样的模型。",
)


class SentenceModel:
    def __init__(self, folder: Path, *, threads: int = 0) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        kind = self._config.get("model_type")
        if kind not in ("bert", "xlm-roberta"):
            raise GateworkError(_WRONG_KIND.fill(folder=folder))
        pooling = json.loads((folder / "1_Pooling" / "config.json").read_bytes())
        self._takes_first = bool(pooling.get("pooling_mode_cls_token"))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._file = cast(Any, safe_open(folder / "model.safetensors", "np"))
        # Most of all the weights, of which a text needs a few rows: read from disk as needed.
        self._vocabulary = self._file.get_slice("embeddings.word_embeddings.weight")
        # RoBERTa counts positions from after its padding token.
        first = self._config["pad_token_id"] + 1 if kind == "xlm-roberta" else 0
        positions = self._weights("embeddings.position_embeddings.weight")[first:]
        self._positions = positions + self._weights("embeddings.token_type_embeddings.weight")[0]
        self._session = _Bert(self._config, self._weights).session(threads)

    def vectors(self, texts: Sequence[str]) -> Array:
        """Return the meaning of each text, with a length of 1."""
        sendable = (text.encode(errors="replace").decode() for text in texts)
        groups: list[list[list[int]]] = [[]]
        for ids in (self._tokenizer.encode(text).ids for text in sendable):
            if sum(map(len, groups[-1])) + len(ids) > _TOKENS_AT_ONCE:
                groups.append([])
            groups[-1].append(ids)
        pooled = np.array([vector for group in groups for vector in self._pooled(group)])
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True))

    def _pooled(self, texts: Sequence[list[int]]) -> list[Array]:
        """Several go through as one row of tokens, each of which sees only its own text."""
        sizes = list(map(len, texts))
        rows = np.concatenate([self._vocabulary[id : id + 1] for ids in texts for id in ids])
        positions = np.concatenate([self._positions[:size] for size in sizes])
        embedded = layer_norm(
            rows.astype(np.float32) + positions,
            self._weights,
            "embeddings.LayerNorm",
            self._config["layer_norm_eps"],
        )
        owners = np.repeat(np.arange(len(texts)), sizes)
        apart = (owners[:, None] != owners).astype(np.int64)
        states = self._session.run(None, {"embedded": embedded, "apart": apart})[-1]
        each = np.split(states, np.cumsum(sizes)[:-1])
        return [one[0] if self._takes_first else one.mean(0) for one in each]

    @cached_property
    def unrelated(self) -> dict[Language, Array]:
        """For each language, the mean vector of texts that no question is about."""
        return {key: self.vectors(texts).mean(0) for key, texts in _UNRELATED.items()}

    def _weights(self, name: str) -> Array:
        return np.asarray(self._file.get_tensor(name), np.float32)


class _Bert(Transformer):
    def inputs(self) -> Shapes:
        return {"apart": ("tokens", "tokens")}

    @cached_property
    def _mask(self) -> str:
        return self._node("Gather", self._constant(np.array([0, -1e4])), "apart")

    def _attention(self, x: str, name: str) -> str:
        node, size = self._node, self._config["hidden_size"] // self._heads

        def split(projection: str, order: list[int], factor: float = 1) -> str:
            projected = self._dense(x, f"{name}.{projection}", factor)
            by_head = node("Reshape", projected, self._shape(-1, self._heads, size))
            return node("Transpose", by_head, perm=order)

        query, key = split("query", [1, 0, 2], 1 / math.sqrt(size)), split("key", [1, 2, 0])
        weights = node("Softmax", node("Add", node("MatMul", query, key), self._mask), axis=-1)
        mixed = node("MatMul", weights, split("value", [1, 0, 2]))
        return node(
            "Reshape", node("Transpose", mixed, perm=[1, 0, 2]), self._shape(-1, self._heads * size)
        )
