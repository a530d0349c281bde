"""Run Windows Python under Wine, with Gatework from this checkout, then stop Wine.

For example: python scripts/with_wine.py -m pytest tests/windows
It sets Wine up in the tests' cache folder, and again when the pins or this file change.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from filelock import FileLock

from servers import end_on_terminate

Wine: TypeAlias = Callable[..., None]

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "gatework-tests")
PREFIX = CACHE / "wine"
DRIVE = PREFIX / "drive_c"
PACKAGES = DRIVE / "venv" / "Lib" / "site-packages"
# Later ones crash in `platform` under Debian 12's Wine.
PYTHON = "3.11"
TEST_TOOLS = ("hypothesis", "pytest", "pytest-timeout", "pytest-xdist", "trustme")
PROGRAMS = {
    "wine": "Debian's wine and wine64",
    "x86_64-w64-mingw32-ld": "Debian's binutils-mingw-w64-x86-64",
    "micromamba": "micromamba, which fetches Windows Python from conda-forge",
}


def main() -> None:
    if missing := [package for name, package in PROGRAMS.items() if not shutil.which(name)]:
        sys.exit(f"The Windows tests run under Wine, on x86-64. Install {'; '.join(missing)}.")
    end_on_terminate()
    CACHE.mkdir(parents=True, exist_ok=True)
    # Stopping Wine would end another run's tests.
    with FileLock(CACHE / "wine.lock"), running_wine() as wine:
        set_up(wine)
        wine(r"C:\venv\Scripts\python.exe", *sys.argv[1:])


@contextmanager
def running_wine() -> Iterator[Wine]:
    """Yield a function that runs a Windows program, and raises if that fails."""
    # Under Wine, Python cannot start with a file of Linux's as its output. A pipe will do.
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as relay:
        streams = {"stdin": subprocess.DEVNULL, "stdout": relay.stdin, "stderr": relay.stdin}
        try:
            yield lambda *words: call("wine", *words, env=environment(), **streams)
        finally:
            for order in ("--kill", "--wait"):
                subprocess.run(["wineserver", order], env=environment(), check=False)


def environment() -> dict[str, str]:
    """A user's Windows has none of Python's variables set, and so neither has this one."""
    unwanted = ("PYTHON", "WINE", "LC_", "SSL_CERT_", "DISPLAY", "WAYLAND_DISPLAY", "VIRTUAL_ENV")
    return {name: value for name, value in os.environ.items() if not name.startswith(unwanted)} | {
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        # No offer to download .NET or a browser, no desktop entries, and no debugger on a crash.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
        "WINEPATH": r"C:\venv\Scripts;C:\python\Library\bin",
        # File names are UTF-8 on this side. On the other, the code page is then 1252.
        "LC_ALL": "C.UTF-8",
        # pytest's compiled tests hold their paths, so the two systems must not share them.
        "PYTHONPYCACHEPREFIX": r"C:\pycache",
    }


def set_up(wine: Wine) -> None:
    pins = [Path(__file__), ROOT / "constraints.txt", ROOT / "pyproject.toml"]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in pins)).hexdigest()
    if not (built := PREFIX / f"built-{digest}").exists():
        shutil.rmtree(PREFIX, ignore_errors=True)
        PREFIX.mkdir()
        wine("winecfg", "-v", "win10")
        add_random_library()
        install_python(wine)
        built.touch()
    (PACKAGES / "gatework.pth").write_text(f"Z:{ROOT / 'src'}\n", encoding="utf-8")


def add_random_library() -> None:
    """Wheels built with Rust import one function from a library that Wine 8 lacks."""
    exports, empty = PREFIX / "bcryptprimitives.def", PREFIX / "empty.o"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", encoding="ascii")
    call("x86_64-w64-mingw32-as", "-o", empty, os.devnull)
    library = DRIVE / "windows" / "system32" / "bcryptprimitives.dll"
    call("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, empty, exports)


def install_python(wine: Wine) -> None:
    """In a virtual environment, as users have it: there, python.exe only starts the real one."""
    create = ("micromamba", "create", "--yes", "--quiet", "--platform", "win-64")
    call(*create, "--prefix", DRIVE / "python", "--channel", "conda-forge", f"python={PYTHON}")
    wine(r"C:\python\python.exe", "-m", "venv", "--without-pip", r"C:\venv")
    install = (sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable)
    windows = ("--python-version", PYTHON, "--python-platform", "x86_64-pc-windows-msvc")
    wanted = ("--constraint", ROOT / "constraints.txt", "--editable", ROOT, *TEST_TOOLS)
    call(*install, *windows, "--target", PACKAGES, *wanted)
    # It names the checkout as Linux does, and the next run may be from another.
    for path in PACKAGES.glob("*gatework*.pth"):
        path.unlink()


def call(*command: object, **options: Any) -> None:
    subprocess.run([str(word) for word in command], check=True, **options)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    except KeyboardInterrupt:
        sys.exit(130)
