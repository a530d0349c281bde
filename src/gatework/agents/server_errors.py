"""What a server's failure means, and what the user can do about it. No I/O."""

import re
from typing import Literal, TypeAlias

from gatework.agents import server_errors_messages as messages
from gatework.agents.messages import ContextTooSmall, Filtered
from gatework.agents.providers import Endpoint, shown
from gatework.types import GateworkError, Halt, Phrase, joined, phrase_of

Kind: TypeAlias = Literal[
    "unreachable",
    "garbled",
    "key",
    "balance",
    "region",
    "model",
    "context",
    "filtered",
    "limited",
    "busy",
    "rejected",
]

# Finish reasons by which DeepSeek and OpenRouter say, with status 200, that an answer is partial.
BROKEN_OFF = ("insufficient_system_resource", "aborted", "error")

# What Pydantic AI's classes of error do not tell apart, by what the server says. The first counts.
# English only: patterns for servers' words.
_SAID: dict[Kind, str] = {
    # Qwen gives its limit on tokens a minute OpenAI's code for an empty account.
    "limited": "#token-limit|(?<!free )allocated quota exceeded",
    # Qwen's two codes; tokens or requests a day; Kimi by --base-url; relays.
    "balance": r"arrearage|freetieronly|\b[rt]pd\b|exceeded_current_quota|余额不足|欠费"
    r"|insufficient[_ ](account )?(quota|balance|credit)|credit balance",
    "region": "unsupported_country|location is not supported|request not allowed",
    "filtered": "content_filter|data_?inspection_?failed|content exists risk",
    # OpenAI's 429 for one request that is over a whole minute's tokens.
    "context": "request too large for",
}
# Many servers give these causes no status of their own.
_SAID_OF_A_REQUEST: dict[Kind, str] = {
    "key": r"api[_ ]key[_ ](not valid|invalid|expired)|(invalid|incorrect)[_ ]api[_ ]key",
    "context": r"context[_ ](length|size|window)|(prompt|input|token length) (is )?too long"
    r"|too many tokens|range of input length|model token limit|exceeds the model specification"
    r"|input token count|maximum (prompt|input) length",
    "model": r"model[_ ]not[_ ](found|exist)|(unknown|invalid|no such) model"
    r"|model\b[^,;]{0,80}(not found|does not exist)|supported api model names",
}
# Gemini names the quota only after some 250 characters.
_SHOWN_CHARS = 400


class ServerFailure(Exception):
    """A call brought no response. `kind` is what the client takes it for.

    `clues` is what the server said, with its codes, for telling failures apart.
    """

    def __init__(
        self,
        said: Phrase | str,
        *,
        kind: Kind,
        status: int = 0,
        codes: str = "",
        retry_after_seconds: float | None = None,
    ) -> None:
        super().__init__(status)
        self.said = phrase_of(said)
        self.status = status
        self.clues = f"{self.said.en} {codes}".lower()
        self.kind = _refined(kind, self.clues) if status else kind
        self.retry_after_seconds = retry_after_seconds


def broke_off() -> ServerFailure:
    return ServerFailure(messages.BROKE_OFF, kind="busy")


def _refined(kind: Kind, words: str) -> Kind:
    vague = kind in ("rejected", "busy", "model")
    patterns = [*_SAID.items(), *(_SAID_OF_A_REQUEST.items() if vague else ())]
    return next((meant for meant, pattern in patterns if re.search(pattern, words)), kind)


def cause_of(failure: ServerFailure, place: Endpoint) -> Phrase:
    """Return what the server said, on one line and without the key."""
    said = (failure.said.en, failure.said.zh)
    return Phrase(*(_one_line(one, failure.status, place.key) for one in said))


def explain(failure: ServerFailure, place: Endpoint) -> GateworkError:
    """Return the error to raise: one line, with the setting to change and without the key."""
    cause = cause_of(failure, place)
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
        case "limited":
            return Halt(messages.LIMITED.fill(**fields), code="model-busy")
        case "filtered":
            return Filtered(place.label, cause)
        case "rejected":
            return GateworkError(messages.REJECTED.fill(**fields), code="rejected")
        case "busy":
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
