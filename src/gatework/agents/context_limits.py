"""How much of a prompt a user's own server reads: as it tells, or as the prompts that it cut show.

Such servers drop what does not fit and answer as if nothing had happened. Only their count of the
prompt's tokens gives it away. Tokenizers differ by a factor of two and simple servers make counts
up, so a low count proves little until the limit is known.
"""

from typing import NamedTuple

from gatework.agents.history import tokens_read
from gatework.agents.messages import Request
from gatework.agents.providers import Endpoint
from gatework.store import Database, now_ms
from gatework.text import estimate_tokens
from gatework.types import derive_id

_USUAL = [2**power for power in range(10, 18)] + [2000, 4000, 8000, 16_000, 32_000]
_SLACK_TOKENS = 4
# No server reads fewer, so a count below this is made up.
_FEWEST_TOKENS = 1500
# As much as is assumed of a hosted model. More only makes a small model slow and forgetful.
_MOST_TOKENS = 64_000
# Prompts that are made to fit cannot show that the user has given the server more since.
_TRUSTED_MS = 3_600_000


class _Known(NamedTuple):
    tokens: int = 0
    cuts: int = 0
    seen_ms: int = 0

    @property
    def told(self) -> bool:
        return bool(self.tokens) and not self.cuts


class ContextLimit:
    """One model's limit. `chosen` is the setting `context_tokens`; changing it starts afresh."""

    def __init__(self, db: Database, place: Endpoint, chosen: int) -> None:
        self._db = db
        self._place = place
        self._chosen = chosen
        self._key = derive_id(place.address, place.name, chosen, length=32)

    def tokens(self) -> int:
        """Return the context to plan with."""
        known, assumed = self._read(), self._chosen or self._place.provider.context_tokens
        if known.told:
            return min(known.tokens, self._chosen or _MOST_TOKENS)
        # One count may sit on a usual size by chance.
        sure = known.cuts > 1 and now_ms() - known.seen_ms < _TRUSTED_MS
        return min(known.tokens, assumed) if sure else assumed

    def was_passed(self, request: Request, counted: int, told: int) -> bool:
        """Say whether part of the prompt was dropped, and learn from it. 0 stands for unknown."""
        known = self._read()
        if told and (known.tokens, known.cuts) != (told, 0):
            known = self._write(told, 0)
        elif known.tokens and not told and counted > known.tokens + _SLACK_TOKENS:
            known = self._write(0, 0)
        text = " ".join(" ".join([request.system, *(m.text for m in request.messages)]).split())
        estimated = estimate_tokens(text)
        is_low = counted < 0.7 * estimated
        # Ollama drops whole early messages first, and so lands on no telling count.
        may_drop = self._place.is_ollama and len(request.messages) > 1
        if may_drop and 0 < counted < len(text) / 8 and estimated > _FEWEST_TOKENS:
            return True
        if told:
            return (
                counted >= told - _SLACK_TOKENS
                or ((may_drop or not counted) and tokens_read(request) > told)
                # Some of its versions keep only half of the context.
                or (_sits_on(counted, told // 2) and is_low)
            )
        at_known = bool(known.tokens) and _sits_on(counted, known.tokens)
        if at_known or (is_low and any(_sits_on(counted, size) for size in _USUAL)):
            self._write(counted, known.cuts + 1 if at_known else 1)
            return True
        return _FEWEST_TOKENS <= counted < len(text) / 8

    def _read(self) -> _Known:
        sql = "SELECT tokens, cuts, seen_ms FROM context_limits WHERE model = ?"
        return _Known(**self._db.one(sql, (self._key,)) or {})

    def _write(self, tokens: int, cuts: int) -> _Known:
        known = _Known(tokens, cuts, now_ms())
        self._db.execute(
            "INSERT INTO context_limits (model, tokens, cuts, seen_ms) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (model) DO UPDATE"
            " SET tokens = excluded.tokens, cuts = excluded.cuts, seen_ms = excluded.seen_ms",
            (self._key, *known),
        )
        return known


def _sits_on(counted: int, size: int) -> bool:
    return abs(counted - size) <= _SLACK_TOKENS
