"""`command.run`."""

from dataclasses import dataclass
from pathlib import Path

from gatework.plugins.builtin.privileges import Seconds, act, as_written, unusable
from gatework.plugins.context import Context, step_of
from gatework.plugins.definition import plugin
from gatework.plugins.policy import secrets
from gatework.types import Draft, Json, Phrase, Refused, say

_NOT_WORDS = Phrase(
    "`run` is a list of words, never a shell line. Write it as [git, status].",
    "`run` 是由单词组成的列表，不是一行 shell 命令。请写成 [git, status]。",
)
_TITLE = Phrase("Run {program}", "运行 {program}")


@dataclass(frozen=True)
class Ran:
    state: str
    status: int | None = None
    stdout: str = ""
    stderr: str = ""
    cut: bool = False


@plugin("command.run")
async def command(
    ctx: Context,
    run: Json,
    folder: Path | None = None,
    env: dict[str, Json] | None = None,
    timeout_seconds: Seconds = 60,
    check: bool = True,
) -> Ran:
    """Propose to run a program, given as a list of its name and its arguments."""
    if not (isinstance(run, list) and run and all(type(one) in (str, int, float) for one in run)):
        raise Refused(_NOT_WORDS)
    words, given = (
        list(map(str, run)),
        secrets.checked(env or {}, as_written(step_of(ctx), "env")),
    )
    place = str(ctx.outside_home(folder)) if folder else ""
    change = {"run": words, "folder": place, "env": given, "timeout_seconds": timeout_seconds}
    draft = Draft("command", say(_TITLE, program=words[0]), change)
    permission = step_of(ctx).services.allow.command(
        words, place, {*given, *secrets.names_in(given)}
    )
    done = await act(step_of(ctx), draft, permission, Ran)
    if check and done.status is not None and ((failed := done.status != 0) or done.cut):
        raise unusable(draft, done.state, done.status if failed else None, done.stderr[-300:])
    return done
