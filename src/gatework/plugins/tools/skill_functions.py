"""A skill's own Python functions, as tools."""

import inspect
import typing
from collections.abc import Callable
from typing import Any

from gatework.agents.messages import ToolSpec
from gatework.agents.tools import Tool, ToolResult, ToolUse
from gatework.plugins.definition import to_json
from gatework.plugins.tools.make_tool import as_text, proposing, wire_name
from gatework.system.daemon_thread import in_daemon_thread
from gatework.types import Draft, Json, Phrase, Refused

_NO_SCHEMA = Phrase(
    "The tool {name} has no schema: {cause}. Give each parameter a JSON type.",
    "无法为工具 {name} 生成 schema：{cause}。请给每个参数标注 JSON 类型。",
)
_UNTYPED = Phrase(
    "{name!r} is not a named parameter with a type", "{name!r} 不是带类型标注的具名参数"
)


def function_tool(name: str, function: Callable[..., Any]) -> Tool:
    """The docstring describes the tool, and the annotations give its schema."""
    from pydantic import TypeAdapter

    parameters = inspect.signature(function).parameters.values()
    try:
        hints = typing.get_type_hints(function)
        for one in parameters:
            if one.name not in hints or one.kind not in (
                one.KEYWORD_ONLY,
                one.POSITIONAL_OR_KEYWORD,
            ):
                raise Refused(
                    _NO_SCHEMA.fill(name=name, cause=_UNTYPED.fill(name=one.name)), code="bad-tool"
                )
        adapter: TypeAdapter[Any] = TypeAdapter(typing.cast(Any, function))
        schema = adapter.json_schema()
    except (NameError, TypeError, RuntimeError) as error:
        cause = str(error).splitlines()[0].partition(". ")[0]
        raise Refused(_NO_SCHEMA.fill(name=name, cause=cause), code="bad-tool") from error

    async def run(arguments: dict[str, Json], _: ToolUse) -> ToolResult:
        # Validating against a function converts the arguments and calls it.
        value = await in_daemon_thread(lambda: adapter.validate_python(arguments))
        if inspect.isawaitable(value):
            value = await value
        several = value if isinstance(value, list | tuple) else [value]
        if several and all(isinstance(one, Draft) for one in several):
            return proposing(*several)
        return ToolResult(as_text(to_json(value)))

    return Tool(ToolSpec(wire_name(name), inspect.getdoc(function) or name, schema), run)
