"""Pretrained models: a folder that the user chose, or a download from the Hugging Face hub."""

import hashlib
import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from gatework.types import GateworkError, Phrase

_PATIENCE_SECONDS = 5.0
# Long enough that a run waits once, short enough that a server recovers without a restart.
_REST_SECONDS = 600.0
_failed: dict[tuple[str, str], tuple[float, str]] = {}

_UNAVAILABLE = Phrase(
    "The model {model} is not available ({cause}). Set HF_ENDPOINT to a mirror of the Hugging "
    "Face hub, or give a folder with the model's files in place of its name.",
    "模型 {model} 不可用（{cause}）。"
    "请把 HF_ENDPOINT 设为 Hugging Face 的镜像地址，或把模型名换成存有模型文件的文件夹。",
)
_LACKS = Phrase("the folder lacks {files}", "文件夹中缺少 {files}")
_NO_FOLDER = Phrase("there is no such folder", "没有这个文件夹")


class ModelUnavailable(GateworkError):
    code = "model-unavailable"

    def __init__(self, model: str, cause: Phrase | str) -> None:
        super().__init__(_UNAVAILABLE.fill(model=model, cause=cause))
        self.cause = cause


def model_folder(
    name_or_folder: str, files: Sequence[str], *, on_progress: Callable[[], None] = lambda: None
) -> Path:
    """Return a folder that holds `files`, or raise `ModelUnavailable`.

    A copy in the hub's cache is used with no request. `on_progress` is called as bytes arrive.
    """
    if folder := folder_at_hand(name_or_folder, files):
        return folder
    from huggingface_hub import constants

    endpoint = os.environ.get("HF_ENDPOINT", "").rstrip("/") or constants.ENDPOINT
    until, cause = _failed.get((endpoint, name_or_folder), (0.0, ""))
    if time.monotonic() < until:
        raise ModelUnavailable(name_or_folder, cause)
    try:
        return _download(name_or_folder, files, endpoint, on_progress)
    # The client raises its own errors, its HTTP library's, and the disk's.
    except Exception as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"HTTP {status}" if status else type(error).__name__
        _failed[endpoint, name_or_folder] = time.monotonic() + _REST_SECONDS, cause
        raise ModelUnavailable(name_or_folder, cause) from error


def folder_at_hand(name_or_folder: str, files: Sequence[str]) -> Path | None:
    """The same, but None if the model would have to be downloaded."""
    folder = Path(name_or_folder).expanduser()
    if folder.is_dir():
        if missing := [file for file in files if not (folder / file).is_file()]:
            raise ModelUnavailable(name_or_folder, _LACKS.fill(files=", ".join(missing)))
        return folder
    from huggingface_hub import try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(name_or_folder, file) for file in files]
    except ValueError as error:
        raise ModelUnavailable(name_or_folder, _NO_FOLDER) from error
    return _root(str(cached[0]), files[0]) if all(isinstance(p, str) for p in cached) else None


def derived(folder: Path, name: str) -> Path:
    """Return where to keep `name`, made from the model in `folder`. Only its parent exists.

    The place changes when the model's files do.
    """
    files = [(path.name, path.stat()) for path in sorted(folder.iterdir()) if path.is_file()]
    identity = [str(folder.resolve()), *((file, s.st_size, s.st_mtime_ns) for file, s in files)]
    place = cache_folder() / hashlib.sha256(ascii(identity).encode()).hexdigest()[:16]
    place.mkdir(exist_ok=True)
    return place / name


def cache_folder() -> Path:
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    folder = Path(cache or Path.home() / ".cache", "gatework", "models")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _download(
    name: str, files: Sequence[str], endpoint: str, on_progress: Callable[[], None]
) -> Path:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def update(self, n: float | None = 1) -> None:
            super().update(n)
            on_progress()

    if endpoint != "https://huggingface.co":
        # Xet would fetch large files from the hub's own hosts, past the mirror.
        constants.HF_HUB_DISABLE_XET = True
    # Left alone, the client retries a silent host for minutes.
    get_hf_file_metadata(hf_hub_url(name, files[0], endpoint=endpoint), timeout=_PATIENCE_SECONDS)
    paths = [hf_hub_download(name, file, endpoint=endpoint, tqdm_class=Bar) for file in files]
    return _root(paths[0], files[0])


def _root(path: str, file: str) -> Path:
    return Path(path).parents[file.count("/")]
