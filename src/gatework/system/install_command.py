"""What to type to add something to this installation, however it was made.

Gatework is not on PyPI, so no command here may ask an index for it by name.
"""

import json
import os
import re
import shutil
import sys
from pathlib import Path

# The pip of Python 3.11 refuses `NAME @ git+file:///PATH`, for want of a host.
_HOSTLESS = "+file:///"


def install_command(*extras: str) -> str:
    """Return the command that adds these extras, and keeps those that are installed."""
    # Slow to import, and needed only when something is missing.
    import tomllib
    from importlib import metadata

    try:
        installed = metadata.distribution("gatework")
    except metadata.PackageNotFoundError:
        return python_command(f'pip install ".[{",".join(extras)}]"')
    record = installed.read_text("direct_url.json")
    needs = [_quoted(need) for need in _needs(installed.requires or [], extras)]
    receipt = Path(sys.prefix, "uv-receipt.toml")
    if receipt.is_file():
        # uv makes a tool's environment anew from what this one command names.
        tool = tomllib.loads(receipt.read_text(encoding="utf-8"))["tool"]
        own, *added = tool["requirements"]
        if target := _target(record, sorted({*own.get("extras", ()), *extras})):
            also = "".join(f" --with {each['name']}" for each in added)
            return f"uv tool install {target}{also}"
    target = _target(record, sorted(extras))
    if not target or _HOSTLESS in target:
        target = " ".join(needs)
    if Path(sys.prefix, "pipx_metadata.json").is_file():
        return f"pipx runpip gatework install {target}"
    if (installed.read_text("INSTALLER") or "").strip() == "uv":
        return f"uv pip install --python {_quoted(sys.executable)} {target}"
    return python_command(f"pip install {target}")


def python_command(module: str) -> str:
    """Return the command that runs a module, with its arguments, in Gatework's own Python."""
    on_path = shutil.which("python")
    if on_path and Path(on_path).parent == Path(sys.executable).parent:
        return f"python -m {module}"
    if " " not in sys.executable:
        return f"{sys.executable} -m {module}"
    # PowerShell takes a quoted path for a string, unless it is told to call it.
    return f"{'& ' if os.name == 'nt' else ''}{_quoted(sys.executable)} -m {module}"


def _target(record: str | None, extras: list[str]) -> str | None:
    """Return where Gatework came from, as an installer takes it, if that is known and there."""
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    if not record:
        return None
    origin, wanted = json.loads(record), f"[{','.join(extras)}]"
    url = origin["url"]
    if vcs := origin.get("vcs_info"):
        revision = vcs.get("requested_revision")
        url = f"{vcs['vcs']}+{url}" + (f"@{revision}" if revision else "")
        # Git for Windows takes any host for a network share.
        if sys.platform != "win32":
            url = url.replace(_HOSTLESS, "+file://localhost/")
    elif url.startswith("file:"):
        path = url2pathname(urlsplit(url).path)
        editable = "-e " if origin.get("dir_info", {}).get("editable") else ""
        return editable + _quoted(path + wanted) if Path(path).exists() else None
    return _quoted(f"gatework{wanted} @ {url}")


def _needs(requirements: list[str], extras: tuple[str, ...]) -> list[str]:
    """Return the packages that make up these extras."""
    marked = (re.fullmatch(r"""(.+?) *; *extra == ['"](.+)['"]""", line) for line in requirements)
    return sorted({found[1] for found in marked if found and found[2] in extras})


def _quoted(word: str) -> str:
    # Double quotes are the only kind that sh, cmd and PowerShell all take.
    return f'"{word}"'
