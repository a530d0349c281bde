"""The `[mcp.NAME]` tables of the settings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from gatework.types import Json, Phrase, Refused

_SHAPES = {
    "command": 'command = "program"',
    "args": 'args = ["one", "two"]',
    "env": 'env = {NAME = "value"}',
    "read_only": 'read_only = ["tool"]',
    "timeout_seconds": "timeout_seconds = 60",
}
_NOT_A_SERVER = Phrase(
    "mcp.{name} in gatework.toml is no server. "
    "Write [mcp.NAME], with one word as the name, and below it {shape}.",
    "gatework.toml 中的 mcp.{name} 不是有效的服务器设置。请写成 [mcp.NAME]，名称只用一个词，"
    "并在其下写 {shape}。",
)
_NO_SETTING = Phrase(
    "[mcp.{name}] has no setting {key!r}. Use {known}.",
    "[mcp.{name}] 中没有设置项 {key!r}。可用的有：{known}。",
)
_UNUSABLE = Phrase(
    "[mcp.{name}] has no usable {key}. Write it as {shape}.",
    "[mcp.{name}] 中没有可用的 {key}。请写成 {shape}。",
)
_NO_SERVER = Phrase(
    "The settings name no MCP server {name!r}. Add [mcp.{name}] to gatework.toml.",
    "设置中没有名为 {name!r} 的 MCP 服务器。请在 gatework.toml 中添加 [mcp.{name}]。",
)


@dataclass(frozen=True)
class Server:
    """Only the tools in `read_only` run unapproved, whatever the server says of its own."""

    command: str
    args: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict, repr=False)
    read_only: list[str] = field(default_factory=list)
    timeout_seconds: float = 60


def parse_servers(tables: Mapping[str, Json]) -> dict[str, Server]:
    for name, table in tables.items():
        if not re.fullmatch(r"[\w-]+", name) or not isinstance(table, dict):
            raise Refused(_NOT_A_SERVER.fill(name=name, shape=_SHAPES["command"]))
        for key, value in ({"command": None} | table).items():
            if key not in _SHAPES:
                raise Refused(_NO_SETTING.fill(name=name, key=key, known=", ".join(_SHAPES)))
            if not _fits(key, value):
                raise Refused(_UNUSABLE.fill(name=name, key=key, shape=_SHAPES[key]))
    return {name: Server(**table) for name, table in tables.items()}


def server_named(name: str, servers: Mapping[str, Server]) -> Server:
    if name not in servers:
        raise Refused(_NO_SERVER.fill(name=name), code="unknown-tool")
    return servers[name]


def _fits(key: str, value: Json) -> bool:
    if key == "command":
        return isinstance(value, str) and bool(value.strip())
    if key == "timeout_seconds":
        return type(value) in (int, float) and value > 0
    if key == "env":
        return isinstance(value, dict) and all(isinstance(one, str) for one in value.values())
    return isinstance(value, list) and all(isinstance(one, str) for one in value)
