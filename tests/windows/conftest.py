"""What differs on Windows. Only Windows Python collects this folder: see `make test-windows`."""

import json
import os
import sys

import pytest

from support.notes import CHINESE


@pytest.fixture
def tmp_path(tmp_path):
    """Every test works in a folder that the code page cannot spell, and a shell would split."""
    folder = tmp_path / "张三 的资料 (旧)"
    folder.mkdir()
    return folder


@pytest.fixture
def vault(tmp_path):
    return tmp_path / "我的 笔记"


@pytest.fixture
def article(save):
    return save("夜班 公交 🚌.md", CHINESE)


@pytest.fixture
def step(opened, save):
    """Start a workflow of one step, whose result is the output `result`."""

    def step(uses, **given):
        steps = {"a": {"uses": uses, "with": given}}
        workflow = {"name": "go", "steps": steps, "outputs": {"result": "{{ a }}"}}
        return opened().run(save("go.yaml", json.dumps(workflow, ensure_ascii=False, default=str)))

    return step


@pytest.fixture
def shim(tmp_path, monkeypatch):
    """Install Python code on the PATH as npm would: a .cmd file, and a script for sh beside it."""
    folder = tmp_path / "Program Files (x86)"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)

    def shim(name, code):
        (folder / f"{name}.py").write_text(code, encoding="utf-8")
        (folder / name).write_text("#!/bin/sh\n", encoding="ascii")
        script = folder / f"{name}.cmd"
        script.write_text(f'@"{sys.executable}" "%~dp0{name}.py" %*\n', encoding="ascii")
        return script

    return shim
