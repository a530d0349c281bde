"""What a server's failure means, and what the user can do about it. No I/O."""

import re
from typing import Literal, TypeAlias

from gatework.agents import server_errors_messages as messages
from gatework.agents.messages import ContextTooSmall, Request
from gatework.agents.providers import Endpoint, shown
from gatework.text import estimate_tokens
from gatework.types import GateworkError, Halt, Phrase, joined, phrase_of

Kind: TypeAlias = Literal[
    "unreachable",
    "timeout",
    "garbled",
    "key",
    "balance",
    "region",
    "model",
    "context",
    "busy",
    "rejected",
]

# Finish reasons by which DeepSeek and OpenRouter say, with status 200, that an answer is partial.
BROKEN_OFF = ("insufficient_system_resource", "aborted", "error")

_BALANCE = re.compile(
    r"insufficient[_ ](quota|balance|credit)|credit balance|arrearage|current_quota|freetieronly"
    r"|余额不足|欠费"
)
# Qwen words its limit on tokens per minute as OpenAI words an empty account, but for this link.
_TOKENS_A_MINUTE = "#token-limit"
_KEY = re.compile(r"api[_ ]key[_ ](not valid|invalid|expired)|(invalid|incorrect)[_ ]api[_ ]key")
_REGION = re.compile(r"unsupported_country|location is not supported")
_MODEL = re.compile(
    r"model[_ ]not[_ ](found|exist)|(unknown|invalid|no such) model"
    r"|model\b[^,;]{0,80}(not found|does not exist)|supported api model names"
)
_CONTEXT = re.compile(
    r"context[_ ](length|size|window)|(prompt|input) (is )?too long|too many tokens"
    r"|range of input length|model token limit|input token count|maximum (prompt|input) length"
)
_SHOWN_CHARS = 200
_WINDOWS = [2**power for power in range(10, 18)] + [2000, 4000, 8000, 16_000, 32_000]


class ServerFailure(Exception):
    """A call brought no response. `kind` is set where the client already knows it.

    `clues` is what the server said, with its codes, for telling failures apart.
    """

    def __init__(
        self,
        said: Phrase | str,
        *,
        status: int = 0,
        codes: str = "",
        kind: Kind | None = None,
        retry_after_seconds: float | None = None,
    ) -> None:
        super().__init__(status)
        self.said = phrase_of(said)
        self.status = status
        self.clues = f"{self.said.en} {codes}".lower()
        self.kind = kind or _kind(status, self.clues)
        self.retry_after_seconds = retry_after_seconds


def broke_off() -> ServerFailure:
    return ServerFailure(messages.BROKE_OFF, kind="busy")


def _kind(status: int, words: str) -> Kind:
    if _TOKENS_A_MINUTE in words:
        return "busy"
    if status == 402 or _BALANCE.search(words):
        return "balance"
    if _REGION.search(words):
        return "region"
    if status in (401, 403) or _KEY.search(words):
        return "key"
    if status == 429:
        return "busy"
    if status == 413 or _CONTEXT.search(words):
        return "context"
    if status in (404, 405) or _MODEL.search(words):
        return "model"
    if 300 <= status < 400:
        return "garbled"
    return "busy" if status in (0, 408, 409) or (status >= 500 and status != 501) else "rejected"


def explain(failure: ServerFailure, place: Endpoint) -> GateworkError:
    """Return the error to raise: one line, with the setting to change and without the key."""
    said = (_one_line(one, failure.status, place.key) for one in (failure.said.en, failure.said.zh))
    cause = Phrase(*said)
    fields = {
        "model": place.label,
        "name": place.name,
        "address": shown(place.address),
        "setting": place.provider.address_variable,
        "variable": place.key_variable,
        "cause": cause,
    }
    match failure.kind:
        case "context":
            return ContextTooSmall(place.label, cause)
        case "key":
            remedy = _mending_the_key(place).fill(**fields)
            return Halt(messages.REFUSED.fill(**fields, remedy=remedy), code="bad-key")
        case "balance":
            return Halt(messages.NO_BALANCE.fill(**fields), code="no-balance")
        case "region":
            return Halt(messages.REGION.fill(**fields), code="region")
        case "model":
            remedy = _finding_the_model(place).fill(**fields)
            return Halt(messages.NO_MODEL.fill(**fields, remedy=remedy), code="unknown-model")
        case "unreachable":
            return Halt(messages.UNREACHABLE.fill(**fields), code="unreachable")
        case "garbled":
            return GateworkError(messages.GARBLED.fill(**fields), code="bad-server")
        case "rejected":
            return GateworkError(messages.REJECTED.fill(**fields), code="rejected")
        case "busy" | "timeout":
            return GateworkError(messages.BUSY.fill(**fields), code="model-busy")


def _one_line(said: str, status: int, key: str) -> str:
    said = said.replace(key, "[key]") if key else said
    said = " ".join("".join(c if c.isprintable() else " " for c in said).split())[:_SHOWN_CHARS]
    return ": ".join(str(part) for part in (status, said.rstrip(".")) if part)


def _mending_the_key(place: Endpoint) -> Phrase:
    remedy = messages.CHECK_KEY if place.key else messages.SET_KEY
    by_region = place.provider.name in ("qwen", "moonshot")
    return joined([remedy, messages.KEY_FROM_ABROAD]) if by_region else remedy


def _finding_the_model(place: Endpoint) -> Phrase:
    if place.provider.name in ("anthropic", "google"):
        return messages.CHECK_MODEL
    pull = messages.OLLAMA_PULL if place.provider.name == "ollama" else ""
    return joined([messages.CHECK_MODEL_AND_V1, pull])


def was_cut(request: Request, input_tokens: int) -> bool:
    """Say whether the server's count shows that it dropped part of the prompt.

    Tokenizers differ by a factor of two and simple servers report made-up counts, so a low count
    alone proves little. It must sit on a usual context size, or be less than any tokenizer gives.
    """
    text = " ".join(" ".join([request.system, *(m.text for m in request.messages)]).split())
    if any(abs(input_tokens - window) <= 4 for window in _WINDOWS):
        return input_tokens < 0.7 * estimate_tokens(text)
    return 1500 <= input_tokens < len(text) / 8
