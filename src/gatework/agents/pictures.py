"""Pictures as they travel in a request, and as files for whoever answers a brief."""

import base64
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from gatework.agents.messages import Attached, Request
from gatework.store import write_atomically
from gatework.types import Phrase, Picture, Refused, derive_id

_MOST, _MOST_BYTES = 20, 3_750_000
_SIGNATURES = {
    "jpeg": rb"\xff\xd8\xff",
    "png": rb"\x89PNG",
    "gif": b"GIF8",
    "webp": b"RIFF.{4}WEBP",
}
# English only: part of a prompt.
HEADING = "\n# Pictures\n\nThese files are part of the message. Look at each.\n\n"
# English only: part of a prompt.
_UNSEEN = "\n\n[Pictures were left out, since you cannot receive them. Say nothing of their look.]"

_TOO_MANY = Phrase(
    "An agent takes {most} pictures at most. Send fewer.",
    "智能体最多接收 {most} 张图片。请减少图片数量。",
)
_UNUSABLE = Phrase(
    "{name} is not a JPEG, PNG, WebP or GIF of up to {megabytes} MB. "
    "Convert it, or make it smaller.",
    "{name} 不是 {megabytes} MB 以内的 JPEG、PNG、WebP 或 GIF 图片。请转换格式，或把它缩小。",
)


def attach(pictures: Sequence[Picture]) -> tuple[Attached, ...]:
    if len(pictures) > _MOST:
        raise Refused(_TOO_MANY.fill(most=_MOST), code="bad-input")
    return tuple(map(_attached, pictures))


def of(request: Request) -> list[Attached]:
    return [picture for message in request.messages for picture in message.pictures]


def without(request: Request) -> Request:
    """Return the request for a model that cannot see, which is told so."""
    messages = (
        replace(one, text=one.text + _UNSEEN, pictures=()) if one.pictures else one
        for one in request.messages
    )
    return replace(request, messages=tuple(messages))


def write(pictures: Iterable[Attached], folder: Path) -> None:
    for picture in pictures:
        if not (file := folder / file_name(picture)).is_file():
            write_atomically(file, base64.b64decode(picture.data))


def file_name(picture: Attached) -> str:
    """The content is part of the name, so that two pictures never share a file."""
    stem = re.sub(r"[^\w-]+", "-", picture.name.rsplit(".", 1)[0])[:40]
    return f"{stem}-{derive_id(picture.data, length=8)}.{picture.format}"


def listing(pictures: Sequence[Attached], folder: Path) -> str:
    """Return the words that end a brief with pictures."""
    files = "".join(f"- {one.name}: {folder / file_name(one)}\n" for one in pictures)
    return files and HEADING + files


def _attached(picture: Picture) -> Attached:
    formats = (name for name, start in _SIGNATURES.items() if re.match(start, picture.data, re.S))
    format = next(formats, "")
    if not format or len(picture.data) > _MOST_BYTES:
        raise Refused(
            _UNUSABLE.fill(name=picture.name, megabytes=_MOST_BYTES / 10**6), code="bad-input"
        )
    return Attached(picture.name, format, base64.b64encode(picture.data).decode())
