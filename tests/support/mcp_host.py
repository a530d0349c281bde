"""The official MCP client, playing a host of the real server."""

import json
import os
import re
import sys
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters

from support.notes import RISE


class Host:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        return json.loads(result.content[0].text)

    async def refusal(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text

    async def notes(self, source="buses.md", key="one", **inputs):
        inputs = {"sources": [source], **inputs}
        return await self("start_run", workflow="notes", inputs=inputs, key=key)

    async def think(self, run):
        while "briefs" in run:
            id, batch = run["run"], run["briefs"][0]
            inputs = (await self("get_briefs", run=id, **batch))["inputs"]
            answers = {brief: reply(batch["agent"], text) for brief, text in inputs.items()}
            assert not (await self("answer_briefs", run=id, answers=answers))["refused"]
            run = await self("show_run", run=id)
        return run


def reply(agent, prompt):
    if agent == "classifier":
        return {"category": "borrow", "reason": "A policy to learn from."}
    if agent == "note-taker":
        return {"points": [{"claim": RISE, "quote": RISE}]}
    assert RISE in prompt
    return {"verdicts": [{"id": "1", "verdict": "supported", "quote": RISE}]}


@asynccontextmanager
async def serving(*arguments, **options):
    command = ["-m", "gatework", "mcp", *map(str, arguments)]
    server = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
    faults = []

    async def watch(message):
        if isinstance(message, Exception):
            faults.append(message)

    async with Client(server, message_handler=watch, **options) as client:
        yield Host(client)
    assert not faults, "Something other than protocol was on standard output."


def code_in(form):
    return re.findall(r"type (\d+)\.", form.message)[-1]
