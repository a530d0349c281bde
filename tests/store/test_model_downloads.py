import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gatework.store import model_downloads

FILES = ("onnx/model.onnx", "config.json")


@pytest.fixture(autouse=True)
def empty_caches(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(model_downloads, "_failed", {})
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def mirror(monkeypatch):
    """A hub that has one model. Returns the paths that were asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_response(200 if self.path.startswith("/maker/model/") else 404)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha1(b"blob 2\0{}").hexdigest())
            self.send_header("Content-Length", "2")
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"{}")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield asked
        server.shutdown()


def test_a_model_is_downloaded_from_the_mirror_once(mirror):
    beats = []
    folder = model_downloads.model_folder("maker/model", FILES, on_progress=lambda: beats.append(1))
    assert [(folder / file).read_bytes() for file in FILES] == [b"{}", b"{}"]
    assert beats

    mirror.clear()
    assert model_downloads.model_folder("maker/model", FILES) == folder
    assert not mirror


def test_a_model_that_failed_is_not_asked_for_again(mirror):
    for _ in range(3):
        with pytest.raises(model_downloads.ModelUnavailable, match="HTTP 404"):
            model_downloads.model_folder("maker/other", FILES)
    assert len(mirror) == 1


@pytest.mark.parametrize("silent", [True, False])
def test_an_unreachable_hub_is_given_up_with_both_remedies(monkeypatch, silent):
    monkeypatch.setattr(model_downloads, "_PATIENCE_SECONDS", 0.2)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if silent:
            port.listen()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{port.getsockname()[1]}")
        with pytest.raises(
            model_downloads.ModelUnavailable, match=r"(Timeout|Connect).*HF_ENDPOINT.*folder"
        ):
            model_downloads.model_folder("maker/model", FILES)


def test_a_chosen_folder_must_exist_and_hold_the_files(tmp_path, mirror):
    (tmp_path / "config.json").write_bytes(b"{}")

    assert model_downloads.model_folder(str(tmp_path), ["config.json"]) == tmp_path
    with pytest.raises(model_downloads.ModelUnavailable, match="lacks onnx/model"):
        model_downloads.model_folder(str(tmp_path), FILES)
    with pytest.raises(model_downloads.ModelUnavailable, match="no such folder"):
        model_downloads.model_folder(str(tmp_path / "typo"), FILES)
    assert not mirror


def test_what_is_derived_from_a_model_moves_when_the_model_changes(tmp_path):
    (folder := tmp_path / "model").mkdir()
    (folder / "weights").write_bytes(b"1")
    first = model_downloads.derived(folder, "graph")
    assert first == model_downloads.derived(folder, "graph")
    assert first.parent.is_dir() and first.is_relative_to(tmp_path / "cache")

    (folder / "weights").write_bytes(b"22")
    assert model_downloads.derived(folder, "graph") != first
