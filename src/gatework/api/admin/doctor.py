"""Finds out what stands in a user's way by trying each thing, and says what to type."""

import asyncio
import importlib
import os
import platform
import sqlite3
import sys
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gatework.agents import PROVIDERS, found_keys, probe
from gatework.api.admin import home_check
from gatework.api.admin.cluster_worker import temporal_of
from gatework.api.routines.routine import routines
from gatework.api.trace import telemetry
from gatework.effects import Proposals
from gatework.evidence import Entailment
from gatework.flow import Runs
from gatework.flow.cluster import LiveWorkers
from gatework.runtime.catalogue import Catalogue
from gatework.runtime.home import Home
from gatework.runtime.machines import Machines
from gatework.runtime.model_keys import ModelKeys
from gatework.runtime.settings import Settings
from gatework.runtime.start.input_types import writable_folder
from gatework.sources.browser import find_browser
from gatework.sources.browser.launch import own_profile
from gatework.sources.failures import NotRead
from gatework.sources.recognition import has_ocr, has_speech
from gatework.store import open_database
from gatework.store.damage import Damaged
from gatework.system.install_command import install_command
from gatework.types import NEW_LINE, GateworkError, Language, Phrase, joined, phrase_of

_CONNECT_SECONDS = 10
_GET_BROWSER = {
    "win32": "winget install Google.Chrome",
    "darwin": "brew install --cask google-chrome",
}
_LINUX_BROWSER = Phrase(
    "Install Chrome, Edge or Chromium. On Debian: sudo apt install chromium",
    "请安装 Chrome、Edge 或 Chromium。Debian 上：sudo apt install chromium",
)
_NAME_BROWSER = Phrase(
    "In {file}, set browser = 'PATH' to Chrome, Edge or Chromium, or remove that line.",
    "在 {file} 中把 browser = '路径' 设为 Chrome、Edge 或 Chromium，或删除这一行。",
)
_NO_BROWSER = Phrase(
    "none, so links cannot be read and sites cannot be looked at",
    "未找到，因此无法读取链接，也无法检查网站",
)
_DAMAGED = Phrase("the record {file} is damaged: {cause}", "记录 {file} 已损坏：{cause}")
_ON_POSTGRES = Phrase(
    "{found}; Gatework neither checks nor backs up what PostgreSQL holds",
    "{found}；Gatework 不会检查或备份 PostgreSQL 中的内容",
)
_STARTS = Phrase("{program} starts", "{program} 可以启动")
_ANSWERS = Phrase("{name} answers", "{name} 连接正常")
_SILENT = Phrase("No browser answers at {address}.", "{address} 上没有浏览器应答。")
_DEBUGGING = Phrase(
    "Start it with --remote-debugging-port, or remove browser_cdp from {file}.",
    "请用 --remote-debugging-port 启动它，或从 {file} 中删除 browser_cdp。",
)
_OFFLINE = Phrase("offline, so notes are extracts", "offline，因此笔记只是原文摘录")
_USE_KEY = Phrase(
    "{variable} is set. To use it: gatework setup --model {model}",
    "已设置 {variable}。启用：gatework setup --model {model}",
)
_CHOOSE = Phrase(
    "With a key: gatework setup --model {name}, which asks for it or finds {variable}\n"
    "  (or {others})\n"
    "On this computer: gatework setup --model ollama:NAME\n"
    "On any chat-completions server: gatework setup --model NAME --base-url URL\n"
    "With your coding agent: gatework skills install\n"
    "With a chat window: gatework setup --model paste",
    "有密钥：gatework setup --model {name}（会询问密钥，或读取 {variable}）\n"
    "  （或 {others}）\n"
    "本机模型：gatework setup --model ollama:模型名\n"
    "任何 chat-completions 服务：gatework setup --model 模型名 --base-url 地址\n"
    "用你的编程智能体：gatework skills install\n"
    "用聊天窗口：gatework setup --model paste",
)
_BRIEFED = Phrase(
    "{name}: each call waits as a brief, so there is nothing to test",
    "{name}：每次调用都写成任务单等待回答，无需测试",
)
_NO_JUDGE = Phrase("none, so no model judges claims", "无，因此没有模型核查论断")
_SAME_JUDGE = Phrase("the same model, in a conversation of its own", "同一模型，使用独立的对话")
_NO_VERIFY = Phrase(
    "not installed, so paraphrases are confirmed only by a judge, and nothing is found by meaning",
    "未安装，因此改写过的论断只能由核查模型确认，也无法按语义搜索",
)
_VERIFY_OFF = Phrase(
    "installed, but the setting `entailment_model` is off", "已安装，但 entailment_model 设为 off"
)
_VERIFY = Phrase(
    "installed; {name} is downloaded and loaded on first use", "已安装；首次使用时下载并加载 {name}"
)
_NO_MEDIA = Phrase("not installed, so {what} give no text", "未安装，因此无法读取{what}")
_MEDIA = Phrase("installed, so pictures and speech are read", "已安装，可以读取图片和语音")
_UNLOADABLE = Phrase("installed, but it does not load: {error}", "已安装，但无法加载：{error}")
_NO_SPANS = Phrase(
    "a collector is named, but the extra is missing", "已指定收集器，但未安装相应的扩展"
)
_ALONE = Phrase(
    "none, so runs are executed by the command that starts them", "无，运行由启动它的命令执行"
)
_NO_WORKER = Phrase("{here} has no worker, so its runs wait.", "{here} 没有 worker，其运行会等待。")
_WORKERS = Phrase(
    "Temporal at {at}; workers on {names}", "Temporal 位于 {at}；有 worker 的机器：{names}"
)
_SCHEDULED = Phrase("{names}; run by {scheduler}", "{names}；由 {scheduler} 运行")
_UNSCHEDULED = Phrase(
    "{names}; run only while `gatework serve` is open", "{names}；只在 `gatework serve` 开着时运行"
)
_NOTIFY = Phrase("set; a trial message shows if it arrives", "已设置；可发一条测试消息看能否收到")
# By a finding's name. The others are the names of extras, which are typed as they are.
NAMES = {
    "home": Phrase("home", "主目录"),
    "vault": Phrase("vault", "笔记库"),
    "library": Phrase("library", "资料库"),
    "skills": Phrase("skills", "技能"),
    "browser": Phrase("browser", "浏览器"),
    "model": Phrase("model", "模型"),
    "judge": Phrase("judge", "核查模型"),
    "cluster": Phrase("cluster", "集群"),
    "routines": Phrase("routines", "例行任务"),
}


@dataclass(frozen=True)
class Finding:
    """`ok` is false if something that was set up fails. `fix` says how to mend it, or get more."""

    name: str
    ok: bool
    detail: str
    fix: str = ""


class _Seen(NamedTuple):
    detail: Phrase | str
    fix: Phrase | str = ""
    ok: bool = True


async def examine(settings: Settings, language: Language) -> list[Finding]:
    findings = []
    for name, check in _CHECKS.items():
        try:
            seen = await check(settings)
        except (GateworkError, OSError) as error:
            seen = _Seen(phrase_of(error), ok=False)
        if seen:
            said = (one.say(language) if isinstance(one, Phrase) else one for one in seen[:2])
            findings.append(Finding(name, seen.ok, *said))
    return findings


async def _home(settings: Settings) -> _Seen:
    writable_folder(settings.home)
    try:
        name = await asyncio.to_thread(_checked_record, settings)
    except Damaged as error:
        detail = _DAMAGED.fill(file=error.database, cause=error.cause)
        return _Seen(detail, home_check.way_back(settings), ok=False)
    record = name if settings.database_url else f"SQLite {sqlite3.sqlite_version}"
    found = f"{settings.home} (Python {platform.python_version()}, {record})"
    return _Seen(_ON_POSTGRES.fill(found=found) if settings.database_url else found)


def _checked_record(settings: Settings) -> str:
    with closing(open_database(settings.home, settings.database_url)) as db:
        db.check(values=True)
        # Small values have no hash, so only loading them shows that they are whole.
        Runs(db).list()
        Proposals(db).find("")
        return db.name


async def _library(settings: Settings) -> _Seen | None:
    found = await asyncio.to_thread(home_check.damaged_index, settings.home)
    return _Seen(*found, ok=False) if found else None


async def _vault(settings: Settings) -> _Seen:
    try:
        return _Seen(writable_folder(settings.vault or "notes"))
    except GateworkError as error:
        return _Seen(error.words, "gatework setup --vault FOLDER", ok=False)


async def _skills(settings: Settings) -> _Seen:
    catalogue = Catalogue(settings.home)
    for problem in catalogue.problems(catalogue.files()):
        if not problem.warning:
            return _Seen(str(problem), "gatework check", ok=False)
    return _Seen(", ".join(skill.name for skill in catalogue.skills()))


async def _browser(settings: Settings) -> _Seen:
    from playwright.async_api import Error, async_playwright

    from gatework.sources.browser.tabs import socket_of

    program, address = find_browser(settings.browser), settings.browser_cdp
    if not (program or settings.browser or address):
        return _Seen(_NO_BROWSER, _GET_BROWSER.get(sys.platform, _LINUX_BROWSER))
    async with async_playwright() as playwright:
        if address:
            try:
                await playwright.chromium.connect_over_cdp(
                    await socket_of(address), timeout=_CONNECT_SECONDS * 1000, no_defaults=True
                )
            except Error:
                fix = _DEBUGGING.fill(file=settings.file)
                return _Seen(_SILENT.fill(address=address), fix, ok=False)
            return _Seen(_ANSWERS.fill(name=address))
        # Not the real profile, which a run may be using.
        with TemporaryDirectory(dir=_scratch(settings), ignore_cleanup_errors=True) as folder:
            trial = replace(settings.browser_settings(), profile=Path(folder))
            try:
                async with own_profile(playwright, trial) as context:
                    await context.new_page()
            except (NotRead, Error) as error:
                detail = error.reason if isinstance(error, NotRead) else str(error).split("\n")[0]
                return _Seen(detail, _NAME_BROWSER.fill(file=settings.file), ok=False)
    return _Seen(_STARTS.fill(program=program))


def _scratch(settings: Settings) -> Path | None:
    """A confined browser may be barred from the home, and then the trial must fail too."""
    return settings.home if settings.home.is_dir() else None


async def _model(settings: Settings) -> _Seen:
    model = settings.model_choice()
    if model.briefed:
        return _Seen(_BRIEFED.fill(name=model.label))
    if not model.offline:
        await probe(model, ModelKeys(settings, os.environ))
        return _Seen(_ANSWERS.fill(name=model.label))
    for variable, suggested in found_keys(os.environ):
        return _Seen(_OFFLINE, _USE_KEY.fill(variable=variable, model=suggested))
    first, *rest = (provider for provider in PROVIDERS.values() if provider.hosted)
    others = ", ".join(f"{one.name} {one.keys[0]}" for one in rest)
    return _Seen(_OFFLINE, _CHOOSE.fill(variable=first.keys[0], name=first.name, others=others))


async def _judge(settings: Settings) -> _Seen:
    judge = settings.judge_choice()
    if judge.model.offline:
        # Unless it was turned off, choosing a model brings a judge with it.
        return _Seen(_NO_JUDGE, "gatework setup --verifier-model MODEL" if judge.named else "")
    if judge.model.briefed and judge.isolation:
        return _Seen(Phrase("{a}. {b}", "{a}。{b}").fill(a=judge.model.label, b=judge.isolation))
    if not judge.named:
        return _Seen(_SAME_JUDGE)
    await judge.probe(ModelKeys(settings, os.environ))
    return _Seen(_ANSWERS.fill(name=judge.model.label))


async def _verify(settings: Settings) -> _Seen:
    if not Entailment.installed():
        return _Seen(_NO_VERIFY, install_command("verify"))
    if not settings.entailment():
        return _Seen(_VERIFY_OFF)
    return await _unloadable("verify") or _Seen(_VERIFY.fill(name=settings.entailment_model))


async def _media(_: Settings) -> _Seen:
    pictures, speech = has_ocr(), has_speech()
    if pictures and speech:
        return await _unloadable("media") or _Seen(_MEDIA)
    what = Phrase("pictures and recordings", "图片和录音")
    if pictures or speech:
        what = Phrase("recordings", "录音") if pictures else Phrase("pictures", "图片")
    return _Seen(_NO_MEDIA.fill(what=what), install_command("media"))


async def _unloadable(extra: str) -> _Seen | None:
    """Both extras stand on ONNX Runtime, which on Windows needs a library that pip cannot bring."""
    try:
        await asyncio.to_thread(importlib.import_module, "onnxruntime")
    except ImportError as error:
        windows = "winget install Microsoft.VCRedist.2015+.x64"
        fix = windows if os.name == "nt" else install_command(extra)
        return _Seen(_UNLOADABLE.fill(error=error), fix, ok=False)
    return None


async def _otel(_: Settings) -> _Seen | None:
    parts = ("opentelemetry", "opentelemetry.exporter", "opentelemetry.exporter.otlp")
    if telemetry.configured(os.environ) and not all(map(find_spec, parts)):
        return _Seen(_NO_SPANS, install_command("otel"), ok=False)
    return None


async def _cluster(settings: Settings) -> _Seen:
    if not settings.temporal_address:
        return _Seen(_ALONE)
    await temporal_of(settings).connect()
    with closing(open_database(settings.home, settings.database_url)) as db:
        machines, here = LiveWorkers(db).machines(), Machines(settings, db).machine
    if here not in machines:
        return _Seen(_NO_WORKER.fill(here=here), "gatework worker", ok=False)
    return _Seen(_WORKERS.fill(at=settings.temporal_address, names=", ".join(machines)))


async def _routines(settings: Settings) -> _Seen | None:
    from gatework.system.schedulers import installed

    home = Home(settings, os.environ)
    try:
        found = routines(home)
    except GateworkError:
        return None  # The checks of the home and of the model say why.
    finally:
        await home.close()
    if warnings := [routine.warning() for routine in found if routine.problem]:
        return _Seen(joined(warnings, NEW_LINE), "gatework routines list", ok=False)
    names, scheduler = ", ".join(routine.name for routine in found), installed(settings.home)
    if names and not scheduler:
        return _Seen(_UNSCHEDULED.fill(names=names), "gatework routines install")
    return _Seen(_SCHEDULED.fill(names=names, scheduler=scheduler)) if names else None


async def _notify(settings: Settings) -> _Seen | None:
    if not settings.notify:
        return None
    from gatework.system import notifications

    await asyncio.to_thread(notifications.check, settings.notify)
    return _Seen(_NOTIFY, "gatework routines notify")


_CHECKS: dict[str, Callable[[Settings], Awaitable[_Seen | None]]] = {
    "home": _home,
    "vault": _vault,
    "library": _library,
    "skills": _skills,
    "browser": _browser,
    "model": _model,
    "judge": _judge,
    "verify": _verify,
    "media": _media,
    "otel": _otel,
    "cluster": _cluster,
    "routines": _routines,
    "notify": _notify,
}
