"""What the loop knows of a tool. The tools themselves are handed in by the caller."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from gatework.agents.messages import ToolSpec
from gatework.types import Draft, Json


@dataclass(frozen=True)
class ToolUse:
    """Where a call was made. It is the same when a conversation is replayed."""

    conversation: str
    turn: int
    index: int


@dataclass(frozen=True)
class ToolResult:
    """`text` goes to the model. `drafts` and `facts` go to the caller: what the tool would change,
    and what code may want to know, such as which file was read."""

    text: str
    drafts: tuple[Draft, ...] = ()
    facts: Json = None
    failed: bool = False


@dataclass(frozen=True)
class Tool:
    """`run` gets arguments that are valid under the spec. An error it raises goes to the model."""

    spec: ToolSpec
    run: Callable[[dict[str, Json], ToolUse], Awaitable[ToolResult]]
