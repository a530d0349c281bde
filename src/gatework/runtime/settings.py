"""Settings: flags first, then the environment, then `gatework.toml` in the home."""

import difflib
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path

from gatework.agents import COMMAND_TIMEOUT_SECONDS, PROVIDERS, ModelChoice
from gatework.evidence import ENTAILMENT_MODEL, Entailment
from gatework.plugins.judge_choice import JudgeChoice
from gatework.plugins.mcp import Server, parse_servers
from gatework.plugins.registry.plugins import VERIFIER, read_text
from gatework.sources.browser import BrowserSettings
from gatework.store import write_atomically
from gatework.types import Json, Language, Refused

_FILE = "gatework.toml"
TRUTH = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0"), False)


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

    @classmethod
    def load(cls, flags: Mapping[str, Json], environ: Mapping[str, str]) -> "Settings":
        home = absolute(flags.get("home") or environ.get("GATEWORK_HOME") or "~/.gatework")
        saved = _read(home / _FILE)
        defaults = {one.name: getattr(cls(home), one.name) for one in fields(cls)[1:]}
        for name in {*flags, *saved} - {*defaults, "home"}:
            near = difflib.get_close_matches(name, defaults, n=1) or list(defaults)
            where = f" in {home / _FILE}" if name in saved else ""
            raise Refused(f"There is no setting {name!r}{where}. Use {', '.join(near)}.")
        values = {}
        for name, default in defaults.items():
            variable = f"GATEWORK_{name.upper()}"
            offered = {
                f"--{name.replace('_', '-')}": flags.get(name),
                variable: environ.get(variable) or None,
                f"{name} in {home / _FILE}": saved.get(name),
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
            raise Refused("A base URL is set, but no model. Name one on that server with --model.")
        if self.model in ("", "offline"):
            return ModelChoice()
        return ModelChoice(self.model, self._address_of(self.model), self.context_tokens)

    def judge_choice(self) -> JudgeChoice:
        """Return the judge: the writer's model, unless `verifier_model` names another."""
        name, address = self.verifier_model, self.verifier_base_url
        if address and not name:
            raise Refused(
                "verifier_base_url is set, but no judge. Name one on that server with "
                "--verifier-model."
            )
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
            where = f"{agent} under [agents] in {self.file}"
            if agent.casefold() == VERIFIER.stem:
                raise Refused(f"{where} has a setting of its own. Use verifier_model.")
            if not isinstance(name, str) or name.strip() in ("", "offline"):
                raise Refused(f"{where} is {name!r}. Name a model in quotes, or remove the line.")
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
        """Write `changes` to the file, keeping its comments. An empty value removes a setting."""
        import tomlkit

        document = tomlkit.parse(read_text(self.file) if self.file.exists() else "")
        for name, value in changes.items():
            if value:
                document[name] = value
            else:
                document.pop(name, None)
        write_atomically(self.file, tomlkit.dumps(document).encode())


def absolute(path: str | Path) -> Path:
    """Unlike `Path.expanduser`, this takes a name such as `~$report.docx` for what it is."""
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111


def _read(path: Path) -> dict[str, Json]:
    if not path.is_file():
        return {}
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise Refused(
            f"{path} is not valid TOML: {error}. "
            "Mend that line; a Windows path goes in 'single quotes'."
        ) from error


def _checked(name: str, value: Json, default: Json, where: str) -> Json:
    if name == "lang":
        if value not in ("en", "zh", ""):
            raise Refused(f"{where} is {value!r}. Use en or zh.")
        return value or None
    if isinstance(default, bool):
        if str(value).lower() not in TRUTH:
            raise Refused(f"{where} is {value!r}. Use true or false.")
        return TRUTH[str(value).lower()]
    if isinstance(default, dict):
        if not isinstance(value, dict):
            raise Refused(f"{where} is {value!r}. Write it as a [{name}] table in {_FILE}.")
        return value
    if isinstance(default, int):
        least = min(default, 1)
        if not re.fullmatch(r"\d{1,9}", str(value)) or int(value) < least:
            raise Refused(
                f"{where} is {value!r}. Use a whole number, {least} or more, of up to nine digits."
            )
        return int(value)
    if not isinstance(value, str | Path):
        raise Refused(f"{where} is {value!r}. Use text in quotes.")
    return str(value).strip()
