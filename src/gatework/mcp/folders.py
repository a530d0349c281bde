"""The folders that an MCP client may name."""

from collections.abc import Sequence
from pathlib import Path

from gatework.api import Settings
from gatework.api.hosts import allowed_folders

HOW_TO_GIVE = (
    "The user gives folders in this server's command, as in `gatework mcp FOLDER...`, "
    "and then restarts it."
)


class Folders(allowed_folders.Folders):
    def __init__(self, given: Sequence[Path], settings: Settings) -> None:
        super().__init__(given, settings, HOW_TO_GIVE)
