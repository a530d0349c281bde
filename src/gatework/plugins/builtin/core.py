"""Two plugins for examples and benchmarks."""

import asyncio

from gatework.plugins.definition import plugin
from gatework.types import Json


@plugin("core.value", anywhere=True)
async def value(value: Json) -> Json:
    """Return `value`."""
    return value


@plugin("core.sleep", anywhere=True)
async def sleep(seconds: float) -> None:
    """Wait for `seconds`."""
    await asyncio.sleep(seconds)
