"""Performs one tool call. Whatever the model could mend or work around becomes its result.

English only: a model reads these results, and its answers are cached by what it read.
"""

import asyncio
import json
from collections.abc import Mapping
from dataclasses import asdict

from gatework.agents.answers import DECODER
from gatework.agents.card_limits import NOT_RUN
from gatework.agents.messages import ToolCall
from gatework.agents.schemas import faults
from gatework.agents.tools import Tool, ToolResult, ToolUse
from gatework.types import GateworkError, Halt, joined


async def perform(
    call: ToolCall, tools: Mapping[str, Tool], use: ToolUse, *, timeout_seconds: float
) -> ToolResult:
    """Run the call if it names one of `tools` with valid arguments. `Halt` and `Waiting` pass."""
    tool = tools.get(call.name)
    if tool is None:
        return _failed(f"there is no tool {call.name!r}. Use one of: {', '.join(tools)}.")
    try:
        arguments = DECODER.decode(call.arguments.strip() or "{}")
    except (ValueError, RecursionError) as error:
        return _failed(f"the arguments are not valid JSON ({error}). Call it again.")
    if not isinstance(arguments, dict):
        return _failed("the arguments must be one JSON object. Call it again.")
    deadline = asyncio.timeout(timeout_seconds)
    try:
        if wrong := faults(arguments, tool.spec.parameters):
            return _failed(f"the arguments are wrong: {joined(wrong).en}. Call it again.")
        async with deadline:
            result = await tool.run(arguments, use)
        # A result that cannot be recorded is the tool's fault, too.
        json.dumps(asdict(result))
    except Halt:
        raise
    except GateworkError as error:
        return _failed(error.words.en)
    except Exception as error:
        return NOT_RUN if deadline.expired() else _failed(f"{type(error).__name__}: {error}")
    return result


def _failed(cause: str) -> ToolResult:
    return ToolResult(f"Error: {cause}", failed=True)
