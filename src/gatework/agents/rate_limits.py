"""Keeps every process that shares a database within a model server's rate limit.

A caller reserves the next free moment in one short transaction, and waits outside it. Moments are
handed out in one sequence, so a clock that is a little off shifts its own calls and adds none.
"""

import asyncio
import difflib
import math
from collections.abc import Mapping
from urllib.parse import urlsplit

from gatework.agents.providers import PROVIDERS, Endpoint
from gatework.store import Database, now_ms
from gatework.types import Json, Phrase, Refused

_FEWEST_PER_MINUTE = 0.01

_NO_SERVER = Phrase(
    '{name} under [rate_limits] names no server. Write its host in quotes: "api.example.com" = 60.',
    '[rate_limits] 下的 {name} 不是服务器名。请给主机名加上引号："api.example.com" = 60。',
)
_BAD_RATE = Phrase(
    "{name} under [rate_limits] is {value!r}. Use a number of requests per minute, such as 60.",
    "[rate_limits] 下 {name} 的值是 {value!r}。请填写每分钟的请求数，例如 60。",
)
_NO_PROVIDER = Phrase(
    '{name} under [rate_limits] is no provider. Use {near}, or for a host, "{name}:PORT".',
    '[rate_limits] 下的 {name} 不是服务商。请改为 {near}；如果它是主机名，请写成 "{name}:PORT"。',
)


class RateLimits:
    """The table `[rate_limits]`: requests per minute, by provider, host or `host:port`."""

    def __init__(self, db: Database, table: Mapping[str, Json]) -> None:
        self._db = db
        self._limits = {name.lower(): _checked(name, value) for name, value in table.items()}

    def pace(self, place: Endpoint) -> "RateLimiter":
        address = urlsplit(place.address)
        host = address.hostname or ""
        server = f"{host}:{address.port or (443 if address.scheme == 'https' else 80)}"
        named = (name for name in (server, host, place.provider.name) if name in self._limits)
        limit = self._limits.get(next(named, ""))
        return RateLimiter(self._db, server, math.ceil(60_000 / limit) if limit else 0)


class RateLimiter:
    """One server's turns. Without a gap to keep, taking one writes nothing."""

    def __init__(self, db: Database, server: str, gap_ms: int) -> None:
        self._db = db
        self._server = server
        self._gap_ms = gap_ms

    async def turn(self, gap_seconds: float = 0) -> None:
        """Return when one request may be sent. The next is at least `gap_seconds` after it."""
        gap_ms = max(self._gap_ms, round(gap_seconds * 1000))
        while True:
            moment = self._reserve(gap_ms) if gap_ms else self._read()[1]
            if (wait_ms := moment - now_ms()) <= 0:
                return
            await asyncio.sleep(wait_ms / 1000)
            # A pause that began meanwhile voids the reservation.
            if self._read()[1] <= moment:
                return

    def pause(self, seconds: float) -> None:
        """Hold back everyone's requests, as the server asked."""
        with self._db.transaction():
            free, paused = self._read()
            self._write(free, max(paused, now_ms() + int(seconds * 1000)))

    def _reserve(self, gap_ms: int) -> int:
        with self._db.transaction():
            free, paused = self._read()
            moment = max(free, paused, now_ms())
            self._write(moment + gap_ms, paused)
        return moment

    def _read(self) -> tuple[int, int]:
        sql = "SELECT free_ms, paused_ms FROM rate_slots WHERE server = ?"
        row = self._db.one(sql, (self._server,))
        return (row["free_ms"], row["paused_ms"]) if row else (0, 0)

    def _write(self, free_ms: int, paused_ms: int) -> None:
        self._db.execute(
            "INSERT INTO rate_slots (server, free_ms, paused_ms) VALUES (?, ?, ?)"
            " ON CONFLICT (server)"
            " DO UPDATE SET free_ms = excluded.free_ms, paused_ms = excluded.paused_ms",
            (self._server, free_ms, paused_ms),
        )


def _checked(name: str, value: Json) -> float:
    if isinstance(value, dict) or "/" in name:
        raise Refused(_NO_SERVER.fill(name=name))
    if type(value) not in (int, float) or not _FEWEST_PER_MINUTE <= value < math.inf:
        raise Refused(_BAD_RATE.fill(name=name, value=value))
    near = difflib.get_close_matches(name.lower(), PROVIDERS, n=1, cutoff=0.8)
    if near and near != [name.lower()] and name.isalpha():
        raise Refused(_NO_PROVIDER.fill(name=name, near=near[0]))
    return float(value)
