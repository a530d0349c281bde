"""Asks the gate's sources for their active alerts. A source that cannot answer says why."""

import json
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile

from gatework.runtime.start.gate import Alerts
from gatework.runtime.start.gate_settings import Rules
from gatework.types import Json

_MOST_BYTES = 10_000_000
_NAME_CHARS = 120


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
    text = content.decode("utf-8-sig").strip()
    try:
        return _active(json.loads(text))
    except json.JSONDecodeError:
        lines = map(str.strip, text.splitlines())
        return [line for line in lines if line and not line.startswith("#")]


def _active(alerts: Json) -> list[str]:
    if not isinstance(alerts, list):
        raise ValueError("that is not a list of alerts")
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
    except subprocess.TimeoutExpired as error:
        return Alerts(source, fault=f"no answer in {error.timeout:.0f} s")
    except json.JSONDecodeError:
        return Alerts(source, fault="the reply is not JSON")
    except UnicodeDecodeError:
        return Alerts(source, fault="the text is not UTF-8")
    except (OSError, ValueError, RecursionError) as error:
        return Alerts(source, fault=getattr(error, "strerror", None) or str(error) or repr(error))


def _bounded(content: bytes) -> bytes:
    if len(content) > _MOST_BYTES:
        raise ValueError(f"more than {_MOST_BYTES:,} bytes")
    return content


def _file(path: Path) -> bytes:
    with path.open("rb") as file:
        return _bounded(file.read(_MOST_BYTES + 1))


def _output(rules: Rules, home: Path) -> bytes:
    program, *arguments = rules.alerts_command
    # A file, since a pipe that the command's child holds open would outlast the time-out.
    with TemporaryFile() as output:
        code = subprocess.run(
            [shutil.which(home / program) or shutil.which(program) or program, *arguments],
            cwd=home,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.DEVNULL,
            timeout=rules.timeout_seconds,
            check=False,
        ).returncode
        if code:
            raise ValueError(f"it exited with {code}")
        output.seek(0)
        return _bounded(output.read(_MOST_BYTES + 1))


def _reply(rules: Rules) -> bytes:
    import httpx2

    address = rules.alertmanager.rstrip("/").removesuffix("/alerts").removesuffix("/api/v2")
    query = {"silenced": "false", "inhibited": "false", "filter": [*rules.alertmanager_filter]}
    try:
        reply = httpx2.get(
            f"{address}/api/v2/alerts", params=query, timeout=rules.timeout_seconds, trust_env=False
        )
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise ValueError(str(error) or type(error).__name__) from error
    if reply.status_code != httpx2.codes.OK:
        raise ValueError(f"HTTP {reply.status_code}")
    return _bounded(reply.content)
