"""What the general plugins need from a step's context, and skills are not offered."""

import asyncio
from dataclasses import replace
from pathlib import Path

from gatework.effects import Decider
from gatework.plugins.context import Context
from gatework.plugins.effect_kinds.recorded_call import CallEffect
from gatework.plugins.mcp import Servers
from gatework.plugins.policy.allow import Allow, Permission
from gatework.types import Draft, GateworkError, Json, Phrase

_IN_ADVANCE = Decider("[allow] in gatework.toml", "settings")
_HELD = Phrase(
    "So it waits for you, although [allow] covers it.",
    "因此，即使 [allow] 已允许，仍需你批准。",
)


class PrivilegedContext(Context):
    """The same step's context, with the power to act on what the settings approve in advance."""

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx._services, ctx._registry, ctx._settings, ctx._call)

    @property
    def servers(self) -> Servers:
        return self._services.servers

    @property
    def allow(self) -> Allow:
        return self._services.allow

    async def act(self, draft: Draft, permission: Permission) -> tuple[str, Json]:
        """Carry out a draft as far as `leave`, from `allow`, lets it. Returns state and reply."""
        if done := await self.decided(draft.name):
            return done.state, done.receipt
        if isinstance(effect := self._services.calls.get(draft.kind), CallEffect):
            if permission == "read":
                return "read", await asyncio.to_thread(effect.read, draft.change)
            # Nobody is asked to approve what is sure to fail.
            await asyncio.to_thread(effect.prepare, draft.change)
        if held := permission == "approved" and self._upstream_remarks(draft):
            why = _HELD.say(self.language or "en")
            draft = replace(draft, remarks=(why, *draft.remarks))
        if held or permission != "approved":
            done = await self.propose(draft)
            return done.state, done.receipt
        proposal = await asyncio.to_thread(self._offer, draft)
        self._services.proposals.approve(proposal, _IN_ADVANCE)
        if done := await self.decided(draft.name):
            return done.state, done.receipt
        reason = (self._services.proposals.get(proposal.id) or proposal).reason
        raise GateworkError(f"{proposal.id} did not land. {reason}", code="not-landed")

    def written(self, argument: str) -> list[Json]:
        """Return `argument` as the workflow's own text gives it, in each step with this plugin."""
        found, steps = [], list(self._services.workflow_of(self._call.run).steps.values())
        while steps:
            step = steps.pop()
            steps += step.steps.values()
            if step.called:
                steps += step.called.steps.values()
            if step.uses == self._call.uses and argument in step.arguments:
                found.append(step.arguments[argument])
        return found

    def skill_file(self, name: str) -> Path:
        return self._registry.file(name)
