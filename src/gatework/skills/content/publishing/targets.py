"""Where a platform's posts go, as `[skills.content.targets.PLATFORM]` says."""

import hashlib
import json
from collections.abc import Mapping
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from gatework import Phrase, Refused
from gatework.skills.content.publishing.platforms import explain

_BAD = Phrase(
    "Correct [skills.content.targets.{platform}] in gatework.toml: {why}.",
    "请修改 gatework.toml 中的 [skills.content.targets.{platform}]：{why}。",
)
_KINDS = Phrase(
    "it must be a table whose `kind` is outbox, webhook or mastodon",
    "它应是一个表，`kind` 为 outbox、webhook 或 mastodon",
)
_PLAIN = Phrase(
    "a secret is sent only over https, or to this computer",
    "密钥只能通过 https 发送，或发送到本机",
)
_BAD_ADDRESS = Phrase(
    "give an address that begins with https:// and holds no password",
    "请给出以 https:// 开头且不含密码的地址",
)
_BAD_VARIABLE = Phrase(
    "give the name of an environment variable in capitals, not its value",
    "请给出大写的环境变量名，而不是它的值",
)


def _address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
        raise ValueError(_BAD_ADDRESS)
    return url


def _variable(name: str) -> str:
    if not (name.isidentifier() and name.isupper()):
        raise ValueError(_BAD_VARIABLE)
    return name


_Address = Annotated[str, AfterValidator(_address)]
_Variable = Annotated[str, AfterValidator(_variable)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class OutboxTarget(_Table):
    kind: Literal["outbox"] = "outbox"
    folder: str = ""


class WebhookTarget(_Table):
    kind: Literal["webhook"]
    url: _Address
    lookup: _Address = ""
    secret_env: _Variable = ""


class MastodonTarget(_Table):
    kind: Literal["mastodon"]
    url: _Address
    token_env: _Variable = "MASTODON_TOKEN"
    visibility: Literal["public", "unlisted", "private", "direct"] = "public"


Target = OutboxTarget | WebhookTarget | MastodonTarget
_TABLES: dict[str, type[Target]] = {
    "outbox": OutboxTarget,
    "webhook": WebhookTarget,
    "mastodon": MastodonTarget,
}


def target_of(settings: Mapping[str, Any], platform: str) -> Target:
    tables = settings.get("targets", {})
    table = tables.get(platform, {}) if isinstance(tables, Mapping) else None
    why: Phrase | str = _KINDS
    if isinstance(table, Mapping):
        kind = str(table.get("kind", "" if "url" in table else "outbox"))
        try:
            if kind in _TABLES:
                target = _TABLES[kind].model_validate(table)
                if not _exposes_secret(target):
                    return target
                why = _PLAIN
        except ValidationError as error:
            why = explain(error)
    raise Refused(_BAD.fill(platform=platform, why=why), code="bad-target")


def described(target: Target) -> dict[str, str]:
    """Return what an approval is bound to. A webhook's path is often its secret, so is hashed."""
    if isinstance(target, WebhookTarget):
        return {"kind": target.kind, "url": origin(target.url), "hash": fingerprint(target.url)}
    return target.model_dump(exclude={"token_env"})


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def fingerprint(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]


def _exposes_secret(target: Target) -> bool:
    if isinstance(target, MastodonTarget):
        urls = [target.url]
    else:
        secret = isinstance(target, WebhookTarget) and target.secret_env
        urls = [target.url, target.lookup] if isinstance(target, WebhookTarget) and secret else []
    return any(
        one.scheme == "http" and one.hostname not in ("localhost", "127.0.0.1", "::1")
        for one in map(urlsplit, urls)
    )
