"""Asks the gate's sources for their active alerts. A source that cannot answer says why."""

import json
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

from gatework.runtime.start.gate import Alerts
from gatework.runtime.start.gate_settings import Rules
from gatework.system import http, processes
from gatework.system.programs import which
from gatework.text.charset import decode
from gatework.types import GateworkError, Json, Phrase, Refused, say

_MOST_BYTES = 10_000_000
_NAME_CHARS = 120
_NOT_A_LIST = Phrase("that is not a list of alerts", "内容不是告警列表")
_NO_ANSWER = Phrase("no answer in {seconds:.0f} s", "{seconds:.0f} 秒内没有回应")
_NOT_JSON = Phrase("the reply is not JSON", "回应不是 JSON")
_NOT_TEXT = Phrase("the text is not UTF-8", "文本不是 UTF-8 编码")
_TOO_LARGE = Phrase("more than {most:,} bytes", "内容超过 {most:,} 字节")
_NOT_HTTP = Phrase("that is no http or https address", "这不是 http 或 https 地址")
_BAD_PROXY = Phrase("the proxy in {setting} cannot be used", "{setting} 中的代理无法使用")
_EXITED = Phrase("it exited with {status}", "命令以状态码 {status} 退出")


def read_alerts(rules: Rules, home: Path) -> list[Alerts]:
    """A relative file is in the home, and a command runs there."""
    found = []
    if rules.alerts_file:
        path = home / Path(rules.alerts_file).expanduser()
        found.append(_report(str(path), lambda: active_in(_file(path))))
    if rules.alerts_command:
        found.append(_report(rules.alerts_command[0], lambda: active_in(_output(rules, home))))
    if rules.alertmanager:
        # Without its scheme and password.
        shown = rules.alertmanager.split("//", 1)[-1].rpartition("@")[2]
        found.append(_report(shown, lambda: _active(json.loads(_reply(rules)))))
    return found


def active_in(content: bytes) -> list[str]:
    """Name the alerts in Alertmanager's JSON, or in text that has one on each line."""
    try:
        text = decode(content, "").strip()
    except Refused:
        raise GateworkError(_NOT_TEXT) from None
    try:
        return _active(json.loads(text))
    except json.JSONDecodeError:
        lines = map(str.strip, text.splitlines())
        return [line for line in lines if line and not line.startswith("#")]


def _active(alerts: Json) -> list[str]:
    if not isinstance(alerts, list):
        raise GateworkError(_NOT_A_LIST)
    return [
        str(_inner(alert, "labels", "alertname") or alert)
        for alert in alerts
        if _inner(alert, "status", "state") != "suppressed"
    ]


def _inner(value: Json, *keys: str) -> Json:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _report(source: str, read: Callable[[], list[str]]) -> Alerts:
    try:
        return Alerts(source, tuple(name[:_NAME_CHARS] for name in read()))
    except (json.JSONDecodeError, UnicodeDecodeError):
        return Alerts(source, fault=say(_NOT_JSON))
    except (GateworkError, OSError, ValueError, RecursionError) as error:
        return Alerts(source, fault=getattr(error, "strerror", None) or say(error) or repr(error))


def _too_large() -> GateworkError:
    return GateworkError(_TOO_LARGE.fill(most=_MOST_BYTES))


def _file(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise _too_large()
    return content


def _output(rules: Rules, home: Path) -> bytes:
    name, *arguments = rules.alerts_command
    program = processes.Program(
        [which(str(home / name)) or which(name) or name, *arguments],
        rules.timeout_seconds,
        head_bytes=_MOST_BYTES,
        folder=home,
        may_leave_children=True,
    )
    try:
        finished = processes.run(program)
    except processes.NotStarted as error:
        raise GateworkError(error.reason) from None
    if finished.stopped:
        raise GateworkError(_NO_ANSWER.fill(seconds=rules.timeout_seconds))
    if finished.status:
        raise GateworkError(_EXITED.fill(status=finished.status))
    if finished.stdout.left_out:
        raise _too_large()
    return finished.stdout.head


def _reply(rules: Rules) -> bytes:
    address = rules.alertmanager.rstrip("/").removesuffix("/alerts").removesuffix("/api/v2")
    query = {"silenced": "false", "inhibited": "false", "filter": rules.alertmanager_filter}
    url = f"{address}/api/v2/alerts?{urlencode(query, doseq=True)}"
    try:
        reply = http.send_blocking(
            http.Request(url, rules.timeout_seconds, _MOST_BYTES, may_be_private=lambda _: True)
        )
    except http.HttpFailure as failure:
        raise GateworkError(_cause(failure, rules)) from None
    if reply.status != 200:
        raise ValueError(f"HTTP {reply.status}")
    if reply.cut:
        raise _too_large()
    return reply.content


def _cause(failure: http.HttpFailure, rules: Rules) -> Phrase:
    """Not the failure's own words, which may quote the address with its password."""
    causes = {
        "not-http": _NOT_HTTP,
        "proxy": _BAD_PROXY.fill(setting=failure.detail),
        "timeout": _NO_ANSWER.fill(seconds=rules.timeout_seconds),
    }
    return causes.get(failure.kind, failure.detail)
