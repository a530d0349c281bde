"""`user.ask`."""

from dataclasses import dataclass

from gatework.plugins.context import Context, step_of
from gatework.plugins.definition import plugin
from gatework.plugins.registry.skills import translated_for
from gatework.types import say


@dataclass(frozen=True)
class Answered:
    answer: str


@plugin("user.ask", anywhere=True)
async def ask(ctx: Context, question: str, choices: tuple[str, ...] = ()) -> Answered:
    """Wait for the user's answer, which must be one of `choices` if there are any."""
    # Answers are compared in lower case.
    offered = {choice.strip().lower(): choice for choice in choices}
    step = step_of(ctx)
    answer = ctx.question(
        say(translated_for(step.services.workflow_of(ctx.run_id).file, question)),
        choices=list(offered),
    )
    return Answered(offered.get(answer, answer))
