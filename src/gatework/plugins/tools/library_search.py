"""`search_library` and `read_around`: the library that the agent was lent.

English only: these words go to a model.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gatework.agents.tools import Tool, ToolResult, ToolUse
from gatework.plugins.tools.conversation_result import facts_of
from gatework.plugins.tools.make_tool import spec
from gatework.text.questions import fitting
from gatework.types import Json, Passage

if TYPE_CHECKING:
    from gatework.library import Library

NAMES = ("search_library", "read_around")
_PASSAGES = 6
_WORDS: dict[str, Json] = {"type": "string", "minLength": 1, "maxLength": 1000}


def library_tools(library: "Library", page_tokens: int) -> dict[str, Tool]:
    def result(passages: Sequence[Passage], nothing: str) -> ToolResult:
        shown = fitting(passages, page_tokens)
        text = "\n\n".join(passage.labelled for passage in shown) or nothing
        return ToolResult(text, facts=facts_of([], [], shown))

    async def search(arguments: dict[str, Json], _: ToolUse) -> ToolResult:
        found = await library.search(arguments["query"], limit=_PASSAGES)
        return result(found.passages, "No passage has any of these words.")

    async def around(arguments: dict[str, Json], _: ToolUse) -> ToolResult:
        sentence = " ".join(arguments["sentence"].split())
        found = (await library.search(sentence)).passages
        holder = next((one for one in found if sentence in " ".join(one.text.split())), None)
        if holder is None:
            return ToolResult("No passage has this sentence. Copy one exactly.", failed=True)
        return result(await library.around(holder), "Its source has no other passage.")

    searching = "Find the library's passages that best match some words, in one language at a time."
    reading = "Read what stands before and after a passage. Give one sentence of it, exactly."
    tools = [
        Tool(spec("search_library", searching, ["query"], query=_WORDS), search),
        Tool(spec("read_around", reading, ["sentence"], sentence=_WORDS), around),
    ]
    return {tool.spec.name: tool for tool in tools}
