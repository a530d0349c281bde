"""`http.request`."""

from dataclasses import dataclass, field
from json import dumps
from typing import Literal, TypeAlias

from gatework.plugins.builtin.privileges import Scalar, Seconds, act, as_written, unusable
from gatework.plugins.context import Context, step_of
from gatework.plugins.definition import plugin
from gatework.plugins.policy import secrets
from gatework.types import Draft, Json, Phrase, Refused

Method: TypeAlias = Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"]
_TWO_BODIES = Phrase(
    "A request has one body. Give `json` or `body`, not both.",
    "一个请求只能有一个请求体。`json` 和 `body` 只能给出其一。",
)
_NO_ADDRESS = Phrase(
    "{url!r:.80} is not an address: {error}. Mend `url`.",
    "{url!r:.80} 不是地址：{error}。请修正 `url`。",
)
_NOT_HTTP = Phrase(
    "{url!r:.80} is no http or https address. Give one that is.",
    "{url!r:.80} 不是 http 或 https 地址。请给出这样的地址。",
)
_HAS_LOGIN = Phrase(
    "The address holds a login. Send it in a header, as {secret: NAME}.",
    "地址中含有登录信息。请改放在请求头中，写成 {secret: NAME}。",
)


@dataclass(frozen=True)
class Response:
    state: str
    status: int | None = None
    headers: dict[str, str] = field(default_factory=dict)
    text: str = ""
    json: Json = None
    cut: bool = False


@plugin("http.request")
async def request(
    ctx: Context,
    url: str,
    method: Method = "GET",
    query: dict[str, Scalar] | None = None,
    headers: dict[str, Json] | None = None,
    json: Json = None,
    body: str = "",
    timeout_seconds: Seconds = 30,
    check: bool = True,
) -> Response:
    """Send a request. It is a proposal, unless it is a GET with no body and no secret."""
    url, sent = (
        _address(url, query),
        secrets.checked(headers or {}, as_written(step_of(ctx), "headers")),
    )
    if json is not None:
        if body:
            raise Refused(_TWO_BODIES)
        body = dumps(json, ensure_ascii=False)
        if "content-type" not in map(str.lower, sent):
            sent["Content-Type"] = "application/json"
    plain = method == "GET" and not body and not secrets.names_in(sent)
    change = {"method": method, "url": url, "headers": sent, "body": body}
    draft = Draft(
        "http", f"{method} {url}", change | {"timeout_seconds": timeout_seconds, "follow": plain}
    )
    permission = "read" if plain else step_of(ctx).services.allow.request(method, url)
    done = await act(step_of(ctx), draft, permission, Response)
    if check and done.status is not None and ((failed := done.status >= 300) or done.cut):
        raise unusable(draft, done.state, done.status if failed else None, done.text[:300])
    return done


def _address(url: str, query: dict[str, Scalar] | None) -> str:
    """Return the address as it will be sent, so that rules and reviewers see the same."""
    import httpx2

    try:
        address = httpx2.URL(url).copy_merge_params(query) if query else httpx2.URL(url)
    except (httpx2.InvalidURL, ValueError) as error:
        raise Refused(_NO_ADDRESS.fill(url=url, error=error)) from error
    if address.scheme not in ("http", "https") or not address.host:
        raise Refused(_NOT_HTTP.fill(url=url))
    if address.userinfo:
        raise Refused(_HAS_LOGIN)
    return str(address)
