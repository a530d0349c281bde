"""The one place where the command line chooses its language."""

import locale
import os
from contextlib import suppress
from pathlib import Path

from gatework.types import Json, Language


def choose_language(flag: str | None, home: str | Path | None) -> Language:
    """Return the flag, the setting or the system's. Help and broken settings need one too."""
    import tomllib

    chosen: Json = flag or os.environ.get("GATEWORK_LANG")
    with suppress(OSError, ValueError, RuntimeError):
        folder = Path(home or os.environ.get("GATEWORK_HOME") or "~/.gatework").expanduser()
        saved = (folder / "gatework.toml").read_text(encoding="utf-8-sig")
        chosen = chosen or tomllib.loads(saved).get("lang")
    # A wrong value is refused later, in the system's language.
    return chosen if chosen in ("en", "zh") else _system_language()


def _system_language() -> Language:
    named = (os.environ.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG"))
    # Unlike getlocale, this does not raise for a name that it does not know.
    name = next(filter(None, named), locale.setlocale(locale.LC_CTYPE))
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"
