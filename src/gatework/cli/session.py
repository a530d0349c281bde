"""What every command shares: the common flags, the API object, and how errors end a command."""

import functools
import inspect
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gatework.cli.language import choose_language
from gatework.cli.lazy_commands import with_commands
from gatework.cli.output import Output
from gatework.cli.parser import Command, Group
from gatework.cli.progress import delays_as_lines
from gatework.runtime.senders import sent_by
from gatework.system.files import SYSTEM_ERROR
from gatework.system.interruption import end_soon
from gatework.text.charset import decode
from gatework.types import (
    GateworkError,
    Phrase,
    Refused,
    phrase_of,
    say,
    speaking,
    spoken_language,
)

if TYPE_CHECKING:
    from gatework.api import Gatework
    from gatework.effects import Decider
    from gatework.runtime.home import Home

_INTERRUPTED = 130
_STOPPED = Phrase("Interrupted.", "已中断。")
_KEPT = Phrase(
    "Interrupted. Finished work is kept; `{resume}` goes on.",
    "已中断。已完成的工作都已保留；用 `{resume}` 继续。",
)
_GOES_ON = Phrase(
    "No longer following. The run goes on in the cluster: `{show}` shows it, `{cancel}` stops it.",
    "已停止跟踪。运行仍在集群中继续：用 `{show}` 查看，用 `{cancel}` 停止。",
)
_INTERNAL = Phrase(
    "{kind}: {error}. Use --debug to see where.", "{kind}：{error}。可用 --debug 查看出错位置。"
)
_STANDARD_INPUT = Phrase("Standard input", "标准输入")


def _common(*names: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel="Everywhere")


@dataclass(frozen=True)
class Flags:
    """Accepted before or after any command."""

    json: Annotated[bool, _common("--json", help="Print one JSON value.")] = False
    home: Annotated[
        Path | None, _common(metavar="DIR", help="Settings and runs; default ~/.gatework.")
    ] = None
    model: Annotated[str | None, _common(help="Such as deepseek, or ollama:qwen3.")] = None
    base_url: Annotated[str | None, _common(metavar="URL", help="A chat-completions server.")] = (
        None
    )
    verifier_model: Annotated[
        str | None, _common(metavar="MODEL", help="Another judge, or offline for none.")
    ] = None
    verifier_base_url: Annotated[
        str | None, _common(metavar="URL", help="The judge's own server.")
    ] = None
    lang: Annotated[
        str | None,
        _common(
            metavar="en|zh", help="By default, notes follow their source, and messages your system."
        ),
    ] = None
    debug: Annotated[bool, _common("--debug", help="Show tracebacks.")] = False


class Session:
    """One command's flags, output and API object."""

    def __init__(self, flags: Flags) -> None:
        self.flags = flags
        self.settings = {
            field.name: getattr(flags, field.name)
            for field in fields(flags)
            if field.name not in ("json", "debug")
        }
        self.terminal = _is_terminal()
        self.interactive = self.terminal and not flags.json

    @cached_property
    def gatework(self) -> "Gatework":
        from gatework.api import Gatework

        return Gatework(**self.settings)

    @property
    def home(self) -> "Home":
        from gatework.api.blocking import home_behind

        return home_behind(self.gatework)

    @cached_property
    def out(self) -> Output:
        # `setup` and `demo` change the settings under a running command.
        language = self.gatework.settings.lang or spoken_language()
        return Output(self.flags.json, language, self.flags.home)

    @property
    def decider(self) -> "Decider":
        from gatework.effects import Decider
        from gatework.system.current_user import current_user

        return Decider(current_user(), "cli", self.terminal)

    def move_to(self, home: Path, **settings: str | None) -> None:
        """Work in another home from now on, with these settings changed."""
        self.close()
        self.flags = replace(self.flags, home=home)
        self.settings |= {"home": home, **settings}

    def close(self) -> None:
        """Let go of the API object; the next use reads the settings again."""
        vars(self).pop("out", None)
        if gatework := vars(self).pop("gatework", None):
            gatework.close()


def read_standard_input() -> str:
    """A pipe on Chinese Windows is GBK, and one from PowerShell may be UTF-16."""
    return decode(sys.stdin.buffer.read(), _STANDARD_INPUT)


def _is_terminal() -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # Windows calls NUL a terminal; only a real console has a mode.
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True


def add_commands(
    app: typer.Typer,
    panels: Mapping[str, Sequence[Any]],
    groups: Mapping[str, tuple[str, Sequence[Any]]],
    parsers: Mapping[Any, Any],
) -> None:
    """Register functions whose first parameter is a `Session`. Some have their own `parsers`."""
    before: dict[str, Any] = {}

    def root(
        version: Annotated[
            bool, typer.Option("--version", callback=_version, help="Show the version.")
        ] = False,
        **flags: Any,
    ) -> None:
        before.update(flags)

    def add_command(command: Any, panel: str, to: typer.Typer) -> None:
        register = to.command(rich_help_panel=panel, cls=parsers.get(command, Command))
        register(_as_command(command, before))

    def add_group(name: str, help: str, commands: Sequence[Any], to: typer.Typer) -> None:
        group = typer.Typer(help=help, cls=Group)
        to.add_typer(group, name=name, rich_help_panel="Set up")
        for command in commands:
            group.command(command.__name__.lstrip("_"), cls=Command)(_as_command(command, before))

    app.callback()(_with_flags(root, [inspect.signature(root).parameters["version"]]))
    adders: dict[str, Callable[[typer.Typer], None]] = {}
    for panel, commands in panels.items():
        for command in commands:
            adders[command.__name__] = functools.partial(add_command, command, panel)
    for name, (help, commands) in groups.items():
        adders[name] = functools.partial(add_group, name, help, commands)
    app.info.cls = with_commands(adders)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("gatework"))
        raise typer.Exit


def _with_flags(function: Any, own: Sequence[inspect.Parameter]) -> Any:
    common = inspect.signature(Flags).parameters.values()
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *common)]
    function.__signature__ = inspect.Signature(parameters)
    function.__annotations__ = {p.name: p.annotation for p in parameters}
    return function


def _as_command(command: Callable[..., None], before: Mapping[str, Any]) -> Any:
    @functools.wraps(command)
    def call(**given: Any) -> None:
        given = {name: _at_home(value) for name, value in given.items()}
        flags = Flags(**{f.name: given.pop(f.name) or before[f.name] for f in fields(Flags)})
        with speaking(choose_language(flags.lang, flags.home)), closing(Session(flags)) as session:
            try:
                with delays_as_lines(), sent_by("person" if session.terminal else "program"):
                    command(session, **given)
            except (typer.Exit, typer.Abort):
                raise
            except (Exception, KeyboardInterrupt) as error:
                try:
                    if flags.debug:
                        raise
                    raise typer.Exit(_explain(session, error)) from None
                finally:
                    if isinstance(error, KeyboardInterrupt):
                        end_soon(_INTERRUPTED)

    return _with_flags(call, list(inspect.signature(command).parameters.values())[1:])


def _at_home(value: Any) -> Any:
    """Windows shells leave a path's `~` to the program."""
    if isinstance(value, list):
        return list(map(_at_home, value))
    return Path(os.path.expanduser(value)) if isinstance(value, Path) else value  # noqa: PTH111


def _interruption(session: Session) -> str:
    if "out" not in vars(session) or not session.out.at_work:
        return say(_STOPPED)
    out = session.out
    words = _GOES_ON if session.gatework.settings.temporal_address else _KEPT
    commands = {name: out.command(f"{name} last") for name in ("resume", "show", "cancel")}
    return words.say(out.language, **commands)


def _explain(session: Session, error: BaseException) -> int:
    """Say in one line what went wrong, and return the exit status."""
    from gatework.api import NotLanded

    out = Output(session.flags.json, spoken_language(), session.flags.home)
    if isinstance(error, BrokenPipeError):
        # The reader has gone; keep Python from complaining again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    if isinstance(error, NotLanded):
        session.out.run(error.run)
        out.warn(error.words)
        return 1
    if isinstance(error, KeyboardInterrupt):
        out.error("interrupted", _interruption(session))
        return _INTERRUPTED
    if isinstance(error, GateworkError):
        out.error(error.code, phrase_of(error))
    elif isinstance(error, OSError):
        out.error("system", SYSTEM_ERROR.fill(error=error))
    else:
        out.error("internal", _INTERNAL.fill(kind=type(error).__name__, error=error))
    return 2 if isinstance(error, Refused) else 1
