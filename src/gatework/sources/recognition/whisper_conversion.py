"""Whisper's published weights in CTranslate2's format. Its own converter would need torch."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open
from tokenizers import Tokenizer

from gatework.sources.progress import progress
from gatework.system.windows_files import patiently

_COPIED = ("tokenizer.json", "preprocessor_config.json")
FILES = ("config.json", "generation_config.json", *_COPIED, "model.safetensors")

_Weights: TypeAlias = Callable[[str], Any]


def convert(source: Path, target: Path) -> None:
    """Write the model to `target`, which appears only when it is whole."""
    config, generation = (json.loads((source / file).read_bytes()) for file in FILES[:2])
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    with safe_open(source / "model.safetensors", "numpy") as file:
        _fill(spec, lambda name: file.get_tensor(f"model.{name}"))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.register_vocabulary(_vocabulary(source, config["vocab_size"]))
    spec.validate()
    spec.optimize(quantization="int8")
    progress()
    scratch = target.with_name(f"{target.name}.partial")
    scratch.mkdir(exist_ok=True)
    spec.save(str(scratch))
    for name in _COPIED:
        shutil.copyfile(source / name, scratch / name)
    patiently(scratch.replace, target)


def _vocabulary(source: Path, size: int) -> list[str]:
    ids = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    # Older tokenizers leave out the timestamps, one for every 20 ms.
    return tokens + [f"<|{step / 50:.2f}|>" for step in range(size - len(tokens))]


def _fill(spec: Any, weights: _Weights) -> None:
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = weights(f"{side}.embed_positions.weight")
        _norm(stack.layer_norm, weights, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            _attention(layer.self_attention, weights, f"{name}.self_attn", ("qkv",))
            if side == "decoder":
                _attention(layer.attention, weights, f"{name}.encoder_attn", ("q", "kv"))
            _norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")
            _linear(layer.ffn.linear_0, weights, f"{name}.fc1")
            _linear(layer.ffn.linear_1, weights, f"{name}.fc2")
            progress()
    _linear(spec.encoder.conv1, weights, "encoder.conv1")
    _linear(spec.encoder.conv2, weights, "encoder.conv2")
    embeddings = weights("decoder.embed_tokens.weight")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings


def _attention(spec: Any, weights: _Weights, name: str, fused: tuple[str, ...]) -> None:
    _norm(spec.layer_norm, weights, f"{name}_layer_norm")
    biases = {part: weights(f"{name}.{part}_proj.bias") for part in "qv"}
    biases["k"] = np.zeros_like(biases["q"])  # Whisper's keys have none.
    for linear, parts in zip(spec.linear[:-1], fused, strict=True):
        linear.weight = np.concatenate([weights(f"{name}.{part}_proj.weight") for part in parts])
        linear.bias = np.concatenate([biases[part] for part in parts])
    _linear(spec.linear[-1], weights, f"{name}.out_proj")


def _linear(spec: Any, weights: _Weights, name: str) -> None:
    spec.weight, spec.bias = weights(f"{name}.weight"), weights(f"{name}.bias")


def _norm(spec: Any, weights: _Weights, name: str) -> None:
    spec.gamma, spec.beta = weights(f"{name}.weight"), weights(f"{name}.bias")
