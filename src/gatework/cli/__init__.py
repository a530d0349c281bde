"""The command line. It only translates to and from the API.

No module here imports the API before a command needs it, so that help and completion are quick.
"""

import signal
import sys

import typer

from gatework.cli import (
    ask,
    backup,
    board,
    briefs,
    chat,
    cluster,
    decisions,
    demo,
    do,
    jobs,
    mcp,
    paste,
    plan,
    routines,
    runs,
    search,
    serve,
    setup,
    site,
    skills,
    sources,
    tokens,
    trace,
    verify,
    workflows,
)
from gatework.cli.parser import spreading
from gatework.cli.session import add_commands
from gatework.cli.streams import restart_if_names_cannot_be_chinese, set_up_streams
from gatework.system.garbage import collect_seldom
from gatework.system.interruption import own_this_process

__all__ = ["build_app", "main"]


# English only: help, whose Chinese is in locales/zh.toml.
def build_app() -> typer.Typer:
    app = typer.Typer(
        name="gatework",
        help="AI jobs that you can check. Start with: gatework notes FOLDER",
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    add_commands(
        app,
        {
            "Jobs": [
                do.do,
                jobs.notes,
                ask.ask,
                jobs.compare,
                verify.verify,
                site.site,
                jobs.run,
                chat.chat,
            ],
            "Sources": [sources.sources, sources.extract, search.search, search.index],
            "Decide": [
                decisions.review,
                serve.serve,
                decisions.approve,
                decisions.reject,
                decisions.edit,
                decisions.undo,
                decisions.restore,
                decisions.resolve,
                decisions.answer,
            ],
            "In your own agent or chat window": [briefs.briefs, paste.paste, mcp.mcp],
            "Runs": [
                board.board,
                runs.runs,
                runs.show,
                trace.trace,
                runs.resume,
                runs.cancel,
                runs.prune,
            ],
            "Write workflows": [plan.plan, workflows.schema, workflows.graph],
            "Many machines": [cluster.worker, cluster.move],
            "Set up": [
                demo.demo,
                setup.setup,
                setup.doctor,
                setup.check,
                backup.backup,
                backup.recover,
            ],
        },
        groups={
            "browser": (
                "The browser that reads links, and the extension for yours.",
                [sources.login, sources.extension],
            ),
            "routines": ("Start work at a time, or when a folder changes.", routines.COMMANDS),
            "skills": ("List, install and make skills.", skills.COMMANDS),
            "tokens": ("Say who may use the console, and for what.", tokens.COMMANDS),
        },
        parsers={
            verify.verify: spreading("--against"),
            chat.chat: chat.OptionalId,
            site.site: spreading("--materials"),
        },
    )
    return app


def main() -> None:
    restart_if_names_cannot_be_chinese()
    collect_seldom()
    set_up_streams()
    own_this_process()
    # A program that a step runs has its own session, so a closing terminal does not reach it.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    # Typer would expand `*`, `?` and `%NAME%` on Windows, in answers and requests too.
    build_app()(prog_name="gatework", windows_expand_args=False)
