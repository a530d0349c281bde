"""The `[allow]` table of the settings: what is read-only, and what is approved in advance."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, TypeAlias
from urllib.parse import unquote, urlsplit

from gatework.system.addresses import host_of
from gatework.types import Json, Phrase, Refused

Permission: TypeAlias = Literal["read", "approved", "ask"]

_COMMANDS = '[["git", "status"], {run = ["make", "test"], folder = "FULL PATH", env = ["NAME"]}]'
_REQUESTS = '["POST https://example.com/api"]'
_SHAPES = {
    "commands": _COMMANDS,
    "read_only_commands": _COMMANDS,
    "requests": _REQUESTS,
    "read_only_requests": _REQUESTS,
    "databases": "['FULL PATH']",
    "folders": "['FULL PATH']",
}
_NO_SETTING = Phrase(
    "[allow] has no setting {key!r}. Use {known}.",
    "[allow] 中没有设置项 {key!r}。可用的有：{known}。",
)
_UNUSABLE = Phrase(
    "[allow] has no usable {key}. Write it as {key} = {shape}.",
    "[allow] 中的 {key} 无法使用。请写成 {key} = {shape}。",
)


class Allow:
    def __init__(self, table: Mapping[str, Json]) -> None:
        for key, rules in table.items():
            if key not in _SHAPES:
                raise Refused(_NO_SETTING.fill(key=key, known=", ".join(_SHAPES)))
            if not isinstance(rules, list) or not all(_fits(key, rule) for rule in rules):
                raise Refused(_UNUSABLE.fill(key=key, shape=_SHAPES[key]))
        self._rules = {key: table.get(key, []) for key in _SHAPES}

    def command(self, run: Sequence[str], folder: str, variables: set[str]) -> Permission:
        """A folder or a variable changes what a program does, so the rule must name those too."""

        def covers(rule: Json) -> bool:
            rule = _as_table(rule)
            return (
                list(run[: len(rule["run"])]) == rule["run"]
                and folder == (str(_real(rule["folder"])) if "folder" in rule else "")
                and variables <= set(rule.get("env", ()))
            )

        if any(map(covers, self._rules["read_only_commands"])):
            return "read"
        return "approved" if any(map(covers, self._rules["commands"])) else "ask"

    def request(self, method: str, url: str) -> Permission:
        def covers(rule: str) -> bool:
            allowed, prefix = rule.split()
            return allowed.upper() == method and _is_under(url, prefix)

        if any(map(covers, self._rules["read_only_requests"])):
            return "read"
        return "approved" if any(map(covers, self._rules["requests"])) else "ask"

    def database(self, path: Path) -> Permission:
        return "approved" if path in map(_real, self._rules["databases"]) else "ask"

    def file(self, path: Path) -> Permission:
        inside = any(path.is_relative_to(_real(one)) for one in self._rules["folders"])
        return "approved" if inside else "ask"


def _real(path: str) -> Path:
    return Path(path).expanduser().resolve()


def _as_table(rule: Json) -> Json:
    return rule if isinstance(rule, dict) else {"run": rule}


def _is_under(url: str, prefix: str) -> bool:
    given, allowed = urlsplit(url), urlsplit(prefix)
    # Servers differ on what these mean, and some would step out of the prefix.
    decoded = unquote(given.path)
    if "%" in decoded or "\\" in decoded or any(p.startswith("..") for p in decoded.split("/")):
        return False
    same = (given.scheme, given.netloc.lower()) == (allowed.scheme, allowed.netloc.lower())
    return same and f"{decoded}/".startswith(unquote(allowed.path).rstrip("/") + "/")


def _fits(key: str, rule: Json) -> bool:
    if key.endswith("commands"):
        rule = _as_table(rule)
        return (
            rule.keys() <= {"run", "folder", "env"}
            and bool(rule.get("run"))
            and _are_words(rule["run"])
            and _are_words(rule.get("env", []))
            and ("folder" not in rule or _is_full_path(rule["folder"]))
        )
    if key.endswith("requests"):
        words = rule.split() if isinstance(rule, str) else []
        return len(words) == 2 and _is_address(words[1])
    return _is_full_path(rule)


def _is_address(text: str) -> bool:
    try:
        return bool(urlsplit(text).netloc and host_of(text)) and not {"?", "#"} & set(text)
    except ValueError:
        return False


def _are_words(value: Json) -> bool:
    return isinstance(value, list) and all(isinstance(one, str) for one in value)


def _is_full_path(value: Json) -> bool:
    try:
        return Path(value).expanduser().is_absolute() and bool(_real(value))
    except (TypeError, ValueError, RuntimeError, OSError):
        return False
