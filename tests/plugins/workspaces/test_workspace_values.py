import asyncio
import os
from pathlib import Path

import pytest

from gatework import Refused, Workspace
from gatework.flow import StepCall
from gatework.plugins.workspaces import Workspaces

pytestmark = pytest.mark.anyio


def python(code, *arguments):
    return ["{python}", "-S", "-c", code, *arguments]


async def test_editing_and_running_leave_every_byte_of_the_repository(repo, spaces):
    (repo.path / "a.txt").write_bytes(b"not committed")
    before = repo.snapshot()
    start = await spaces.open(repo.path)
    ws = await spaces.write(start, {"dos.txt": "three\n", "run.sh": None, "新/b.bin": b"\0"})
    ran = await spaces.run(ws, python("open('a.txt', 'w').write('lost')"))
    async with spaces.folder(ws) as folder:
        assert sorted(one.name for one in folder.iterdir()) == ["a.txt", "dos.txt", "数据", "新"]

    assert ran.ok
    assert not folder.exists()
    assert await spaces.read(ws, "a.txt") == b"one\ntwo\n"
    assert await spaces.read(ws, "dos.txt") == b"\xef\xbb\xbfthree\r\n"
    assert await spaces.write(start, {"a.txt": "one\ntwo\n"}) == start
    assert repo.snapshot() == before


@pytest.mark.parametrize(
    "path",
    [
        *("../x", "/x", "C:\\x", "a\\..\\..\\x", "", ".git/config", "b/.GIT/x", "git~1/x"),
        *(".g\u200cit/x", "NUL", "b/com1.txt", "x.", "x:y", "A.TXT", "a.txt/x", "数据"),
    ],
)
async def test_a_path_that_leaves_or_is_not_portable_is_refused(repo, spaces, path):
    with pytest.raises(Refused) as refusal:
        await spaces.write(await spaces.open(repo.path), {path: "x"})
    assert refusal.value.code == "bad-path"


async def test_folders_that_differ_by_case_and_huge_files_are_refused(spaces):
    with pytest.raises(Refused, match="collide with src"):
        await spaces.write(Workspace(), {"src/a": "", "Src/b": ""})
    with pytest.raises(Refused, match="over 25 MB"):
        await spaces.write(Workspace(), {"a": bytes(25_000_001)})


async def test_no_link_leads_out(repo, spaces, tmp_path):
    for name, target in {"out": str(tmp_path), "here": ".", "up": "here/.."}.items():
        repo.link(name, target)
    ws = await spaces.open(repo.path)
    for path in ("out", "out/x"):
        with pytest.raises(Refused, match="link"):
            await spaces.write(ws, {path: "x"})
    async with spaces.folder(ws) as folder:
        assert not (folder / "out").is_symlink()
        assert not (folder / "up").is_symlink()
        assert (folder / "here").is_symlink() or os.name == "nt"


async def test_git_can_apply_the_diff(repo, spaces):
    files = {"a.txt": "one\n2", "数据/表 一.sql": "select 2\n", "new.txt": "新\n", "dos.txt": None}
    diff = await spaces.diff(await spaces.write(await spaces.open(repo.path), files))
    repo.git("apply", input=diff.encode())

    for name, text in files.items():
        file = repo.path / name
        assert (file.read_text(encoding="utf-8") if file.exists() else None) == text


async def test_a_replayed_step_opens_the_same_commit(repo, spaces):
    first = await spaces.open(repo.path)
    repo.git("commit", "--allow-empty", "-m", "Later")
    assert await spaces.open(repo.path) == first


async def test_what_cannot_be_opened_says_why(repo, spaces, monkeypatch):
    with pytest.raises(Refused, match="not the top folder"):
        await spaces.open(repo.path / "数据")
    with pytest.raises(Refused, match="has no commit"):
        await spaces.open(repo.path, "--help")
    with pytest.raises(Refused, match="relative"):
        await spaces.open(Path("here"))
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Refused, match="Install Git"):
        await spaces.open(repo.path)
    assert "+a" in await spaces.diff(await spaces.write(await spaces.open(None), {"a": "a"}))


async def test_a_command_sees_its_neighbours_and_no_secret(spaces, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "planted")
    other = await spaces.write(Workspace(), {"b": "你好"})
    code = (
        "import os, sys; print(open(sys.argv[1]).read(), os.getcwd(), os.environ['B'],"
        " os.environ.get('DEEPSEEK_API_KEY')); sys.exit(3)"
    )
    ran = await spaces.run(
        Workspace(), python(code, "{other}/b"), beside={"other": other}, env={"B": "{other}"}
    )
    assert (ran.ok, ran.exit_code, ran.output) == (False, 3, "你好 . {other} None\n")


async def test_a_replay_runs_nothing_and_a_retry_runs_only_what_failed(db, tmp_path):
    log = tmp_path / "log"
    code = "import sys; open(sys.argv[1], 'a').write(sys.argv[2]); sys.exit(int(sys.argv[2]))"
    for attempt in (1, 1, 2):
        spaces = Workspaces(db, StepCall("run", "step", "step", "desk.edit", {}, attempt), None)
        for status in "01":
            await spaces.run(Workspace(), python(code, str(log), status))
    assert log.read_text(encoding="utf-8") == "011"


async def test_a_time_out_ends_the_children_too(spaces, tmp_path):
    beats = tmp_path / "beats"
    child = (
        "import sys, time\nfor _ in range(999): open(sys.argv[1], 'a').write('.'); time.sleep(.01)"
    )
    parent = "import subprocess, sys; subprocess.run([sys.executable, '-S', '-c', *sys.argv[1:]])"
    ran = await spaces.run(Workspace(), python(parent, child, str(beats)), timeout_seconds=2)
    await asyncio.sleep(0.1)
    count = beats.stat().st_size
    await asyncio.sleep(0.2)

    assert (ran.ok, ran.exit_code, ran.output) == (False, None, "[Stopped after 2 s.]")
    assert beats.stat().st_size == count
