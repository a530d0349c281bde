"""The general plugins. Each describes a change; the settings decide who has to approve it."""

import asyncio
import sys
from dataclasses import dataclass, field, fields, replace
from json import dumps
from pathlib import Path
from typing import Annotated, Literal, TypeAlias, TypeVar

from pydantic import Field

from gatework.flow import evaluate
from gatework.plugins.builtin.privileged_context import PrivilegedContext
from gatework.plugins.context import Context
from gatework.plugins.definition import plugin
from gatework.plugins.effect_kinds.recorded_call import LIMIT_BYTES
from gatework.plugins.policy import secrets
from gatework.plugins.policy.allow import Permission
from gatework.plugins.registry.plugins import read_text
from gatework.plugins.workspaces.paths import check_new
from gatework.types import Draft, GateworkError, Json, Refused

Seconds: TypeAlias = Annotated[float, Field(gt=0, le=86_400)]
Scalar: TypeAlias = str | int | float | None
Parameters: TypeAlias = list[Scalar] | dict[str, Scalar] | None
Method: TypeAlias = Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"]


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Written:
    state: str
    path: str = ""


@dataclass(frozen=True)
class Response:
    state: str
    status: int | None = None
    headers: dict[str, str] = field(default_factory=dict)
    text: str = ""
    json: Json = None
    cut: bool = False


@dataclass(frozen=True)
class Rows:
    state: str
    rows: list[dict[str, Json]] = field(default_factory=list)
    changed: int = 0


@dataclass(frozen=True)
class Ran:
    state: str
    status: int | None = None
    stdout: str = ""
    stderr: str = ""
    cut: bool = False


@dataclass(frozen=True)
class Answered:
    answer: str


_Result = TypeVar("_Result", Written, Response, Rows, Ran)


@plugin("files.read")
def read(ctx: Context, path: Path, encoding: str = "utf-8-sig") -> Text:
    """Return a text file as it is. For documents and links, use `sources.read`."""
    path = ctx.outside_home(path)
    try:
        if not path.is_file():
            raise Refused(f"{path} is not a file. Check the path.", code="missing")
        if (size := path.stat().st_size) > LIMIT_BYTES:
            raise Refused(f"{path} is over {LIMIT_BYTES // 10**6} MB. Split it.")
        with path.open("rb") as file:
            return Text(file.read(size).decode(encoding))
    except (UnicodeError, LookupError) as error:
        raise Refused(f"{path} is not {encoding} text. Name its `encoding`.") from error
    except OSError as error:
        raise Refused(f"{path} cannot be read: {error.strerror}. Check the path.") from error


@plugin("files.write")
async def write(ctx: Context, folder: Path, path: str, text: str) -> Written:
    """Propose a UTF-8 file at `path`, which must stay inside `folder`."""
    folder = ctx.outside_home(folder)
    target = ctx.outside_home(folder / path)
    if folder not in target.parents or target.is_dir():
        raise Refused(f"{path!r} is not a file inside {folder}. Give a path that is.")
    if sys.platform == "win32":
        # There, `a:b` would be a hidden stream of the file `a`.
        check_new([target.relative_to(folder).as_posix()], ())
    change = {"folder": str(folder), "path": str(target.relative_to(folder)), "text": text}
    draft = Draft("file", f"{'Replace' if target.exists() else 'Write'} {target}", change)
    return await _act(ctx, draft, PrivilegedContext(ctx).allow.file(target), Written)


@plugin("http.request")
async def request(
    ctx: Context,
    url: str,
    method: Method = "GET",
    query: dict[str, Scalar] | None = None,
    headers: dict[str, Json] | None = None,
    json: Json = None,
    body: str = "",
    timeout_seconds: Seconds = 30,
    check: bool = True,
) -> Response:
    """Send a request. It is a proposal, unless it is a GET with no body and no secret."""
    url, sent = (
        _address(url, query),
        secrets.checked(headers or {}, PrivilegedContext(ctx).written("headers")),
    )
    if json is not None:
        if body:
            raise Refused("A request has one body. Give `json` or `body`, not both.")
        body = dumps(json, ensure_ascii=False)
        if "content-type" not in map(str.lower, sent):
            sent["Content-Type"] = "application/json"
    plain = method == "GET" and not body and not secrets.names_in(sent)
    change = {"method": method, "url": url, "headers": sent, "body": body}
    draft = Draft(
        "http", f"{method} {url}", change | {"timeout_seconds": timeout_seconds, "follow": plain}
    )
    permission = "read" if plain else PrivilegedContext(ctx).allow.request(method, url)
    done = await _act(ctx, draft, permission, Response)
    if check and done.status is not None:
        _check(draft, done, failed=done.status >= 300, said=done.text[:300])
    return done


@plugin("sql.query")
async def query(
    ctx: Context,
    database: Path,
    sql: str,
    parameters: Parameters = None,
    timeout_seconds: Seconds = 30,
) -> Rows:
    """Return rows from a SQLite file, which is opened read-only."""
    draft = _statement(ctx, database, sql, parameters, timeout_seconds)
    return await _act(ctx, replace(draft, change=draft.change | {"read_only": True}), "read", Rows)


@plugin("sql.execute")
async def execute(
    ctx: Context,
    database: Path,
    sql: str,
    parameters: Parameters = None,
    timeout_seconds: Seconds = 30,
) -> Rows:
    """Propose one statement that changes a SQLite file."""
    draft = _statement(ctx, database, sql, parameters, timeout_seconds)
    return await _act(
        ctx, draft, PrivilegedContext(ctx).allow.database(Path(draft.change["database"])), Rows
    )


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
        raise Refused("`run` is a list of words, never a shell line. Write it as [git, status].")
    words, given = (
        list(map(str, run)),
        secrets.checked(env or {}, PrivilegedContext(ctx).written("env")),
    )
    place = str(ctx.outside_home(folder)) if folder else ""
    change = {"run": words, "folder": place, "env": given, "timeout_seconds": timeout_seconds}
    draft = Draft("command", f"Run {words[0]}", change)
    permission = PrivilegedContext(ctx).allow.command(
        words, place, {*given, *secrets.names_in(given)}
    )
    done = await _act(ctx, draft, permission, Ran)
    if check and done.status is not None:
        _check(draft, done, failed=done.status != 0, said=done.stderr[-300:])
    return done


@plugin("template.render", anywhere=True)
async def render(ctx: Context, file: str, data: dict[str, Json] | None = None) -> Text:
    """Fill in a template that lies in the workflow's skill folder. `data` is never a template."""
    if file not in PrivilegedContext(ctx).written("file"):
        raise Refused(
            "The template is chosen by an expression. Write its name out in the step.",
            code="not-written",
        )
    template = await asyncio.to_thread(read_text, PrivilegedContext(ctx).skill_file(file))
    # The empty expression makes the result text, even if the file is a lone expression.
    return Text(evaluate("{{ '' }}" + template, data or {}))


@plugin("user.ask", anywhere=True)
async def ask(ctx: Context, question: str, choices: tuple[str, ...] = ()) -> Answered:
    """Wait for the user's answer, which must be one of `choices` if there are any."""
    # Answers are compared in lower case.
    offered = {choice.strip().lower(): choice for choice in choices}
    answer = ctx.question(question, choices=list(offered))
    return Answered(offered.get(answer, answer))


async def _act(ctx: Context, draft: Draft, permission: Permission, shape: type[_Result]) -> _Result:
    state, reply = await PrivilegedContext(ctx).act(draft, permission)
    known = {one.name for one in fields(shape)} - {"state"}
    return shape(state, **{name: value for name, value in (reply or {}).items() if name in known})


def _check(draft: Draft, done: Response | Ran, *, failed: bool, said: str) -> None:
    if not failed and not done.cut:
        return
    cause = f"its output was cut short (the limit is {LIMIT_BYTES // 10**6} MB)"
    if failed:
        cause = f"status {done.status} {' '.join(said.split())}".rstrip(". ")
    once = "" if done.state == "read" else " This run will not repeat it."
    raise GateworkError(
        f"{draft.title}: {cause}.{once} To go on in such a case, give the step `check: false`.",
        code="bad-status" if failed else "too-large",
    )


def _address(url: str, query: dict[str, Scalar] | None) -> str:
    """Return the address as it will be sent, so that rules and reviewers see the same."""
    import httpx2

    try:
        address = httpx2.URL(url).copy_merge_params(query) if query else httpx2.URL(url)
    except (httpx2.InvalidURL, ValueError) as error:
        raise Refused(f"{url!r:.80} is not an address: {error}. Mend `url`.") from error
    if address.scheme not in ("http", "https") or not address.host:
        raise Refused(f"{url!r:.80} is no http or https address. Give one that is.")
    if address.userinfo:
        raise Refused("The address holds a login. Send it in a header, as {secret: NAME}.")
    return str(address)


def _statement(
    ctx: Context, database: Path, sql: str, parameters: Parameters, timeout_seconds: float
) -> Draft:
    if sql not in PrivilegedContext(ctx).written("sql"):
        raise Refused(
            "The SQL is built by an expression. Write it out, with ? or :name for each value, "
            "and give the values as `parameters`.",
            code="not-written",
        )
    path = ctx.outside_home(database)
    change = {"database": str(path), "sql": sql, "parameters": parameters or []}
    limits = {"timeout_seconds": timeout_seconds, "read_only": False}
    return Draft("sql", f"Change {path}", change | limits)
