"""Which model the user chose, where it is served and which key opens it. No I/O."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath
from urllib.parse import urlsplit

from gatework.types import Phrase, Refused

MODEL_TIMEOUT_SECONDS = 600
COMMAND_TIMEOUT_SECONDS = 300

_NO_MODEL = Phrase(
    "This needs a model, and none is chosen. Pass --model, or run `gatework setup`.",
    "这项操作需要模型，但尚未选择。请加上 --model，或运行 `gatework setup`。",
)
_NO_PROGRAM = Phrase(
    "No program is named. Write --model command:PROGRAM.",
    "没有指定程序。请写成 --model command:PROGRAM。",
)
_BAD_CONTEXT = Phrase(
    "context_tokens must be above 0, or 0 for the default.",
    "context_tokens 必须大于 0；填 0 表示使用默认值。",
)
_NO_KEY = Phrase(
    "{model} needs a key. Set {variable}, or run `gatework setup --model {name} --keep-key`.",
    "{model} 需要密钥。请设置 {variable}，或运行 `gatework setup --model {name} --keep-key`。",
)
_BAD_KEY = Phrase(
    "{variable} holds characters that no key has. Copy the key again.",
    "{variable} 中含有密钥不该有的字符。请重新复制密钥。",
)
_UNKNOWN = Phrase(
    "Unknown model {name!r}. Set --model to PROVIDER:NAME, with one of {providers}; to host, "
    "paste or command:PROGRAM; or give --base-url and the model's name on that server.",
    "无法识别模型 {name!r}。请把 --model 写成 PROVIDER:NAME，其中服务商可选 {providers}；"
    "或写成 host、paste、command:PROGRAM；也可以给出 --base-url 和该服务器上的模型名。",
)
_SECRET_IN_ADDRESS = Phrase(
    "{setting} must not hold a user name, a password or a query. Put the key in {variable}.",
    "{setting} 中不能带用户名、密码或查询参数。请把密钥放在 {variable} 中。",
)
_BAD_ADDRESS = Phrase(
    "{setting} is {address!r}, which is not an address. Write it like http://localhost:8080/v1.",
    "{setting} 的值 {address!r} 不是有效的地址。请写成 http://localhost:8080/v1 这样的形式。",
)


@dataclass(frozen=True)
class Provider:
    """`keys` and `address_variable` name environment variables; `prefixes` claim bare names."""

    name: str
    default_model: str
    keys: tuple[str, ...]
    address: str
    address_variable: str
    context_tokens: int
    prefixes: tuple[str, ...] = ()
    hosted: bool = True


PROVIDERS: dict[str, Provider] = {
    provider.name: provider
    for provider in (
        Provider(
            "deepseek",
            "deepseek-flash",
            ("DEEPSEEK_API_KEY",),
            "https://api.deepseek.com",
            "DEEPSEEK_BASE_URL",
            64_000,
            ("deepseek-",),
        ),
        Provider(
            "qwen",
            "qwen-plus",
            ("DASHSCOPE_API_KEY", "ALIBABA_API_KEY"),
            "https://dashscope.aliyuncs.com/compatible-mode/v1",
            "DASHSCOPE_BASE_URL",
            64_000,
            ("qwen",),
        ),
        Provider(
            "moonshot",
            "kimi-k2.6",
            ("MOONSHOT_API_KEY", "MOONSHOTAI_API_KEY"),
            "https://api.moonshot.cn/v1",
            "MOONSHOT_BASE_URL",
            64_000,
            ("kimi-", "moonshot-"),
        ),
        Provider(
            "openai",
            "gpt-6-luna",
            ("OPENAI_API_KEY",),
            "https://api.openai.com/v1",
            "OPENAI_BASE_URL",
            128_000,
            ("gpt-", "o1", "o3", "o4"),
        ),
        Provider(
            "anthropic",
            "claude-haiku-5-5",
            ("ANTHROPIC_API_KEY",),
            "https://api.anthropic.com",
            "ANTHROPIC_BASE_URL",
            128_000,
            ("claude-",),
        ),
        Provider(
            "google",
            "gemini-3.8-flash",
            ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
            "https://generativelanguage.googleapis.com",
            "GOOGLE_GEMINI_BASE_URL",
            128_000,
            ("gemini-",),
        ),
        Provider(
            "ollama",
            "qwen3",
            ("OLLAMA_API_KEY",),
            "http://localhost:11434/v1",
            "OLLAMA_BASE_URL",
            4096,
            hosted=False,
        ),
    )
}
_SERVER = Provider("server", "", ("GATEWORK_API_KEY",), "", "--base-url", 16_384, hosted=False)
_SCRIPT = Provider("script", "", (), "", "", 128_000, hosted=False)
# Whoever reads a brief needs room for its own work beside it.
_READER = Provider("brief", "", (), "", "", 64_000, hosted=False)


@dataclass(frozen=True)
class ModelChoice:
    """What a run records of its model. It never holds a key."""

    name: str = "offline"
    base_url: str = ""
    context_tokens: int = 0

    @property
    def offline(self) -> bool:
        return self.name == "offline"

    @property
    def script(self) -> str:
        """The file of recorded choices that `script:FILE` names, or nothing."""
        head, _, file = self.name.partition(":")
        return file if head == _SCRIPT.name else ""

    @property
    def briefed(self) -> bool:
        """Whether each turn waits, as a brief, for the user's own agent or chat window."""
        return self.name in ("host", "paste")

    @property
    def command(self) -> str | None:
        """The program that `command:PROGRAM` names."""
        head, _, program = self.name.partition(":")
        return program.strip() if head == "command" else None

    @property
    def served(self) -> bool:
        """Whether a server answers, so that an address and a key apply."""
        return not (self.offline or self.script or self.briefed) and self.command is None

    @property
    def label(self) -> str:
        """The model's full name for a person, without any credentials in its address."""
        if self.offline or self.briefed or self.command is not None:
            return self.name
        if self.script:
            # This flavour of path splits at either kind of slash.
            return f"scripted ({PureWindowsPath(self.script).name})"
        if self.base_url:
            return f"{self.name} at {shown(self.base_url)}"
        provider, name = _named(self.name)
        return f"{provider.name}:{name}" if provider else self.name


@dataclass(frozen=True)
class Endpoint:
    """A choice resolved against the environment. `key_variable` is where the key is, or belongs."""

    provider: Provider
    name: str
    label: str
    address: str
    key_variable: str
    key: str = field(repr=False)

    @property
    def is_ollama(self) -> bool:
        """Many reach it by `--base-url`, at its own port."""
        return self.provider.name == "ollama" or ":11434/" in f"{self.address}/"


def need_model(choice: ModelChoice) -> None:
    if choice.offline:
        raise Refused(_NO_MODEL, code="no-model")


def check_model(choice: ModelChoice, environ: Mapping[str, str]) -> None:
    """Refuse an unknown provider, a bad address or a missing key, without calling anything."""
    if choice.command == "":
        raise Refused(_NO_PROGRAM, code="bad-model")
    if not choice.served:
        return
    if choice.context_tokens < 0:
        raise Refused(_BAD_CONTEXT, code="bad-model")
    found = endpoint(choice, environ)
    _check_address(found.address, found.provider.address_variable, found.key_variable)
    if found.provider.hosted and not found.key:
        raise Refused(
            _NO_KEY.fill(model=found.label, name=choice.name, variable=found.key_variable),
            code="missing-key",
        )
    if not re.fullmatch(r"[ -~]*", found.key):
        raise Refused(_BAD_KEY.fill(variable=found.key_variable), code="bad-key")


def found_keys(environ: Mapping[str, str]) -> list[tuple[str, str]]:
    """Return each provider's key variable that is set, with the model to suggest for it."""
    return [
        (variable, f"{provider.name}:{provider.default_model}")
        for provider in PROVIDERS.values()
        if provider.hosted and (variable := _set_key(provider, environ))
    ]


def key_variable(choice: ModelChoice, environ: Mapping[str, str]) -> dict[str, bool]:
    """Return the variable for the model's key, if it takes one, with whether it needs one."""
    if not choice.served:
        return {}
    found = endpoint(choice, environ)
    return {found.key_variable: found.provider.hosted}


def endpoint(choice: ModelChoice, environ: Mapping[str, str]) -> Endpoint:
    if choice.script:
        return Endpoint(_SCRIPT, choice.script, choice.label, "", "", "")
    if choice.briefed or choice.command is not None:
        return Endpoint(_READER, choice.name, choice.label, "", "", "")
    provider, name = (_SERVER, choice.name) if choice.base_url else _named(choice.name)
    if provider is None or not name.strip():
        raise Refused(
            _UNKNOWN.fill(name=choice.name, providers=", ".join(PROVIDERS)), code="unknown-model"
        )
    address = choice.base_url or environ.get(provider.address_variable) or provider.address
    address = address.strip().rstrip("/").removesuffix("/chat/completions")
    variable = _set_key(provider, environ) or provider.keys[0]
    key = environ.get(variable, "").strip()
    return Endpoint(provider, name, choice.label, address, variable, key)


def preferring(choice: ModelChoice, wanted: str) -> ModelChoice:
    """Take a card's model, unless that would send text to a provider the user did not choose."""
    provider, _ = _named(wanted)
    if provider and not choice.base_url and provider is _named(choice.name)[0]:
        return replace(choice, name=wanted)
    return choice


def shown(address: str) -> str:
    """Return an address without the parts that may hold credentials."""
    return re.split("[?#]", re.sub(r"(^\w+://)?.*@", r"\1", address))[0]


def _named(name: str) -> tuple[Provider | None, str]:
    head, colon, rest = name.partition(":")
    if provider := PROVIDERS.get(head.lower()):
        return provider, rest or provider.default_model
    # `qwen3:8b` is an Ollama tag, and must not be taken for a hosted model.
    claimed = (each for each in PROVIDERS.values() if not colon and name.startswith(each.prefixes))
    return next(claimed, None), name


def _set_key(provider: Provider, environ: Mapping[str, str]) -> str:
    return next((name for name in provider.keys if environ.get(name, "").strip()), "")


def _check_address(address: str, setting: str, key_variable: str) -> None:
    if re.search("[@?#]", address):
        # Runs record the address, so it must hold no secret.
        raise Refused(
            _SECRET_IN_ADDRESS.fill(setting=setting, variable=key_variable), code="bad-address"
        )
    try:
        parts = urlsplit(address)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid or " " in address or not address.isprintable():
        raise Refused(_BAD_ADDRESS.fill(setting=setting, address=address), code="bad-address")
