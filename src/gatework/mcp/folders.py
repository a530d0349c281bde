"""The folders that an MCP client may name."""

from collections.abc import Sequence
from pathlib import Path

from gatework.api.hosts import allowed_folders
from gatework.runtime import Settings
from gatework.types import Phrase

HOW_TO_GIVE = Phrase(
    "The user gives folders in this server's command, as in `gatework mcp FOLDER...`, "
    "and then restarts it.",
    "用户需在本服务的启动命令中给出文件夹，例如 `gatework mcp 文件夹...`，然后重启服务。",
)


class Folders(allowed_folders.Folders):
    def __init__(self, given: Sequence[Path], settings: Settings) -> None:
        super().__init__(given, settings, HOW_TO_GIVE)
