"""The address that the library's search once had."""

from urllib.parse import urlencode

from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse

router = APIRouter(include_in_schema=False)


@router.get("/search")
async def search(request: Request) -> RedirectResponse:
    query = urlencode(request.query_params.multi_items())
    return RedirectResponse(f"/library?{query}" if query else "/library")
