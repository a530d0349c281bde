"""The tools behind `workspace` on a card. They make a new value, and write to no repository.

Each edit's result holds the workspace that it left, so the record of a conversation is all that is
needed to go on with it.

English only: these words go to a model.
"""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import asdict
from fnmatch import fnmatchcase

from gatework.agents import Agents
from gatework.agents.messages import ToolSpec
from gatework.agents.tools import Tool, ToolResult, ToolUse
from gatework.plugins.tools.make_tool import spec
from gatework.plugins.tools.replace_text import replaced
from gatework.plugins.workspaces.diffs import text_of
from gatework.plugins.workspaces.git import LINK, SUBMODULE, TreeEntry
from gatework.plugins.workspaces.paths import confined
from gatework.plugins.workspaces.trees import Trees, Workspace
from gatework.types import Json, Refused

NAME = "workspace"
_MOST_BYTES, _MOST_SEARCHED_BYTES = 1_000_000, 200_000_000
_MOST_LISTED, _MOST_FOUND, _MOST_READ, _LINE_CHARS = 1000, 100, 30, 240
_TEXT = {"type": "string", "maxLength": _MOST_BYTES}
_SOME = _TEXT | {"minLength": 1}
_PATH = {"type": "string", "description": "From the workspace's top, such as src/a.py."}
_UNDER = {"type": "string", "description": "A folder, or a pattern such as *.sql. All if left out."}
_Arguments = dict[str, Json]


def edited(results: Iterable[ToolResult], start: Workspace | None) -> Workspace | None:
    """Return the workspace as the last edit among `results` left it."""
    left = [result.facts[NAME] for result in results if result.facts and NAME in result.facts]
    return Workspace(**left[-1]) if left else start


class Editor:
    """Serves one conversation."""

    def __init__(self, start: Workspace, trees: Trees, agents: Agents) -> None:
        self._start = start
        self._trees = trees
        self._agents = agents
        self._now: Workspace | None = None

    def tools(self) -> list[Tool]:
        paths = {"type": "array", "items": _PATH, "minItems": 1, "maxItems": _MOST_READ}
        listing = "List the files of your workspace."
        reading = "Read files of your workspace. Name all that you need in one call."
        finding = "Find the lines that hold some text, in any letter case. It is no regex."
        writing = "Create a file, or replace all of it."
        editing = (
            "Replace `old`, which must occur once in the file unless `all` is set, with `new`. "
            "Make several calls in one turn: they run in order."
        )
        edit = {"path": _PATH, "old": _SOME, "new": _TEXT, "all": {"type": "boolean"}}
        write = {"path": _PATH, "text": _TEXT}
        search = {"query": _SOME, "under": _UNDER}
        return [
            self._tool(spec("workspace_list", listing, under=_UNDER), self._list),
            self._tool(spec("workspace_read", reading, ["paths"], paths=paths), self._read),
            self._tool(spec("workspace_search", finding, ["query"], **search), self._search),
            self._tool(spec("workspace_write", writing, list(write), **write), self._write),
            self._tool(spec("workspace_edit", editing, ["path", "old", "new"], **edit), self._edit),
            self._tool(
                spec("workspace_delete", "Delete a file.", ["path"], path=_PATH), self._delete
            ),
        ]

    def _tool(self, about: ToolSpec, work: Callable[[Workspace, _Arguments], ToolResult]) -> Tool:
        async def run(arguments: _Arguments, use: ToolUse) -> ToolResult:
            ws = self._now or self._recorded(use.conversation)
            result = await asyncio.to_thread(work, ws, arguments)
            self._now = edited([result], ws)
            return result

        return Tool(about, run)

    def _recorded(self, conversation: str) -> Workspace:
        record = self._agents.conversation(conversation)
        results = [call.result for turn in (record.turns if record else ()) for call in turn.calls]
        return edited(results, None) or self._start

    def _list(self, ws: Workspace, arguments: _Arguments) -> ToolResult:
        return ToolResult(_first(list(self._under(ws, arguments)), _MOST_LISTED) or "No files.")

    def _read(self, ws: Workspace, arguments: _Arguments) -> ToolResult:
        parts, failures = [], 0
        for path in arguments["paths"]:
            try:
                text = self._text(ws, path).removeprefix("\ufeff").replace("\r\n", "\n")
            except Refused as error:
                text, failures = f"Error: {error.words.en}", failures + 1
            parts.append(f"==> {path} <==\n{text}")
        return ToolResult("\n".join(parts), failed=failures == len(parts))

    def _search(self, ws: Workspace, arguments: _Arguments) -> ToolResult:
        files = {
            path: entry
            for path, entry in self._under(ws, arguments).items()
            if entry.size <= _MOST_BYTES and entry.mode not in (LINK, SUBMODULE)
        }
        if sum(entry.size for entry in files.values()) > _MOST_SEARCHED_BYTES:
            raise Refused("That is too much to search. Name a folder in `under`.")
        query = arguments["query"].casefold()
        found = [
            f"{path}:{number}: {line.rstrip()[:_LINE_CHARS]}"
            for path, content in self._trees.contents(ws.repository, files).items()
            for number, line in enumerate((text_of(content) or "").split("\n"), 1)
            if query in line.casefold()
        ]
        return ToolResult(_first(found, _MOST_FOUND) or "No line holds that text.")

    def _write(self, ws: Workspace, arguments: _Arguments) -> ToolResult:
        return self._changed("Wrote", ws, arguments["path"], arguments["text"])

    def _edit(self, ws: Workspace, arguments: _Arguments) -> ToolResult:
        path, old, new = arguments["path"], arguments["old"], arguments["new"]
        text, everywhere = self._text(ws, path), arguments.get("all", False)
        if everywhere and text.count(old.split("\n")[0] or "\n") * len(new) > 10 * _MOST_BYTES:
            raise Refused(f"That would make {path} too large. Replace less.")
        text = replaced(text, old, new, everywhere=everywhere)
        return self._changed("Edited", ws, path, text.encode(errors="backslashreplace"))

    def _delete(self, ws: Workspace, arguments: _Arguments) -> ToolResult:
        if confined(arguments["path"]) not in self._trees.entries(ws):
            raise self._missing(ws, arguments["path"])
        return self._changed("Deleted", ws, arguments["path"], None)

    def _changed(self, verb: str, ws: Workspace, path: str, new: str | bytes | None) -> ToolResult:
        facts = {NAME: asdict(self._trees.write(ws, {path: new}))}
        return ToolResult(f"{verb} {path}.", facts=facts)

    def _text(self, ws: Workspace, path: str) -> str:
        if (content := self._trees.read(ws, path)) is None:
            raise self._missing(ws, path)
        if len(content) > _MOST_BYTES or (text := text_of(content)) is None:
            raise Refused(f"{path} is over 1 MB, or is not UTF-8 text. Leave it as it is.")
        return text

    def _missing(self, ws: Workspace, path: str) -> Refused:
        name = confined(path).rpartition("/")[2].casefold()
        near = [one for one in self._trees.entries(ws) if f"/{one.casefold()}".endswith(f"/{name}")]
        remedy = f"Did you mean {' or '.join(near[:3])}?" if near else "List the files."
        return Refused(f"There is no file {path}. {remedy}")

    def _under(self, ws: Workspace, arguments: _Arguments) -> dict[str, TreeEntry]:
        entries, given = self._trees.entries(ws), arguments.get("under", "")
        if given in ("", ".", "./", "/"):
            return entries
        under = confined(given)
        return {
            path: entry
            for path, entry in entries.items()
            if path.startswith(f"{under}/") or fnmatchcase(path, under.replace("**/", "*"))
        }


def _first(lines: list[str], most: int) -> str:
    more = [f"[{len(lines) - most} more. Narrow it with `under`.]"] if len(lines) > most else []
    return "\n".join(lines[:most] + more)
