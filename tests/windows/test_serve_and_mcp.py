import json
import os
import subprocess
import sys

import httpx2
import pytest
from mcp import Client, StdioServerParameters

from support.notes import landed

pytestmark = pytest.mark.anyio
# Ctrl+C goes to a whole console, so it is pressed by a process that joins the server's.
PRESS_CTRL_C = """
import sys, win32api, win32console
win32console.FreeConsole()
win32console.AttachConsole(int(sys.argv[1]))
win32api.SetConsoleCtrlHandler(None, True)
win32console.GenerateConsoleCtrlEvent(0, 0)
"""


def test_the_console_lands_an_upload_and_stops_on_ctrl_c(article, vault):
    with subprocess.Popen(
        [sys.executable, "-m", "gatework", "serve", "--port", "0"],
        env=os.environ | {"GATEWORK_TOKEN": "my-own-token", "GATEWORK_VAULT": str(vault)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        creationflags=subprocess.CREATE_NO_WINDOW,
    ) as server:
        try:
            link = next(line for line in server.stdout if line.startswith("http")).strip()
            url, token = link.split("/?token=")
            headers = {"Authorization": f"Bearer {token}"}
            with httpx2.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as web:
                assert "console.css" in web.get(link, follow_redirects=True).text
                assert web.get("/static/console.css").headers["content-type"][:8] == "text/css"
                assert web.get("/static/..%5Capp.py").status_code == 404
                files = {"files": ("CON.md", article.read_bytes())}
                inputs = {"sources": web.post("/api/uploads", files=files).json()["paths"]}
                job = {"workflow": "notes", "inputs": inputs}
                [wait] = web.post("/api/runs?wait=true", json=job).json()["waits"]
                address = f"/api/proposals/{wait['id']}/approve?wait=true"
                assert web.post(address, json={"digest": wait["digest"]}).is_success
            subprocess.run([sys.executable, "-c", PRESS_CTRL_C, str(server.pid)], check=True)
            assert (*server.communicate(timeout=60), server.returncode) == ("", "", 0)
        finally:
            server.kill()

    assert len(landed(vault)) == 1


async def test_a_host_with_few_variables_reads_chinese_names_and_nothing_outside(article, save):
    save("../diary.md")
    # As a host starts it: the client passes on only a handful of variables.
    ours = ("GATEWORK_HOME", "PYTHONPYCACHEPREFIX")
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "gatework", "mcp", str(article.parent)],
        env={name: os.environ[name] for name in ours if name in os.environ},
    )

    async with Client(server) as client:
        read = await client.call_tool("extract", {"source": article.name})
        outside = [
            await client.call_tool("extract", {"source": name})
            for name in ("..\\diary.md", "NUL", "CON", f"\\\\?\\{article.parents[1]}\\diary.md")
        ]

    assert "客流量增长了30%" in json.loads(read.content[0].text)["text"]
    assert [one.is_error for one in outside] == [True] * 4
