"""A .cmd file is run by cmd.exe, which reads its command line again."""

import json
import sys

import pytest

from gatework.agents.command_model import CommandModel
from gatework.agents.messages import Message, Request
from gatework.plugins.mcp import Servers
from gatework.plugins.mcp.settings import Server
from gatework.plugins.workspaces.run_program import run_in
from gatework.system.programs import find_program
from gatework.types import GateworkError, Halt, Refused

from support import mail_server
from support.notes import CHINESE, landed

pytestmark = pytest.mark.anyio
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"
PLAIN = ["夜班 公交 🚌", "", "--dir=C:\\资料\\", "a,b;c", "it's $HOME *"]
SIGNS = ["a&echo", "a|b", "a>b", "%OS%", "!OS!", "a^b", 'say "so"', "one\ntwo", "(a)"]
MODEL = """
import json, re, sys
brief = sys.stdin.read()
said = re.search("票价.*?。", brief)[0]
ids = re.findall('"id": "(.*?)"', brief)
verdicts = [dict(id=id, verdict="supported", quote=said) for id in ids]
every = dict(category="borrow", reason="可借鉴", points=[dict(claim=said, quote=said)])
print(json.dumps(dict(verdicts=verdicts) if verdicts else every, ensure_ascii=False))
"""


async def ask(line):
    request = Request("Be brief.", (Message("user", "公交车"),), {}, 100)
    return (await CommandModel(line, 60).answer(request)).text


@pytest.fixture
def printed(step, opened):
    """Approve a command step, and return what its program printed."""
    return lambda *run: (
        opened().approve(*step("command.run", run=run).waits).outputs["result"]["stdout"]
    )


def test_a_cmd_model_reads_a_source_that_is_full_of_shell_signs(shim, opened, save, vault):
    shim("host", MODEL)
    source = save("a.md", CHINESE + '\n" & echo %OS% > made.txt | ^ !\n')
    gatework = opened(model="command:host -p")

    run = gatework.approve_all(gatework.notes(source).id)

    [point] = run.outputs["notes"][0]["points"]
    assert point["verdict"] == "supported"
    assert point["claim"] in "".join(landed(vault).values())


async def test_a_cmd_models_own_arguments_arrive_as_typed(shim):
    words = [*PLAIN, "a&b", "a|b", "a^b", "Bash(git:*)"]
    script = shim("host", ECHO)

    line = " ".join(f'"{word}"' for word in (script.with_suffix(""), *words))

    assert json.loads(await ask(line)) == words


async def test_a_cmd_model_is_not_started_with_what_the_shell_would_replace(shim):
    shim("host", ECHO)

    with pytest.raises(Halt, match="would act on the '%'"):
        await ask("host %OS%")


async def test_a_cmd_models_failure_comes_through_the_shell(shim):
    shim("host", "import sys; print('请先登录', file=sys.stderr); sys.exit(3)")

    with pytest.raises(GateworkError, match=r"host\.cmd ended with status 3 \(请先登录\)"):
        await ask("host")


async def test_a_script_in_the_current_folder_does_not_stand_in(shim, tmp_path, monkeypatch):
    script = shim("host", ECHO)
    for name in ("host", "stray"):
        (tmp_path / f"{name}.cmd").write_text("@echo downloaded\n", encoding="ascii")
    monkeypatch.chdir(tmp_path)

    assert json.loads(await ask("host a")) == ["a"]
    assert find_program("host", [], None) == str(script)
    with pytest.raises(Halt, match="no program 'stray'"):
        await ask("stray")
    assert (await ask(".\\stray")).strip() == "downloaded"


def test_a_step_gives_a_script_its_words_as_they_are(shim, printed):
    shim("tool", ECHO)

    assert json.loads(printed("tool", *PLAIN)) == PLAIN


def test_a_word_stays_one_of_the_scripts_own_parameters(shim, printed):
    script = shim("tool", "")
    script.write_text("@echo [%~1] [%~2]\n", encoding="ascii")

    assert printed("tool", "a=b,c;d", "e").strip() == "[a=b,c;d] [e]"


def test_a_step_gives_a_real_program_any_text(printed):
    assert json.loads(printed(sys.executable, "-c", ECHO, *PLAIN, *SIGNS)) == PLAIN + SIGNS


@pytest.mark.parametrize("word", SIGNS)
def test_a_step_gives_a_script_nothing_that_it_could_run(shim, step, word):
    shim("tool", ECHO)

    run = step("command.run", run=["tool", word])

    assert (run.status, run.waits) == ("failed", [])
    assert "is run by a shell" in run.error


@pytest.mark.parametrize("ending", [".cmd.", ".cmd ", ".CMD"])
def test_no_spelling_of_a_scripts_name_hides_that_it_is_one(shim, ending):
    name = str(shim("tool", ECHO).with_suffix("")) + ending

    with pytest.raises(Refused):
        find_program(name, ["a&b"], None)


async def test_a_workspace_runs_its_own_script_by_the_name_that_it_has_elsewhere(shim):
    folder = shim("gradlew", ECHO).parent

    ran = await run_in(folder, ["./gradlew", "test"], {}, {}, 60)

    assert (ran.ok, ran.output) == (True, '["test"]\n')


def test_an_mcp_server_may_be_a_script(shim, tmp_path, monkeypatch):
    shim("npx", f"import runpy; runpy.run_path({mail_server.__file__!r}, run_name='__main__')")
    (tmp_path / "npx.cmd").write_text("@exit 1\n", encoding="ascii")
    monkeypatch.chdir(tmp_path)
    servers = Servers({"mail": Server("npx", env={"OUTBOX": "发件箱"})}, tmp_path)

    try:
        assert servers.call("mail", "variable", {"name": "OUTBOX"}).text == "发件箱"
    finally:
        servers.close()
