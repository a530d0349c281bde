"""Where each system keeps Chrome, Edge and Chromium."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from gatework.system.programs import which

_COMMANDS = (
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "microsoft-edge-stable",
    "chromium",
    "chromium-browser",
)
_WINDOWS = {"Google/Chrome": "chrome.exe", "Microsoft/Edge": "msedge.exe", "Chromium": "chrome.exe"}
_WINDOWS_ROOTS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_MAC = {
    "Google/Chrome": "Google Chrome",
    "Microsoft Edge": "Microsoft Edge",
    "Chromium": "Chromium",
}
_LINUX_PROFILES = ("google-chrome", "microsoft-edge", "chromium")


@dataclass(frozen=True)
class BrowserSettings:
    """Which browser reads links.

    `cdp` is a debugging address, and the only browser tried when set. `everyday` allows the user's
    running browser, if it accepts connections. Otherwise `program`, or the browser that is
    installed, starts with Gatework's own `profile` folder.
    """

    profile: Path
    program: str = ""
    everyday: bool = False
    cdp: str = ""


def find_browser(program: str = "") -> Path | None:
    """Return `program` if it can be run; with none named, the installed browser."""
    names = [Path(program).expanduser()] if program else [*_installed(), *_COMMANDS]
    found = (which(str(name), folder=Path()) for name in names)
    return next((Path(one) for one in found if one), None)


def everyday_addresses() -> list[str]:
    """Return where the user's browsers last accepted debugging connections."""
    addresses = []
    for folder in _everyday_profiles():
        try:
            port, path = (folder / "DevToolsActivePort").read_text(encoding="utf-8").split()
            addresses.append(f"ws://127.0.0.1:{int(port)}/{path.lstrip('/')}")
        except (OSError, ValueError):
            continue
    return addresses


def _installed() -> list[Path]:
    if sys.platform == "win32":
        roots = [Path(os.environ[name]) for name in _WINDOWS_ROOTS if name in os.environ]
        return [root / f / "Application" / exe for f, exe in _WINDOWS.items() for root in roots]
    if sys.platform == "darwin":
        roots = [Path("/Applications"), Path.home() / "Applications"]
        return [r / f"{app}.app/Contents/MacOS/{app}" for app in _MAC.values() for r in roots]
    return []


def _everyday_profiles() -> list[Path]:
    if sys.platform == "win32":
        local = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local")
        return [local / folder / "User Data" for folder in _WINDOWS]
    if sys.platform == "darwin":
        return [Path.home() / "Library/Application Support" / folder for folder in _MAC]
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return [config / folder for folder in _LINUX_PROFILES]
