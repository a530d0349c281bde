import asyncio
import json
import sys

import psutil
import pytest

from gatework.agents.command_model import CommandModel, split
from gatework.agents.messages import Message, Request
from gatework.types import GateworkError, Halt, speaking

pytestmark = pytest.mark.anyio
REQUEST = Request("Be brief.", (Message("user", "公交车 🚌"),), {}, 100)


@pytest.fixture
def program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def program(code, arguments="", seconds=60):
        head = "import json, os, subprocess, sys, time\n"
        (tmp_path / "my model.py").write_text(head + code, encoding="utf-8")
        return CommandModel(f'"{sys.executable}" "my model.py" {arguments}', seconds)

    return program


async def test_the_program_gets_the_brief_and_its_arguments_in_an_empty_folder(program):
    command = program(
        "print(json.dumps([input() + sys.stdin.read(), sys.argv[1:], os.listdir()]))", '$HOME "" |'
    )
    brief, arguments, files = json.loads((await command.answer(REQUEST)).text)
    assert "Be brief." in brief
    assert "公交车 🚌" in brief
    assert (arguments, files) == (["$HOME", "", "|"], [])


def test_a_windows_path_keeps_its_backslashes_and_apostrophes():
    line = r'"C:\Program Files\x.cmd" C:\O' + "'Neil #1"
    assert split(line, windows=True) == [r"C:\Program Files\x.cmd", "C:\\O'Neil", "#1"]


@pytest.mark.parametrize("line", ["no-such-program-here -p", "", '"unclosed'])
async def test_a_program_that_cannot_start_halts_the_run(line):
    with pytest.raises(Halt, match="name an installed program"):
        await CommandModel(line, 5).answer(REQUEST)


async def test_a_failure_is_one_line_with_the_programs_last_words(program):
    with pytest.raises(GateworkError, match=r"status 1 \(请先登录\)"):
        await program("sys.exit('starting\\n请先登录')").answer(REQUEST)


async def test_endless_output_is_stopped(program):
    with pytest.raises(GateworkError, match="more than 4 MB"):
        await program("while True: print('x' * 9999)").answer(REQUEST)


async def test_a_time_out_ends_the_children_too(program, tmp_path):
    code = (
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])\n"
        f"open({str(tmp_path / 'pid')!r}, 'w').write(str(child.pid))\nchild.wait()"
    )
    with pytest.raises(GateworkError, match="command_timeout_seconds"):
        await program(code, seconds=3).answer(REQUEST)
    pid = int((tmp_path / "pid").read_text(encoding="utf-8"))
    async with asyncio.timeout(20):
        while any(
            p.pid == pid and p.info["status"] != "zombie" for p in psutil.process_iter(["status"])
        ):
            await asyncio.sleep(0.05)


async def test_at_most_four_processes_run_at_a_time(program):
    command = program("began = time.time(); time.sleep(0.3); print([began, time.time()])")
    answers = await asyncio.gather(*(command.answer(REQUEST) for _ in range(7)))
    spans = [json.loads(answer.text) for answer in answers]
    assert max(sum(a <= began < b for a, b in spans) for began, _ in spans) <= 4


async def test_a_program_may_print_in_the_systems_code_page(program):
    command = program("sys.stdout.buffer.write('门是红的'.encode('gbk'))")
    assert (await command.answer(REQUEST)).text == "门是红的"


async def test_binary_output_is_no_answer(program):
    with speaking("zh"), pytest.raises(GateworkError, match="二进制数据") as failure:
        await program("sys.stdout.buffer.write(bytes(99))").answer(REQUEST)
    assert failure.value.code == "command-failed"
