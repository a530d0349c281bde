"""`list_files`, `read_file` and `search_files`: granted documents, in any format.

English only: these words go to a model.
"""

import asyncio
from contextlib import suppress
from itertools import islice

from gatework.agents.tools import Tool, ToolResult, ToolUse
from gatework.plugins.tools.conversation_result import facts_of
from gatework.plugins.tools.make_tool import PAGE, page_of, spec
from gatework.plugins.tools.read_scope import Scope
from gatework.plugins.tools.text_search import rank
from gatework.sources import Reader, detect_media
from gatework.sources.failures import MISSING, NotRead
from gatework.text import parts
from gatework.types import Extraction, Json, Source

NAMES = ("list_files", "read_file", "search_files")
_MOST_LISTED = 2000
_MOST_SEARCHED = 200
_MOST_HITS = 8
_PASSAGE_TOKENS = 120


class Documents:
    """No path of the user's machine is in what these tools tell the model."""

    def __init__(self, scope: Scope, reader: Reader, page_tokens: int) -> None:
        self._scope = scope
        self._reader = reader
        self._page_tokens = page_tokens

    def tools(self) -> dict[str, Tool]:
        granted = ", ".join(
            f"{name} ({'a folder' if root.is_dir() else 'a file'})"
            for name, root in self._scope.roots.items()
        )
        about = f"NAME, or NAME/file inside a folder. The names: {granted or 'none'}."
        path, query = {"type": "string", "description": about}, {"type": "string", "minLength": 1}
        listing = "List the files in a granted folder; without a path, all granted files."
        reading = "Read a granted document of any format, a page at a time."
        searching = "Find the passages that hold some words; without a path, in all granted files."
        tools = [
            Tool(spec("list_files", listing, path=path, page=PAGE), self._list),
            Tool(spec("read_file", reading, ["path"], path=path, page=PAGE), self._read),
            Tool(spec("search_files", searching, ["query"], query=query, path=path), self._search),
        ]
        return {tool.spec.name: tool for tool in tools}

    async def _list(self, arguments: dict[str, Json], _: ToolUse) -> ToolResult:
        path = arguments.get("path", "")
        try:
            files = await asyncio.to_thread(self._files, path, _MOST_LISTED + 1)
        except NotRead as failure:
            return _not_read(path, failure.of(Source(path)))
        if files[_MOST_LISTED:]:
            files[_MOST_LISTED:] = ["[More files are not listed. List a folder inside this one.]"]
        text = "\n".join(files) or "There are no files."
        return ToolResult(page_of(text, arguments, self._page_tokens))

    async def _read(self, arguments: dict[str, Json], _: ToolUse) -> ToolResult:
        path = arguments["path"]
        with suppress(NotRead, OSError):
            if any(self._scope.locate(path).iterdir()):
                return ToolResult(f"{path} is a folder. Name a file in it.", failed=True)
        found = await self._extract(path)
        if (document := found.document) is None:
            return _not_read(path, found)
        page = await asyncio.to_thread(page_of, document.text, arguments, self._page_tokens)
        gaps = "".join(f"\n[Not in this text: {gap.en}]" for gap in document.gaps)
        return ToolResult(page + gaps, facts=facts_of([document], []))

    async def _search(self, arguments: dict[str, Json], _: ToolUse) -> ToolResult:
        path = arguments.get("path", "")
        try:
            files = await asyncio.to_thread(self._files, path, _MOST_SEARCHED + 1)
        except NotRead as failure:
            return _not_read(path, failure.of(Source(path)))
        notes = [f"[Only the first {_MOST_SEARCHED} files were searched.]"] * (
            len(files) > _MOST_SEARCHED
        )
        # Recognising pictures and speech takes minutes, so it is done only for a file named.
        slow = [f for f in files if f != path and detect_media(f) in ("image", "audio", "video")]
        if slow:
            notes.append(f"[{len(slow)} pictures and recordings were not searched.]")
        files = [file for file in files[:_MOST_SEARCHED] if file not in slow]
        found = dict(zip(files, await asyncio.gather(*map(self._extract, files)), strict=True))
        texts = {file: one.document.text for file, one in found.items() if one.document}
        hits = await asyncio.to_thread(self._hits, arguments["query"], texts)
        lines = [f"{file}, page {page}:\n{text}" for file, page, text in hits[:_MOST_HITS]]
        if hits[_MOST_HITS:]:
            notes.append(f"[{len(hits) - _MOST_HITS} weaker matches are not shown.]")
        notes += [
            f"[{f} was not searched: {one.reason.en}]" for f, one in found.items() if one.reason
        ]
        shown = dict.fromkeys(file for file, _, _ in hits[:_MOST_HITS])
        read = [document for file in shown if (document := found[file].document)]
        unread = [one for one in found.values() if one.document is None]
        text = "\n\n".join([*(lines or ["No passage holds these words."]), *notes])
        return ToolResult(text, facts=facts_of(read, unread))

    def _hits(self, query: str, texts: dict[str, str]) -> list[tuple[str, int, str]]:
        passages = []
        for file, text in texts.items():
            for page, (start, end) in enumerate(parts(text, self._page_tokens), 1):
                spans = parts(text[start:end], _PASSAGE_TOKENS)
                passages += [(file, page, text[start + a : start + b].strip()) for a, b in spans]
        return [passages[n] for n in rank(query, [text for _, _, text in passages])]

    def _files(self, path: str, most: int) -> list[str]:
        everywhere = path in ("", ".")
        if not everywhere and not self._scope.locate(path).exists():
            raise MISSING()
        paths = list(self._scope.roots) if everywhere else [path]
        return list(islice((file for one in paths for file in self._scope.files(one)), most))

    async def _extract(self, path: str) -> Extraction:
        try:
            real = self._scope.locate(path)
        except NotRead as failure:
            return failure.of(Source(path))
        return await self._reader.read(Source(str(real), real.stem, detect_media(str(real))))


def _not_read(path: str, found: Extraction) -> ToolResult:
    reason = found.reason.en if found.reason else found.code
    return ToolResult(f"{path} was not read. {reason}", facts=facts_of([], [found]), failed=True)
