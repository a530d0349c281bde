import pytest
from typer.testing import CliRunner

from gatework.cli import build_app, session


@pytest.fixture
def terminal(monkeypatch, tmp_path, database_url):
    monkeypatch.setattr(session, "_is_terminal", lambda: True)
    monkeypatch.chdir(tmp_path)
    return lambda *words, typed="": CliRunner().invoke(
        build_app(), ["do", *words, "--lang", "en"], input=typed
    )
