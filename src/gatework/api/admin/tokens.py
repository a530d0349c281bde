"""Named tokens for the console, each with a role. The record holds only their hashes."""

import hashlib
import hmac
import re
import secrets
from dataclasses import dataclass

from gatework.runtime.home import Home
from gatework.store import now
from gatework.types import Phrase, Refused

# Each role may do all that those before it may.
ROLES = ("view", "run", "approve")
# This one stands beside them. It may only send pages, which `run` and above may do too.
CAPTURE = "capture"
# Whoever started the console. No named token has this role.
OWNER = "owner"

_NAME = re.compile(r"\w(?:[\w.@' -]{0,62}\w)?")
_BAD_NAME = Phrase(
    "{name!r} cannot name a token. Use up to 64 letters and digits, with . @ ' - or spaces inside.",
    "{name!r} 不能用作令牌名称。请使用不超过 64 个文字或数字，中间可含 . @ ' - 或空格。",
)
_BAD_ROLE = Phrase(
    "There is no role {role!r}. Use view, run or approve, or else capture.",
    "没有角色 {role!r}。请使用 view、run、approve 或 capture。",
)
_TAKEN = Phrase(
    "{name} has a token already. To replace it, first use `gatework tokens remove`.",
    "{name} 已有令牌。如需更换，请先用 `gatework tokens remove` 删除。",
)
_UNKNOWN = Phrase(
    "No token is named {name!r}. `gatework tokens list` shows the names.",
    "没有名为 {name!r} 的令牌。可用 `gatework tokens list` 查看。",
)


@dataclass(frozen=True)
class Holder:
    """The person behind a token. Their decisions are recorded under `name`."""

    name: str
    role: str
    created: str = ""

    def may(self, role: str) -> bool:
        if self.role == CAPTURE:
            return role == CAPTURE
        if role == OWNER:
            return not self.created
        return ROLES.index(self.role) >= ROLES.index("run" if role == CAPTURE else role)


def session_of(token: str) -> str:
    """Return a token's cookie. Browsers send it to every port of a host, so it is no token."""
    return hmac.new(token.encode(), b"session", "sha256").hexdigest()


def add_token(home: Home, name: str, role: str) -> str:
    if not _NAME.fullmatch(name):
        raise Refused(_BAD_NAME.fill(name=name))
    if role not in (*ROLES, CAPTURE):
        raise Refused(_BAD_ROLE.fill(role=role))
    token = f"gw_{secrets.token_urlsafe(32)}"
    # Reviewers are matched whatever their case, so two names may not differ by case alone.
    added = home.db.execute(
        "INSERT INTO console_tokens"
        " (folded_name, name, role, token_hash, session_hash, created)"
        " VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        (name.casefold(), name, role, _hash(token), _hash(session_of(token)), now()),
    )
    if not added:
        raise Refused(_TAKEN.fill(name=name), code="exists")
    return token


def renew_capture_token(home: Home, name: str) -> str:
    """Make a token for a browser. It replaces that browser's last one, but never a person's."""
    with home.db.transaction():
        sql = "DELETE FROM console_tokens WHERE folded_name = ? AND role = ?"
        home.db.execute(sql, (name.casefold(), CAPTURE))
        return add_token(home, name, CAPTURE)


def tokens(home: Home) -> list[Holder]:
    sql = "SELECT name, role, created FROM console_tokens ORDER BY created"
    return [Holder(**row) for row in home.db.query(sql)]


def remove_token(home: Home, name: str) -> None:
    sql, db = "DELETE FROM console_tokens WHERE folded_name = ?", home.db
    if not (_NAME.fullmatch(name) and db.execute(sql, (name.casefold(),))):
        message = _UNKNOWN.fill(name=name)
        raise Refused(message, code="unknown-token")


def token_holder(home: Home, secret: str, *, session: bool = False) -> Holder | None:
    """Return whose token this is, or with `session`, whose cookie."""
    column = "session_hash" if session else "token_hash"
    sql = f"SELECT name, role, created FROM console_tokens WHERE {column} = ?"
    row = home.db.one(sql, (_hash(secret),))
    return Holder(**row) if row else None


def _hash(secret: str) -> str:
    # A token is 256 random bits, so it needs neither salt nor a slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()
