import errno
import os
import sys

import pytest

from gatework import Gatework, NotLanded
from gatework.plugins.effect_kinds.file import FileEffect
from gatework.sources.failures import NotRead
from gatework.sources.files import load
from gatework.types import Draft, Refused

from support.notes import CHINESE, landed

# "Maximum Path Length Limitation", in Microsoft's Win32 documentation. Wine has no such limit.
MOST_CHARS = {"open": 259, "os.rename": 259, "sqlite3.connect": 259, "os.mkdir": 247}
LIMITED = []


def refuse_long_paths(event, arguments):
    if LIMITED and event in MOST_CHARS:
        for path in arguments[: 2 if event == "os.rename" else 1]:
            if isinstance(path, str | os.PathLike) and len(os.fspath(path)) > MOST_CHARS[event]:
                raise FileNotFoundError(errno.ENOENT, "No such file or directory", os.fspath(path))


@pytest.fixture(scope="module")
def hook():
    sys.addaudithook(refuse_long_paths)


@pytest.fixture
def limit_paths(hook):
    """From the call on, this process meets the limit that Windows has by default."""
    yield lambda: LIMITED.append(True)
    LIMITED.clear()


def of_length(folder, chars):
    return folder / ("深" * 60) / ("d" * (chars - len(str(folder)) - 62))


@pytest.fixture
def short(tmp_path_factory):
    return tmp_path_factory.mktemp("s")


@pytest.mark.parametrize("path", ["NUL", "con.md", "a/COM1.txt", "a.md:hidden", "why?.md", "a./b"])
def test_no_skill_can_propose_a_name_that_is_not_a_plain_file(vault, path):
    draft = Draft("file", path, {"folder": str(vault), "path": path, "text": "a"})

    with pytest.raises(Refused, match="cannot be a file's name on Windows"):
        FileEffect().observe(draft)


@pytest.mark.parametrize("path", ["nul.md", "a.md:hidden", "\\a.md", "..\\a.md"])
def test_a_step_writes_to_no_device_stream_or_other_place(step, vault, path):
    run = step("files.write", folder=vault, path=path, text="a")

    assert (run.status, run.waits) == ("failed", [])
    assert "on Windows" in run.error or "is not a file inside" in run.error


def test_a_device_is_not_read_as_a_source(opened, article):
    run = opened().notes(article.with_name("NUL"), article)

    assert (len(run.outputs["skipped"]), len(run.waits)) == (1, 1)


def test_the_longest_title_fits_a_home_and_a_vault_of_140_characters(short, save, limit_paths):
    source = save("t" * 60 + ".md", CHINESE.replace("夜班公交试点", "Long title " * 10))
    home, vault = of_length(short / "h", 140), of_length(short / "v", 140)
    limit_paths()

    with Gatework(home, vault=str(vault)) as gatework:
        assert gatework.approve_all(gatework.notes(source).id).status == "done"

    assert len(landed(vault)) == 1


def test_a_note_whose_path_is_too_long_says_so(opened, short, article, limit_paths):
    vault = of_length(short, 245)
    vault.mkdir(parents=True)
    limit_paths()
    gatework = opened()

    with pytest.raises(NotLanded, match=r"too long for Windows.*LongPathsEnabled"):
        gatework.approve_all(gatework.notes(article, to=vault).id)


def test_a_source_whose_path_is_too_long_is_not_called_missing(short, limit_paths):
    limit_paths()

    with pytest.raises(NotRead, match="too long for Windows, at 270 characters"):
        load(of_length(short, 270))
