import pytest
from typer.testing import CliRunner

from gatework.cli import build_app
from gatework.plugins.effect_kinds import file

from support.notes import landed


class Killed(BaseException):
    pass


def test_its_run_says_how_to_finish_and_the_notes_id_still_names_it(
    opened, save, vault, monkeypatch
):
    gatework, put_back = opened(), file._put_back
    run = gatework.approve_all(gatework.notes(save(), keep_text=True).id)
    [note] = run.outputs["notes"]

    def once(*arguments, **options):
        put_back(*arguments, **options)
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(file, "_put_back", once)
        gatework.undo(note["id"])

    shown = CliRunner().invoke(build_app(), ["show", run.id, "--lang", "en"]).output
    assert "0 saved" in shown and f"gatework undo {note['proposal']}" in shown
    assert gatework.undo(note["id"]).outputs["notes"][0]["state"] == "undone"
    assert landed(vault) == {}
