"""Asks an agent so that a replay goes the same way, even if the agent failed.

A stop runs again from its start after each answer. The core replays an agent's answers, but not
its failures, and a second try that succeeded would change what the user has already answered to.
"""

import hashlib
import json
from collections.abc import Callable
from typing import Any

from gatework import Context, GateworkError, Halt, Phrase

_BOOK = "agent-failures"


async def ask_once(
    ctx: Context,
    agent: str,
    input: dict[str, Any],
    *,
    turn: int = 0,
    raising: Callable[[str], bool] = lambda code: False,
) -> Any:
    """Return the answer, or why there is none, as a `Phrase`. Another `turn` tries again.

    `raising` says, by its code, which failure is raised instead.
    """
    asked = json.dumps([ctx.job_id, agent, input, turn], sort_keys=True)
    key = hashlib.sha256(asked.encode()).hexdigest()
    if failed := ctx.ledger.get(_BOOK, key):
        return Phrase(*failed.value)
    try:
        return await ctx.ask(agent, input)
    except Halt:
        raise
    except GateworkError as error:
        if raising(error.code):
            raise
        return Phrase(*ctx.ledger.add(_BOOK, key, [error.words.say("en"), error.words.say("zh")]))
