"""What a server's failure means, and what the user can do about it. No I/O."""

import re
from typing import Literal, TypeAlias

from gatework.agents.messages import ContextTooSmall, Request
from gatework.agents.providers import Endpoint, shown
from gatework.text import estimate_tokens
from gatework.types import GateworkError, Halt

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
    """A call brought no response. `kind` is set where the client already knows it."""

    def __init__(
        self,
        said: str,
        *,
        status: int = 0,
        codes: str = "",
        kind: Kind | None = None,
        retry_after_seconds: float | None = None,
    ) -> None:
        super().__init__(status)
        self.said = said
        self.status = status
        self.words = f"{said} {codes}".lower()
        self.kind = kind or _kind(status, self.words)
        self.retry_after_seconds = retry_after_seconds


def broke_off() -> ServerFailure:
    return ServerFailure("its answer broke off", kind="busy")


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
    said = failure.said.replace(place.key, "[key]") if place.key else failure.said
    said = " ".join("".join(c if c.isprintable() else " " for c in said).split())[:_SHOWN_CHARS]
    cause = ": ".join(str(part) for part in (failure.status, said.rstrip(".")) if part)
    model, address, setting = place.label, shown(place.address), place.provider.address_variable
    match failure.kind:
        case "context":
            return ContextTooSmall(model, cause)
        case "key":
            remedy = f"{'Check' if place.key else 'Set'} {place.key_variable}"
            if place.provider.name in ("qwen", "moonshot"):
                remedy += f"; for a key issued outside mainland China, also set {setting}"
            return Halt(f"{model} refused access ({cause}). {remedy}.", code="bad-key")
        case "balance":
            return Halt(
                f"The account behind {place.key_variable} has no balance for {model} ({cause}). "
                "Top it up, or choose another --model.",
                code="no-balance",
            )
        case "region":
            return Halt(
                f"{model} is not offered where you are ({cause}). Choose another --model.",
                code="region",
            )
        case "model":
            return Halt(
                f"{address} has no model {place.name!r} ({cause}). {_finding_the_model(place)}.",
                code="unknown-model",
            )
        case "unreachable":
            return Halt(
                f"Cannot reach {address} ({cause}). "
                f"Check that the server is running, the network, and {setting}.",
                code="unreachable",
            )
        case "garbled":
            return GateworkError(
                f"{address} did not answer as a model server does ({cause}). Check {setting}.",
                code="bad-server",
            )
        case "rejected":
            return GateworkError(
                f"{model} rejected the request ({cause}). Try another --model.", code="rejected"
            )
        case "busy" | "timeout":
            return GateworkError(
                f"{model} is busy or failing ({cause}). Try again later, or lower the concurrency.",
                code="model-busy",
            )


def _finding_the_model(place: Endpoint) -> str:
    remedy = f"Check --model, and {place.provider.address_variable}"
    if place.provider.name not in ("anthropic", "google"):
        remedy += ", which usually ends in /v1"
    if place.provider.name == "ollama":
        remedy += f"; or run `ollama pull {place.name}`"
    return remedy


def was_cut(request: Request, input_tokens: int) -> bool:
    """Say whether the server's count shows that it dropped part of the prompt.

    Tokenizers differ by a factor of two and simple servers report made-up counts, so a low count
    alone proves little. It must sit on a usual context size, or be less than any tokenizer gives.
    """
    text = " ".join(" ".join([request.system, *(m.text for m in request.messages)]).split())
    if any(abs(input_tokens - window) <= 4 for window in _WINDOWS):
        return input_tokens < 0.7 * estimate_tokens(text)
    return 1500 <= input_tokens < len(text) / 8
