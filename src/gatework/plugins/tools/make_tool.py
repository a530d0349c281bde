"""What every kind of tool is made with: a spec, pages, and results that propose.

English only: these words go to a model.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from gatework.agents.messages import ToolSpec
from gatework.agents.tools import ToolResult
from gatework.plugins.tools.proposal_drafts import english_title
from gatework.text import parts
from gatework.types import Draft, Json, Refused, derive_id

PAGE: dict[str, Json] = {"type": "integer", "minimum": 1, "description": "1 unless given."}
_NAME_CHARS = 64


def spec(name: str, description: str, required: Sequence[str] = (), **fields: Json) -> ToolSpec:
    parameters = {
        "type": "object",
        "properties": fields,
        "required": list(required),
        "additionalProperties": False,
    }
    return ToolSpec(name, description, parameters)


def wire_name(name: str) -> str:
    """Return `name` in the few characters that every provider accepts."""
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    if name.isascii() and len(plain) <= _NAME_CHARS:
        return plain
    return f"{plain[: _NAME_CHARS - 9]}_{derive_id(name, length=8)}"


def page_of(text: str, arguments: dict[str, Json], page_tokens: int) -> str:
    """Return the page that `arguments` asks for, headed by whether more follows."""
    spans, page = parts(text, page_tokens), int(arguments.get("page", 1))
    if page > len(spans):
        raise Refused(f"There is no page {page}. The last is page {len(spans)}.")
    if len(spans) == 1:
        return text
    more = f" Ask for page {page + 1} to read on." if page < len(spans) else ""
    return f"[Page {page} of {len(spans)}.{more}]\n{text[slice(*spans[page - 1])]}"


def as_text(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def proposing(*drafts: Draft) -> ToolResult:
    """Hand drafts to the caller, each named after its change, so that one change lands once."""
    named = tuple(replace(d, name=derive_id(d.kind, d.change, d.options)) for d in drafts)
    titles = "; ".join(map(english_title, drafts))
    return ToolResult(
        f"Proposed, not done: {titles}. Nothing changes unless a person approves it later. "
        "Say that it awaits approval.",
        named,
    )
