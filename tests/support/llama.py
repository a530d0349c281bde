"""A real, very small model behind llama.cpp's server, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx2
from filelock import FileLock

from gatework.store import model_downloads

from support import need

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODEL = "smollm2"
CONTEXT_TOKENS = 2048

_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
_START_SECONDS = 90


@contextmanager
def llama_server(context_tokens=CONTEXT_TOKENS):
    """Yield the base URL. Sampling is greedy, so that a test sees the same answer each time."""
    program = need(shutil.which("llama-server"), "llama.cpp's llama-server is not on PATH")
    with socket.socket() as free:
        model = _model_file()
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [program, "--jinja", "--model", model, "--alias", MODEL, "--temp", 0]
    command += ["--host", "127.0.0.1", "--port", port, "--ctx-size", context_tokens]
    # Threads that spin while they wait are very slow on a machine busy with other tests.
    command += ["--parallel", 1, "--threads", 1]
    # conda-forge's build has no vector instructions for half floats, and so is faster without them.
    command += ["--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"]
    # Left to itself, so small a model repeats one sentence until it runs out of tokens.
    # Only long repeats are penalised, since JSON and quotes are made of short ones.
    command += ["--dry-multiplier", 0.8, "--dry-allowed-length", 12]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(list(map(str, command)), stdout=log, stderr=log) as process,
    ):
        try:
            _wait_until_ready(process, f"http://127.0.0.1:{port}/health", log)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _model_file():
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    folder = Path(cache or Path.home() / ".cache") / "gatework-tests"
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / "SmolLM2-135M-Instruct-Q8_0.gguf"
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            from support.to_gguf import convert

            try:
                weights = model_downloads.model_folder(REPOSITORY, _FILES)
            except model_downloads.ModelUnavailable as error:
                need(None, str(error))
            partial = target.with_suffix(".partial")
            convert(weights, partial)
            partial.replace(target)
    return target


def _wait_until_ready(process, url, log):
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            if httpx2.get(url, trust_env=False).status_code == 200:
                return
        except httpx2.TransportError:
            pass
        time.sleep(0.1)
    log.seek(0)
    raise RuntimeError(
        f"llama-server did not start:\n{log.read()[-2000:].decode(errors='replace')}"
    )
