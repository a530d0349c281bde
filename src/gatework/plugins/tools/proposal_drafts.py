"""The drafts that built-in tools make.

A reviewer reads a title in their own language. A model reads it in English, since its answers are
cached by its prompts. Neither title nor remark is part of a proposal's digest.
"""

from gatework.types import Draft, Json, Phrase, say

_CALL = Phrase("Call {tool} on {server}", "调用 {server} 的 {tool}")
_NO_UNDO = Phrase("This call cannot be undone.", "此调用无法撤销。")
_REMEMBER = Phrase("Add to the memory of {agent}", "添加到 {agent} 的记忆")


def call_draft(server: str, tool: str, arguments: dict[str, Json]) -> Draft:
    change = {"server": server, "tool": tool, "arguments": arguments}
    return Draft("mcp", say(_title("mcp", change)), change, remarks=(say(_NO_UNDO),))


def memory_draft(agent: str, text: str) -> Draft:
    """`agent` is `SKILL/NAME`."""
    change = {"agent": agent, "text": text}
    return Draft("memory", say(_title("memory", change)), change)


def english_title(draft: Draft) -> str:
    """A title that a skill's own tool wrote stays as it is."""
    title = _title(draft.kind, draft.change)
    return title.en if title and draft.title == title.zh else draft.title


def _title(kind: str, change: dict[str, Json]) -> Phrase | None:
    if kind == "mcp":
        return _CALL.fill(tool=change.get("tool"), server=change.get("server"))
    if kind == "memory":
        return _REMEMBER.fill(agent=str(change.get("agent")).partition("/")[2])
    return None
