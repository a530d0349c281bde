"""Who may speak to the console, how much they may send, and what a browser may do with answers."""

import hmac
import re
from functools import partial
from urllib.parse import quote, urlencode

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gatework.api import AsyncGatework
from gatework.api.admin.setup import is_first_visit
from gatework.api.admin.tokens import CAPTURE, OWNER, Holder, session_of, token_holder
from gatework.api.client import home_of
from gatework.runtime.senders import sent_by
from gatework.system.current_user import current_user
from gatework.types import GateworkError, Phrase, say, speaking
from gatework.web import previews, roles
from gatework.web.errors import failure
from gatework.web.render import language_of

BODY_MEGABYTES = 4
UPLOAD_MEGABYTES = 500
CAPTURE_MEGABYTES = 10

_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::([0-9]{1,5}))?")
# Edge uses the same scheme. No web page can give itself such an origin.
_EXTENSION = re.compile("chrome-extension://[a-z]+")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "font-src 'self'; connect-src 'self'; frame-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
}
_OWN_HEADERS = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Frame-Options": "DENY",
}
_HOST = Phrase(
    "The console answers only as 127.0.0.1 or localhost. Open the link that it printed.",
    "控制台只响应 127.0.0.1 或 localhost。请打开它打印的链接。",
)
_ORIGIN = Phrase(
    "This did not come from the console's own pages. From a program, send Authorization: Bearer.",
    "这个请求不是来自控制台自己的页面。程序调用请发送 Authorization: Bearer。",
)
_TOKEN = Phrase(
    "Open the link that `gatework serve` printed, or send its token as Authorization: Bearer.",
    "请打开 `gatework serve` 打印的链接，或用 Authorization: Bearer 发送其中的令牌。",
)
_LINK = Phrase(
    "Open the link that `gatework serve` printed, or the one that its owner gave you.",
    "请打开 `gatework serve` 打印的链接，或所有者发给你的链接。",
)
_ROLE = Phrase(
    "This needs the role {needs}, and the token of {name} has {has}. Ask someone who has it.",
    "此操作需要 {needs} 角色，而 {name} 的令牌是 {has}。请找有该角色的人处理。",
)
_OWNERS = Phrase(
    "Only whoever started the console may see and change its settings.",
    "只有启动控制台的人才能查看和修改设置。",
)
_NO_RECORD = Phrase(
    "The token cannot be checked, as the database cannot be read. Try again shortly.",
    "数据库无法读取，暂时不能核对令牌。请稍后再试。",
)
_NUL = Phrase("The address holds a NUL character. Remove it.", "地址中含有 NUL 字符，请去掉。")
_LARGE = Phrase(
    "A request here holds at most {most} MB. Send less at a time, or name a folder that the "
    "console may read.",
    "这里每次最多发送 {most} MB。请分批发送，或改用控制台可以读取的文件夹。",
)
_LARGE_PAGE = Phrase(
    "A capture holds at most {most} MB. Save the page as a file, and give that to "
    "`gatework notes`.",
    "一次剪藏最多 {most} MB。请把网页保存为文件，再交给 `gatework notes`。",
)


class Guard:
    """Lets a request in only with a token, or its cookie, whose role is high enough.

    `token` is the console's own, and may do everything. `state.face` notes how the request came,
    `state.holder` from whom, and `state.identify` asks that again.
    """

    def __init__(self, app: ASGIApp, token: str, gatework: AsyncGatework) -> None:
        self._app = app
        self._token = token
        self._session = session_of(token)
        self._owner = Holder(current_user(), "approve")
        self._gatework = gatework

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
            return
        path = scope["path"]
        headers = _HEADERS | ({} if path.startswith(previews.PREFIX) else _OWN_HEADERS)
        headers["Cache-Control"] = "no-cache" if path.startswith("/static/") else "no-store"

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                for name, value in headers.items():
                    sent.setdefault(name, value)
            await send(message)

        request = Request(scope)
        most, too_large = _limit_of(path)
        with speaking(language_of(request)):
            answer = await self._turn_away(request) or self._app
            in_browser = getattr(request.state, "face", "") == "console"
            with sent_by("person" if in_browser else "program"):
                await answer(scope, _limited(request, receive, most, too_large), send_guarded)

    async def _turn_away(self, request: Request) -> Response | None:
        host, path = request.headers.get("host", ""), request.scope["path"]
        if not (loopback := _LOOPBACK.fullmatch(host)):
            return failure(request, 400, "wrong-host", _HOST)
        if "\0" in path or b"%00" in request.scope["query_string"]:
            return failure(request, 400, "bad-request", _NUL)
        if path.startswith(previews.PREFIX):
            return None
        is_own = request.headers.get("origin") in (None, f"http://{host}")
        if not (is_own or _is_from_extension(request)):
            return failure(request, 403, "wrong-origin", _ORIGIN)
        try:
            return await self._admit(request, f"gatework-{loopback[1] or 80}")
        except GateworkError as error:
            return failure(request, 503, error.code, _NO_RECORD)

    async def _admit(self, request: Request, cookie: str) -> Response | None:
        reading, linked = request.method in roles.READING, request.query_params.get("token", "")
        if reading and (named := await self._holder(linked, session=False)) and named.may("view"):
            is_new = named.may(OWNER) and is_first_visit(home_of(self._gatework))
            return _sign_in(request, cookie, session_of(linked), "/settings" if is_new else "/")
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if scheme:
            secret = bearer.strip() if scheme.lower() == "bearer" else ""
        else:
            secret = request.cookies.get(cookie, "")
        identify = partial(self._holder, secret, session=not scheme)
        # A cookie can be worked out from its token, and one that only captures has no sign-in.
        if not (holder := await identify()) or (holder.role == CAPTURE and not scheme):
            is_page = "text/html" in request.headers.get("accept", "")
            response = failure(request, 401, "no-token", _LINK if is_page else _TOKEN)
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        if not (scheme or reading or request.headers.get("origin")):
            return failure(request, 403, "wrong-origin", _ORIGIN)
        request.state.face = "api" if scheme else "console"
        request.state.holder, request.state.identify = holder, identify
        if not holder.may(role := roles.needed(request.method, request.scope["path"])):
            needs = "run" if role == CAPTURE else role
            words = _ROLE.fill(name=holder.name, has=holder.role, needs=needs)
            words = _OWNERS if role == OWNER else words
            return failure(request, 403, "wrong-role", words)
        return None

    async def _holder(self, secret: str, *, session: bool) -> Holder | None:
        """A named token is looked up each time, so that its removal takes effect at once."""
        if _same(secret, self._session if session else self._token):
            return self._owner
        return token_holder(home_of(self._gatework), secret, session=session) if secret else None


def _is_from_extension(request: Request) -> bool:
    """An extension may send a capture, with a token of its own and never with the cookie."""
    return (
        roles.needed(request.method, request.scope["path"]) == CAPTURE
        and bool(_EXTENSION.fullmatch(request.headers.get("origin", "")))
        and request.headers.get("authorization", "").lower().startswith("bearer ")
    )


def _sign_in(request: Request, cookie: str, session: str, front: str) -> Response:
    query = urlencode([one for one in request.query_params.multi_items() if one[0] != "token"])
    # With two slashes, the path would name another host.
    path = "/" + quote(request.scope["path"].lstrip("/"))
    path = front if path == "/" and not query else path
    response = RedirectResponse(f"{path}?{query}" if query else path, 303)
    response.set_cookie(cookie, session, httponly=True, samesite="strict")
    return response


def _same(given: str, secret: str) -> bool:
    return bool(given) and hmac.compare_digest(given.encode(), secret.encode())


def _limit_of(path: str) -> tuple[int, Phrase]:
    """Return how many megabytes a body may hold, and what to say of a larger one."""
    if path == roles.CAPTURES:
        return CAPTURE_MEGABYTES, _LARGE_PAGE
    return UPLOAD_MEGABYTES if path == "/api/uploads" else BODY_MEGABYTES, _LARGE


def _limited(request: Request, receive: Receive, megabytes: int, too_large: Phrase) -> Receive:
    """Refuse a body as soon as it is declared, or seen, to be too large."""
    declared, most, seen = request.headers.get("content-length", ""), megabytes * 2**20, 0

    async def limited() -> Message:
        nonlocal seen
        if not (declared.isdecimal() and int(declared) > most):
            message = await receive()
            seen += len(message.get("body", b""))
            if seen <= most:
                return message
        raise HTTPException(413, say(too_large, most=megabytes))

    return limited
