"""Keeps uploaded files where runs may read them."""

import asyncio
import hashlib
import re
import shutil
import tempfile
from itertools import count
from pathlib import Path, PurePosixPath

from fastapi import APIRouter, Request
from starlette.datastructures import UploadFile

from gatework.system.windows_files import patiently
from gatework.text.file_names import file_name
from gatework.types import Phrase, Refused
from gatework.web.api import response_bodies
from gatework.web.errors import JsonReply
from gatework.web.guard import UPLOAD_MEGABYTES
from gatework.web.request_context import Console

router = APIRouter(tags=["runs"])

MOST_FILES = 200
_NONE = Phrase(
    "No file was sent. Send files as multipart/form-data.",
    "没有收到文件。请用 multipart/form-data 发送。",
)
_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}, "maxItems": MOST_FILES}
_FORM = {"schema": {"type": "object", "properties": {"files": _FILES}, "required": ["files"]}}


@router.post(
    "/uploads",
    response_model=response_bodies.Uploaded,
    description=f"Keep up to {MOST_FILES} files, of {UPLOAD_MEGABYTES} MB in all, for runs.",
    openapi_extra={"requestBody": {"required": True, "content": {"multipart/form-data": _FORM}}},
)
async def upload(console: Console, request: Request) -> JsonReply:
    async with request.form(max_files=MOST_FILES, max_fields=MOST_FILES) as form:
        files = [one for _, one in form.multi_items() if isinstance(one, UploadFile)]
        if not files:
            raise Refused(_NONE)
        paths = await asyncio.to_thread(_keep, files, console.places.uploads)
    return JsonReply({"paths": [*map(str, paths)], "folder": str(paths[0].parent)})


def _keep(files: list[UploadFile], uploads: Path) -> list[Path]:
    """The folder is named by its content, so the same upload again is the same source."""
    names: dict[str, str] = {}
    digest = hashlib.sha256()
    uploads.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(
        prefix=".", dir=uploads, ignore_cleanup_errors=True
    ) as scratch:
        for one in files:
            name = _free_name(one.filename or "", names)
            names[name.casefold()] = name
            with Path(scratch, name).open("w+b") as kept:
                shutil.copyfileobj(one.file, kept)
                kept.seek(0)
                digest.update(name.encode() + hashlib.file_digest(kept, "sha256").digest())
        folder = uploads / f"upload-{digest.hexdigest()[:12]}"
        folder.mkdir(exist_ok=True)
        for name in names.values():
            if not (folder / name).exists():
                patiently(Path(scratch, name).replace, folder / name)
    return [folder / name for name in names.values()]


def _free_name(sent: str, taken: dict[str, str]) -> str:
    path = PurePosixPath(sent.replace("\\", "/"))
    suffix = path.suffix if re.fullmatch(r"\.[A-Za-z0-9]{1,12}", path.suffix) else ""
    stem = file_name(path.name.removesuffix(suffix), max_bytes=120)
    names = (f"{stem}-{number}{suffix}" if number > 1 else stem + suffix for number in count(1))
    return next(name for name in names if name.casefold() not in taken)
