import pytest

from gatework import Decider, GateworkError, Refused, Workspace
from gatework.effects import Effects, Proposals
from gatework.plugins.effect_kinds import folder as folder_effect
from gatework.plugins.effect_kinds.folder import FolderEffect

pytestmark = pytest.mark.anyio
ANN = Decider("Ann", "test")


def held(folder):
    files = (one for one in folder.rglob("*") if one.is_file())
    return {one.relative_to(folder).as_posix(): one.read_text(encoding="utf-8") for one in files}


@pytest.fixture
def effects(db):
    return Effects(db, {"folder": FolderEffect(db)})


@pytest.fixture
def land(db, spaces, effects, tmp_path):
    async def land(step, files):
        draft = spaces.save(await spaces.write(Workspace(), files), tmp_path / "site")
        proposal = effects.offer("run", step, step, draft)
        Proposals(db).approve(proposal, ANN)
        return effects.land(Proposals(db).get(proposal.id))

    return land


async def test_a_shown_folder_follows_the_workspace_and_a_lent_one_keeps_edits(spaces):
    one = await spaces.write(Workspace(), {"a.html": "1", "img/b.svg": "2"})
    await spaces.show(one, "preview")
    shown = await spaces.show(await spaces.write(one, {"img/b.svg": None}), "preview")
    assert held(shown) == {"a.html": "1"}
    lent = await spaces.lend(one, "work")
    (lent / "a.html").write_text("mine", encoding="utf-8")
    (lent / ".env").write_text("hidden", encoding="utf-8")
    taken = await spaces.take(await spaces.lend(one, "work"))
    assert taken == await spaces.write(one, {"a.html": "mine"})
    for name in ("work", "../out"):
        with pytest.raises(Refused):
            await spaces.show(one, name)


async def test_a_missing_folder_or_a_link_out_is_not_taken(spaces, tmp_path):
    with pytest.raises(Refused, match="cannot be read"):
        await spaces.take(tmp_path / "work")
    (tmp_path / "work").mkdir()
    (tmp_path / "private").touch()
    (tmp_path / "work" / "link").symlink_to(tmp_path / "private")
    with pytest.raises(Refused, match="is a link"):
        await spaces.take(tmp_path / "work")


async def test_a_save_removes_only_its_own_files_and_undo_restores(land, effects, tmp_path):
    site = tmp_path / "site"
    first = await land("one", {"a": "1", "old/b": "1", "edited": "1"})
    for name in ("CNAME", "edited"):
        (site / name).write_text("mine", encoding="utf-8")
    before = held(site)
    second = await land("two", {"a": "2", "c": "2"})
    assert held(site) == {"a": "2", "c": "2", "CNAME": "mine", "edited": "mine"}
    assert "- old/b" in effects.preview(second)
    effects.undo(second, ANN)
    with pytest.raises(GateworkError, match="was changed"):
        effects.undo(first, ANN)
    assert held(site) == before


async def test_a_save_that_fails_halfway_changes_nothing(land, monkeypatch, tmp_path):
    await land("one", {"a": "1", "b": "1"})
    write = folder_effect.write_atomically

    def fill_up(path, content):
        if path.name == "c":
            raise OSError(28, "No space left", str(path))
        write(path, content)

    monkeypatch.setattr(folder_effect, "write_atomically", fill_up)
    assert (await land("two", {"a": "2", "c": "2"})).state == "failed"
    assert held(tmp_path / "site") == {"a": "1", "b": "1"}
