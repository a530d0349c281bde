"""Lets a person change a proposal's text in their own editor."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from gatework.text.charset import decode
from gatework.types import Phrase, Refused

_FAILED = Phrase(
    "The editor `{editor}` failed, so nothing was changed. Set EDITOR to another, or give the text "
    "with `gatework edit ID --file FILE`.",
    "编辑器 `{editor}` 运行失败，未作任何修改。请把 EDITOR 设为其他编辑器，"
    "或用 `gatework edit ID --file 文件` 给出文本。",
)
_UNCHANGED = Phrase(
    "The text is unchanged. Save it before you close the editor.",
    "文本没有改动。请先保存，再关闭编辑器。",
)


def in_editor(text: str) -> str:
    """Return the text as it was saved. Refuses one that was left as it was."""
    windows = sys.platform == "win32"
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    editor = editor or ("notepad" if windows else "vi")
    with TemporaryDirectory(prefix="gatework-") as folder:
        file = Path(folder) / "edit.txt"
        file.write_text(f"{text}\n", encoding="utf-8")
        # As for Git, the setting is a command line, such as `code --wait`.
        name = f'"{file}"' if windows else shlex.quote(str(file))
        if subprocess.run(f"{editor} {name}", shell=True, check=False).returncode:
            raise Refused(_FAILED.fill(editor=editor))
        saved = decode(file.read_bytes(), file).replace("\r\n", "\n")
    if saved.strip() == text.strip():
        raise Refused(_UNCHANGED)
    return saved
