"""`files.read` and `files.write`."""

from dataclasses import dataclass
from pathlib import Path

from gatework.plugins.builtin.privileges import act
from gatework.plugins.context import Context, step_of
from gatework.plugins.definition import plugin
from gatework.plugins.effect_kinds.recorded_call import LIMIT_BYTES
from gatework.system.files import unreadable
from gatework.types import Draft, Phrase, Refused, say

_NO_FILE = Phrase("{path} is not a file. Check the path.", "{path} 不是文件。请检查路径。")
_TOO_LARGE = Phrase("{path} is over {most} MB. Split it.", "{path} 超过 {most} MB。请拆分。")
_OTHER_ENCODING = Phrase(
    "{path} is not {encoding} text. Name its `encoding`.",
    "{path} 不是 {encoding} 文本。请用 `encoding` 指定它的编码。",
)
_OUTSIDE = Phrase(
    "{path!r} is not a file inside {folder}. Give a path that is.",
    "{path!r} 不是 {folder} 之内的文件。请给出位于其中的路径。",
)
_WRITE = Phrase("Write {path}", "写入 {path}")
_REPLACE = Phrase("Replace {path}", "替换 {path}")


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Written:
    state: str
    path: str = ""


@plugin("files.read")
def read(ctx: Context, path: Path, encoding: str = "utf-8-sig") -> Text:
    """Return a text file as it is. For documents and links, use `sources.read`."""
    path = ctx.outside_home(path)
    try:
        if not path.is_file():
            raise Refused(_NO_FILE.fill(path=path), code="missing")
        if (size := path.stat().st_size) > LIMIT_BYTES:
            raise Refused(_TOO_LARGE.fill(path=path, most=LIMIT_BYTES // 10**6))
        with path.open("rb") as file:
            return Text(file.read(size).decode(encoding))
    except (UnicodeError, LookupError) as error:
        raise Refused(_OTHER_ENCODING.fill(path=path, encoding=encoding)) from error
    except OSError as error:
        raise unreadable(path, error) from error


@plugin("files.write")
async def write(ctx: Context, folder: Path, path: str, text: str) -> Written:
    """Propose a UTF-8 file at `path`, which must stay inside `folder`."""
    folder = ctx.outside_home(folder)
    target = ctx.outside_home(folder / path)
    if folder not in target.parents or target.is_dir():
        raise Refused(_OUTSIDE.fill(path=path, folder=folder))
    change = {"folder": str(folder), "path": str(target.relative_to(folder)), "text": text}
    draft = Draft("file", say(_REPLACE if target.exists() else _WRITE, path=target), change)
    return await act(step_of(ctx), draft, step_of(ctx).services.allow.file(target), Written)
