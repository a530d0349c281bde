"""Takes files for runs to read."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Request
from starlette.datastructures import UploadFile

from gatework.types import Phrase, Refused
from gatework.web.api import response_bodies
from gatework.web.errors import JsonReply
from gatework.web.guard import UPLOAD_MEGABYTES
from gatework.web.request_context import Console
from gatework.web.upload_folder import keep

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
async def upload(
    console: Console,
    request: Request,
    tree: Annotated[bool, Query(description="Keep the folders in the files' names.")] = False,
) -> JsonReply:
    async with request.form(max_files=MOST_FILES, max_fields=MOST_FILES) as form:
        sent = (one for _, one in form.multi_items() if isinstance(one, UploadFile))
        if not (files := [(one.filename or "", one.file) for one in sent]):
            raise Refused(_NONE)
        folder, paths = await asyncio.to_thread(keep, files, console.places.uploads, tree=tree)
    return JsonReply({"paths": [*map(str, paths)], "folder": str(folder)})
