"""What is known of a conversation: who began it, its turns, and their tool calls."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from gatework.agents.messages import Request, Response
from gatework.agents.tools import ToolResult
from gatework.types import Draft, Json, Language, Phrase

# `called`: it chose tools. `stopped`: the last turn after a limit. `mend`: a repair turn follows.
# `failed`: nothing follows, and asking again takes this turn anew.
# `late`: the card's time ran out during the call.
Outcome: TypeAlias = Literal["answered", "called", "stopped", "mend", "failed", "cut", "late"]


@dataclass(frozen=True)
class Caller:
    """Who asks. It is recorded beside the request, and never sent.

    `name` tells apart a step's conversations that have the same card and input.
    """

    run: str
    step: str
    name: str = ""
    parent: str = ""
    parent_turn: int = 0


@dataclass(frozen=True)
class TurnRef:
    """The turn that a backend is asked to take. It travels beside the request."""

    conversation: str
    agent: str
    turn: int
    caller: Caller


@dataclass(frozen=True)
class Usage:
    model_calls: int = 0
    cached_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True)
class ToolRecord:
    """`arguments` is JSON text as the model wrote it. `created` is when the call ended."""

    turn: int
    name: str
    arguments: str
    result: ToolResult
    duration_ms: int
    created: str


@dataclass(frozen=True)
class TurnRecord:
    """One response, and those of its tool calls that have finished. `created` is when it came.

    It works on the conversation's `question`-th user message, `words`. `counted_tokens` is what
    it takes from the limit: the same for a cache hit, so that a repeated run stops at one place.
    """

    number: int
    question: int
    words: str
    model: str
    request_hash: str
    request: Request
    response: Response
    outcome: Outcome
    cached: bool
    counted_tokens: int
    created: str
    calls: tuple[ToolRecord, ...] = ()

    @property
    def input_tokens(self) -> int:
        return self.response.input_tokens

    @property
    def output_tokens(self) -> int:
        return self.response.output_tokens

    @property
    def duration_ms(self) -> int:
        return self.response.duration_ms


@dataclass(frozen=True)
class UnansweredCall:
    """A call that was to give a conversation's `turn`. Times are seconds since the epoch.

    Until it has `ended`, `reason` is what it waits for, and afterwards why no answer came.
    """

    conversation: str
    turn: int
    run: str
    step: str
    agent: str
    model: str
    reason: Phrase
    started: float
    ended: float = 0


@dataclass(frozen=True)
class ConversationRecord:
    """`model` took the latest turn. A chat has no `run`."""

    id: str
    agent: str
    model: str
    run: str
    step: str
    parent: str
    parent_turn: int
    created: str
    turns: tuple[TurnRecord, ...]


@dataclass(frozen=True)
class Reply:
    """`cached` says that every turn was first given to another conversation.

    `missing` is empty for a complete answer. Otherwise it names the limit that was reached, and
    `output` is what the agent had by then, or None. `unheeded` is the language that was asked
    for, if the answer is still not in it.
    """

    output: Json
    conversation: str
    cached: bool
    parent: str = ""
    parent_turn: int = 0
    missing: str = ""
    calls: tuple[ToolRecord, ...] = ()
    saw_pictures: bool = False
    unheeded: Language | None = None

    @property
    def drafts(self) -> tuple[Draft, ...]:
        """What the tools would change. Nothing that the model says can add to it."""
        return tuple(draft for call in self.calls for draft in call.result.drafts)
