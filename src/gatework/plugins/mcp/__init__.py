"""The MCP servers that the user's settings name."""

from gatework.plugins.mcp.servers import Servers
from gatework.plugins.mcp.settings import Server, parse_servers, server_named

__all__ = ["Server", "Servers", "parse_servers", "server_named"]
