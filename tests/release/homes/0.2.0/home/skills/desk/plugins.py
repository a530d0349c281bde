import secrets
from pathlib import Path

from gatework import Context, plugin


@plugin("desk.greeting")
async def greeting(ctx: Context, name: str) -> str:
    return f"Hello, {name}" if ctx.offline else (await ctx.ask("greeter", {"name": name}))["text"]


@plugin("desk.stamp")
def stamp() -> str:
    return secrets.token_hex(4)


@plugin("desk.read")
def read(file: str) -> str:
    return Path(file).read_text(encoding="utf-8")
