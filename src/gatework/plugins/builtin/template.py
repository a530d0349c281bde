"""`template.render`."""

import asyncio

from gatework.flow import evaluate
from gatework.plugins.builtin.files import Text
from gatework.plugins.builtin.privileges import as_written
from gatework.plugins.context import Context, step_of
from gatework.plugins.definition import plugin
from gatework.system.files import read_text
from gatework.types import Json, Phrase, Refused

_NOT_WRITTEN = Phrase(
    "The template is chosen by an expression. Write its name out in the step.",
    "模板是由表达式选定的。请在步骤中直接写出它的名称。",
)


@plugin("template.render", anywhere=True)
async def render(ctx: Context, file: str, data: dict[str, Json] | None = None) -> Text:
    """Fill in a template that lies in the workflow's skill folder. `data` is never a template."""
    if file not in as_written(step_of(ctx), "file"):
        raise Refused(_NOT_WRITTEN, code="not-written")
    template = await asyncio.to_thread(read_text, step_of(ctx).registry.file(file))
    # The empty expression makes the result text, even if the file is a lone expression.
    return Text(evaluate("{{ '' }}" + template, data or {}))
