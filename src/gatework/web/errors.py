"""Every failure as a status, a code and one line."""

from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from starlette.exceptions import HTTPException

from gatework.api.runs.encoded import encoded
from gatework.system.files import SYSTEM_ERROR
from gatework.types import GateworkError, Json, Phrase, Refused, phrase_of
from gatework.web.remedies import for_browser
from gatework.web.render import language_of, render

_FORBIDDEN = ("outside-folders", "not-in-person", "needs-relayed", "not-reviewer")
_CONFLICTS = ("stale", "busy", "key-reused", "exists", "earlier-model")
_CODES = {400: "bad-request", 404: "not-found", 405: "wrong-method", 413: "too-large"}
_NOT_FOUND = Phrase("There is nothing at this address.", "这个地址没有内容。")
_INVALID = Phrase("{faults}.", "请求的内容有误：{faults}。")
_INTERNAL = Phrase(
    "Gatework itself failed. The terminal that runs `gatework serve` shows where.",
    "Gatework 内部出错。详情见运行 `gatework serve` 的终端。",
)


class JsonReply(JSONResponse):
    """JSON that can also hold a file name which is not valid Unicode."""

    def render(self, content: Json) -> bytes:
        return encoded(content)


def failure(request: Request, status: int, code: str, message: str | Phrase) -> Response:
    """A person gets a page, or the line alone if not let in, since a page needs its styles."""
    # The handler of the last resort runs outside the guard, which chose the language.
    text = phrase_of(message).say(language_of(request))
    if getattr(request.state, "face", "") == "console":
        text = for_browser(text)
    page = not request.scope["path"].startswith("/api/")
    if page and "text/html" in request.headers.get("accept", ""):
        line = text.encode(errors="replace")
        if not (hasattr(request.state, "face") and request.state.holder.may("view")):
            return PlainTextResponse(line, status)
        return render(
            request, "error.html", status_code=status, status=status, message=line.decode()
        )
    return JsonReply({"error": {"code": code, "message": text}}, status)


def handle(app: FastAPI) -> None:
    for kind in (GateworkError, OSError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _explain)


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, GateworkError):
        return failure(request, _status(error), error.code, phrase_of(error))
    if isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()[:3])
        return failure(request, 422, "bad-request", _INVALID.fill(faults="; ".join(faults)))
    if isinstance(error, HTTPException):
        status = error.status_code
        message = _NOT_FOUND if error.detail == HTTPStatus.NOT_FOUND.phrase else str(error.detail)
        response = failure(request, status, _CODES.get(status, "refused"), message)
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, OSError):
        return failure(request, 409, "system", SYSTEM_ERROR.fill(error=error))
    return failure(request, 500, "internal", _INTERNAL)


def _status(error: GateworkError) -> int:
    if error.code in _FORBIDDEN:
        return 403
    if error.code in _CONFLICTS or not isinstance(error, Refused):
        return 409
    return 404 if error.code.startswith("unknown-") else 400
