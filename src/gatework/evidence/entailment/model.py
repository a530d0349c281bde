"""A DeBERTa entailment model on onnxruntime: the embeddings and the head are done in numpy."""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any, cast

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from gatework.evidence.entailment.onnx_graph import Encoder, position_inputs
from gatework.system.onnx_transformer import Array, layer_norm
from gatework.text.language import HAN
from gatework.text.stopwords import STOP_WORDS
from gatework.types import GateworkError, Phrase

_WORD = re.compile(f"[{HAN}]|[^\\W{HAN}]+")
# Early layers still hold what a word means; later ones mostly hold the verdict.
_WORDING_DEPTH = 0.5
_LEAST_ALIGNED_WORDS = 3

_WRONG_KIND = Phrase(
    "{folder} is not a DeBERTa-v3 model with the label entailment. "
    "Set entailment_model to one that is.",
    "{folder} 不是带有 entailment 标签的 DeBERTa-v3 模型。请把 entailment_model 设为这样的模型。",
)


class Model:
    def __init__(self, folder: Path, *, threads: int = 0) -> None:
        self._config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        labels = {name.lower(): int(n) for n, name in self._config.get("id2label", {}).items()}
        if not self._config.get("share_att_key") or "entailment" not in labels:
            raise GateworkError(_WRONG_KIND.fill(folder=folder))
        self._labels = labels
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._file = cast(Any, safe_open(folder / "model.safetensors", "np"))
        # Half of all the weights, of which a text needs a few rows: read from disk as needed.
        self._vocabulary = self._file.get_slice("deberta.embeddings.word_embeddings.weight")
        self._head = [
            (self._tensor(f"{name}.weight").T, self._tensor(f"{name}.bias"))
            for name in ("pooler.dense", "classifier")
        ]
        self._session = Encoder(self._config, self._weights).session(threads)

    def infer(self, premise: str, claim: str) -> dict[str, float]:
        """Return the log-odds of `entailment` and, if it has that label, of `contradiction`.

        `weakest` and `typical` are the least and the mean entailment that the head reads from the
        claim's own tokens. `alignment` is how closely its words, the commonest apart, are matched
        by some token of the premise, and `least_aligned` is the same for the worst few.
        """
        premise, claim = (text.encode(errors="replace").decode() for text in (premise, claim))
        encoded = self._tokenizer.encode(premise, claim)
        rows = np.concatenate([self._vocabulary[id : id + 1] for id in encoded.ids])
        epsilon = self._config["layer_norm_eps"]
        embedded = layer_norm(
            rows.astype(np.float32), self._weights, "embeddings.LayerNorm", epsilon
        )
        inputs = {"embedded": embedded, **position_inputs(len(rows), self._config)}
        states = self._session.run(None, inputs)
        theirs, ours = (np.array([part == n for part in encoded.sequence_ids]) for n in (0, 1))
        logits = self._logits(np.concatenate([states[-1][:1], states[-1][ours]]))
        entailed = _log_odds(logits, self._labels["entailment"])
        wording = states[int(len(states) * _WORDING_DEPTH) - 1]
        wording = wording - wording[theirs | ours].mean(0)
        wording /= np.linalg.norm(wording, axis=1, keepdims=True)
        matches = np.einsum("ik,jk->ij", wording[ours], wording[theirs]).max(1, initial=0)
        spans = [span for span, own in zip(encoded.offsets, ours, strict=True) if own]
        matched = sorted(_by_word(claim, spans, matches)) or [0.0]
        signals = {
            "entailment": float(entailed[0]),
            "weakest": float(entailed.min()),
            "typical": float(entailed.mean()),
            "alignment": mean(matched),
            "least_aligned": mean(matched[:_LEAST_ALIGNED_WORDS]),
        }
        if "contradiction" in self._labels:
            signals["contradiction"] = float(_log_odds(logits, self._labels["contradiction"])[0])
        return signals

    def _logits(self, states: Array) -> Array:
        (pooler, pooler_bias), (classifier, classifier_bias) = self._head
        # einsum wakes no BLAS threads, which would spin beside the runtime's own.
        x = np.einsum("ij,jk->ik", states, pooler) + pooler_bias
        pooled = x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))) / 2
        return np.asarray(np.einsum("ij,jk->ik", pooled, classifier) + classifier_bias)

    def _tensor(self, name: str) -> Array:
        return np.asarray(self._file.get_tensor(name), np.float32)

    def _weights(self, name: str) -> Array:
        return self._tensor(f"deberta.{name}")


def _log_odds(logits: Array, label: int) -> Array:
    return np.asarray(logits[:, label] - np.logaddexp.reduce(np.delete(logits, label, 1), 1))


def _by_word(claim: str, spans: list[tuple[int, int]], values: Array) -> Iterator[float]:
    """Yield the mean of the tokens' values for each word that is not one of the commonest."""
    for word in _WORD.finditer(claim):
        inside = [start < word.end() and word.start() < end for start, end in spans]
        if any(inside) and word[0].casefold() not in STOP_WORDS:
            yield float(values[inside].mean())
