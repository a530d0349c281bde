"""Settings: flags first, then the environment, then `gatework.toml` in the home."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path

from gatework.agents import COMMAND_TIMEOUT_SECONDS, MODEL_TIMEOUT_SECONDS, PROVIDERS, ModelChoice
from gatework.evidence import ENTAILMENT_MODEL, Entailment
from gatework.library import EMBEDDING_MODEL, Embedding
from gatework.plugins.judge_choice import JudgeChoice
from gatework.plugins.mcp import Server, parse_servers
from gatework.plugins.registry.skills import VERIFIER
from gatework.sources.browser import BrowserSettings
from gatework.store import write_atomically
from gatework.system.files import absolute, read_text
from gatework.types import Json, Language, Phrase, Refused

_FILE = "gatework.toml"
TRUTH = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0"), False)
_NO_SETTING = Phrase(
    "There is no setting {name!r}{where}. Use {names}.",
    "没有 {name!r} 这项设置{where}。请使用 {names}。",
)
_IN_FILE = Phrase("{name} in {file}", "{file} 中的 {name}")
_NO_MODEL = Phrase(
    "A base URL is set, but no model. Name one on that server with --model.",
    "设置了服务地址，但没有指定模型。请用 --model 指定该服务上的模型。",
)
_NO_JUDGE = Phrase(
    "verifier_base_url is set, but no judge. Name one on that server with --verifier-model.",
    "设置了 verifier_base_url，但没有指定核查模型。请用 --verifier-model 指定该服务上的模型。",
)
_OWN_SETTING = Phrase(
    "{where} has a setting of its own. Use verifier_model.",
    "{where} 有专门的设置。请使用 verifier_model。",
)
_BAD_MODEL = Phrase(
    "{where} is {name!r}. Name a model in quotes, or remove the line.",
    "{where} 的值是 {name!r}。请在引号中写出模型名，或删除这一行。",
)
_BAD_TOML = Phrase(
    "{path} is not valid TOML: {error}. Mend that line; a Windows path goes in 'single quotes'.",
    "{path} 不是有效的 TOML：{error}。请修正那一行；Windows 路径要放在 '单引号' 中。",
)
_BAD_LANGUAGE = Phrase(
    "{where} is {value!r}. Use en or zh.", "{where} 的值是 {value!r}。请使用 en 或 zh。"
)
_BAD_FLAG = Phrase(
    "{where} is {value!r}. Use true or false.", "{where} 的值是 {value!r}。请使用 true 或 false。"
)
_BAD_TABLE = Phrase(
    "{where} is {value!r}. Write it as a [{name}] table in {file}.",
    "{where} 的值是 {value!r}。请在 {file} 中写成 [{name}] 表。",
)
_BAD_NUMBER = Phrase(
    "{where} is {value!r}. Use a whole number, {least} or more, of up to nine digits.",
    "{where} 的值是 {value!r}。请使用不小于 {least}、最多九位的整数。",
)
_BAD_TEXT = Phrase(
    "{where} is {value!r}. Use text in quotes.", "{where} 的值是 {value!r}。请使用带引号的文本。"
)
_WHERE = Phrase(" in {file}", "（见 {file}）")
_UNDER_AGENTS = Phrase("{agent} under [agents] in {file}", "{file} 中 [agents] 下的 {agent}")


@dataclass(frozen=True)
class Settings:
    """Each can also be set as `GATEWORK_<NAME>`. `model` is empty until the user has chosen."""

    home: Path
    model: str = ""
    base_url: str = ""
    verifier_model: str = ""
    verifier_base_url: str = ""
    entailment_model: str = ENTAILMENT_MODEL
    lang: Language | None = None
    vault: str = ""
    concurrency: int = 8
    context_tokens: int = 0
    command_timeout_seconds: int = COMMAND_TIMEOUT_SECONDS
    relayed_approval: bool = True
    browser: str = ""
    browser_everyday: bool = False
    browser_cdp: str = ""
    allow_private: bool = False
    database_url: str = field(default="", repr=False)
    temporal_address: str = ""
    temporal_namespace: str = "default"
    temporal_api_key: str = field(default="", repr=False)
    temporal_tls: bool = False
    temporal_tls_ca: str = ""
    temporal_tls_cert: str = ""
    temporal_tls_key: str = ""
    machine: str = ""
    rate_limits: Mapping[str, Json] = field(default_factory=dict)
    media: Mapping[str, str] = field(default_factory=dict)
    agents: Mapping[str, str] = field(default_factory=dict)
    mcp: Mapping[str, Json] = field(default_factory=dict, repr=False)
    allow: Mapping[str, Json] = field(default_factory=dict)
    gate: Mapping[str, Json] = field(default_factory=dict)
    skills: Mapping[str, Json] = field(default_factory=dict, repr=False)
    model_timeout_seconds: int = MODEL_TIMEOUT_SECONDS
    kept_keys: str = ""
    embedding_model: str = EMBEDDING_MODEL
    notify: str = field(default="", repr=False)
    notify_done: bool = False
    console_folders: str = ""

    @classmethod
    def load(cls, flags: Mapping[str, Json], environ: Mapping[str, str]) -> "Settings":
        home = absolute(flags.get("home") or environ.get("GATEWORK_HOME") or "~/.gatework")
        saved = _read(home / _FILE)
        defaults = {one.name: getattr(cls(home), one.name) for one in fields(cls)[1:]}
        for name in {*flags, *saved} - {*defaults, "home"}:
            near = difflib.get_close_matches(name, defaults, n=1) or list(defaults)
            where = _WHERE.fill(file=home / _FILE) if name in saved else ""
            raise Refused(_NO_SETTING.fill(name=name, where=where, names=", ".join(near)))
        values = {}
        for name, default in defaults.items():
            variable = f"GATEWORK_{name.upper()}"
            offered: dict[Phrase | str, Json] = {
                f"--{name.replace('_', '-')}": flags.get(name),
                variable: environ.get(variable) or None,
                _IN_FILE.fill(name=name, file=home / _FILE): saved.get(name),
            }
            for where, value in offered.items():
                if value is not None:
                    values[name] = _checked(name, value, default, where)
                    break
        return cls(home, **values)

    @property
    def file(self) -> Path:
        return self.home / _FILE

    @property
    def database(self) -> Path:
        return self.home / "gatework.db"

    def model_choice(self) -> ModelChoice:
        if self.base_url and not self.model:
            raise Refused(_NO_MODEL)
        if self.model in ("", "offline"):
            return ModelChoice()
        return ModelChoice(self.model, self._address_of(self.model), self.context_tokens)

    def judge_choice(self) -> JudgeChoice:
        """Return the judge: the writer's model, unless `verifier_model` names another."""
        name, address = self.verifier_model, self.verifier_base_url
        if address and not name:
            raise Refused(_NO_JUDGE)
        if not name:
            return JudgeChoice(self.model_choice())
        if name == "offline":
            return JudgeChoice(ModelChoice(), named=True)
        address = address or self._address_of(name)
        shared = address.rstrip("/") == self.base_url.rstrip("/")
        tokens = self.context_tokens if shared and (address or name == self.model) else 0
        own_server = bool(address) and not shared
        return JudgeChoice(ModelChoice(name, address, tokens), named=True, own_server=own_server)

    def agent_models(self) -> dict[str, ModelChoice]:
        """Return the models that `[agents]` gives to single agents, by the agent's name."""
        models = {}
        for agent, name in self.agents.items():
            where = _UNDER_AGENTS.fill(agent=agent, file=self.file)
            if agent.casefold() == VERIFIER.stem:
                raise Refused(_OWN_SETTING.fill(where=where))
            if not isinstance(name, str) or name.strip() in ("", "offline"):
                raise Refused(_BAD_MODEL.fill(where=where, name=name))
            address = self._address_of(name)
            tokens = self.context_tokens if address or name == self.model else 0
            models[agent] = ModelChoice(name, address, tokens)
        return models

    def _address_of(self, model: str) -> str:
        # Beside a base URL, a name such as qwen3 must not be guessed to mean a hosted service.
        hosted = model != self.model and model.partition(":")[0].lower() in PROVIDERS
        return "" if hosted or not ModelChoice(model).served else self.base_url

    def entailment(self) -> Entailment | None:
        """Return the entailment model, not yet loaded, unless it is off or its extra is missing."""
        wanted = self.entailment_model.lower() not in ("", "off") and Entailment.installed()
        return Entailment(self.entailment_model) if wanted else None

    def embedding(self) -> Embedding | None:
        """The same, for the model that searches by meaning."""
        wanted = self.embedding_model.lower() not in ("", "off") and Entailment.installed()
        return Embedding(self.embedding_model) if wanted else None

    def of_skill(self, skill: str) -> Mapping[str, Json]:
        """Return the table `[skills.NAME]`, which only that skill reads."""
        table: Mapping[str, Json] = _checked("skills.NAME", self.skills.get(skill, {}), {}, skill)
        return table

    def servers(self) -> dict[str, Server]:
        return parse_servers(self.mcp)

    def browser_settings(self) -> BrowserSettings:
        profile = self.home / "browser"
        return BrowserSettings(profile, self.browser, self.browser_everyday, self.browser_cdp)

    def save(self, **changes: Json) -> None:
        """Write `changes` to the file, keeping its comments. An empty value removes a setting.

        A name with dots, such as `skills.site.to`, is one within a table.
        """
        import tomlkit

        document = tomlkit.parse(read_text(self.file) if self.file.exists() else "")
        for name, value in changes.items():
            *tables, last = name.split(".")
            is_empty = value in (None, "", {})
            table: Json = document
            for one in tables:
                table = table.get(one, {}) if is_empty else table.setdefault(one, {})
            if is_empty:
                table.pop(last, None)
            else:
                table[last] = value
        write_atomically(self.file, tomlkit.dumps(document).encode())


# What a workflow's input may take its value from.
SETTING_NAMES = frozenset({*(one.name for one in fields(Settings)), "file", "database"})


def _read(path: Path) -> dict[str, Json]:
    if not path.is_file():
        return {}
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise Refused(_BAD_TOML.fill(path=path, error=error)) from error


def _checked(name: str, value: Json, default: Json, where: Phrase | str) -> Json:
    if name == "lang":
        if value not in ("en", "zh", ""):
            raise Refused(_BAD_LANGUAGE.fill(where=where, value=value))
        return value or None
    if isinstance(default, bool):
        if str(value).lower() not in TRUTH:
            raise Refused(_BAD_FLAG.fill(where=where, value=value))
        return TRUTH[str(value).lower()]
    if isinstance(default, dict):
        if not isinstance(value, dict):
            raise Refused(_BAD_TABLE.fill(where=where, value=value, name=name, file=_FILE))
        return value
    if isinstance(default, int):
        least = min(default, 1)
        if not re.fullmatch(r"\d{1,9}", str(value)) or int(value) < least:
            raise Refused(_BAD_NUMBER.fill(where=where, value=value, least=least))
        return int(value)
    if not isinstance(value, str | Path):
        raise Refused(_BAD_TEXT.fill(where=where, value=value))
    return str(value).strip()
