import asyncio
import secrets
from pathlib import Path

from faults.log import CALLS, note

from gatework import Context, Draft, GateworkError, plugin


@plugin("job.work")
async def work(name: str, given: tuple[str, ...] = ()) -> str:
    """Give a new result every time, so that a repeat shows."""
    result = f"{name}={secrets.token_hex(4)}"
    note("work", name, result=result, given=given)
    await asyncio.sleep(0.002)
    return result


@plugin("job.put")
async def put(ctx: Context, name: str, text: str) -> str:
    if name in CALLS:
        kind, change = "mcp", {"server": "post", "tool": name, "arguments": {"text": text}}
    else:
        kind, change = "file", {"folder": str(Path("vault").absolute()), "path": name, "text": text}
    return (await ctx.propose(Draft(kind, name, change))).state


@plugin("job.fetch")
async def fetch() -> str:
    if Path("offline").exists():
        raise GateworkError("There is no network.")
    return "\n# Morning\n"
