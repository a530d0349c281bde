"""Named tokens for the console, each with a role. The record holds only their hashes."""

import hashlib
import hmac
import re
import secrets
from dataclasses import dataclass

from gatework.api.runs.control import Base
from gatework.store import now
from gatework.types import Phrase, Refused

# Each role may do all that those before it may.
ROLES = ("view", "run", "approve")

_NAME = re.compile(r"\w(?:[\w.@' -]{0,62}\w)?")
_BAD_NAME = Phrase(
    "{name!r} cannot name a token. Use up to 64 letters and digits, with . @ ' - or spaces inside.",
    "{name!r} 不能用作令牌名称。请使用不超过 64 个文字或数字，中间可含 . @ ' - 或空格。",
)
_BAD_ROLE = Phrase(
    "There is no role {role!r}. Use view, run or approve.",
    "没有角色 {role!r}。请使用 view、run 或 approve。",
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
        return ROLES.index(self.role) >= ROLES.index(role)


def session_of(token: str) -> str:
    """Return a token's cookie. Browsers send it to every port of a host, so it is no token."""
    return hmac.new(token.encode(), b"session", "sha256").hexdigest()


class Tokens(Base):
    async def add_token(self, name: str, role: str) -> str:
        """Make a token for a person and return it. It cannot be shown again."""
        language = self.settings.lang or "en"
        if not _NAME.fullmatch(name):
            raise Refused(_BAD_NAME.say(language, name=name))
        if role not in ROLES:
            raise Refused(_BAD_ROLE.say(language, role=role))
        token = f"gw_{secrets.token_urlsafe(32)}"
        # Reviewers are matched whatever their case, so two names may not differ by case alone.
        added = self._runner.services.db.execute(
            "INSERT INTO console_tokens"
            " (folded_name, name, role, token_hash, session_hash, created)"
            " VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            (name.casefold(), name, role, _hash(token), _hash(session_of(token)), now()),
        )
        if not added:
            raise Refused(_TAKEN.say(language, name=name), code="exists")
        return token

    async def tokens(self) -> list[Holder]:
        """Return who has a token, oldest first."""
        sql = "SELECT name, role, created FROM console_tokens ORDER BY created"
        return [Holder(**row) for row in self._runner.services.db.query(sql)]

    async def remove_token(self, name: str) -> None:
        """End a token, and every browser's sign-in with it, in all consoles at once."""
        sql, db = "DELETE FROM console_tokens WHERE folded_name = ?", self._runner.services.db
        if not (_NAME.fullmatch(name) and db.execute(sql, (name.casefold(),))):
            message = _UNKNOWN.say(self.settings.lang or "en", name=name)
            raise Refused(message, code="unknown-token")

    async def token_holder(self, secret: str, *, session: bool = False) -> Holder | None:
        """Return whose token this is, or with `session`, whose cookie."""
        column = "session_hash" if session else "token_hash"
        sql = f"SELECT name, role, created FROM console_tokens WHERE {column} = ?"
        row = self._runner.services.db.one(sql, (_hash(secret),))
        return Holder(**row) if row else None


def _hash(secret: str) -> str:
    # A token is 256 random bits, so it needs neither salt nor a slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()
