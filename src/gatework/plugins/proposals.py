"""The part of `Context` that offers side effects and learns what became of them."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from gatework.effects import Proposal, Proposals
from gatework.plugins.policy.grants import refuse_kind
from gatework.plugins.stepping import Stepping
from gatework.plugins.upstream_remarks import remarks_on, trouble_in
from gatework.types import (
    Document,
    Draft,
    GateworkError,
    SentBack,
    Wait,
    Waiting,
)


class Proposing(Stepping):
    async def propose(self, draft: Draft) -> Proposal:
        """Offer a side effect, and return it once it has been applied or rejected."""
        self._need_machine("ctx.propose")
        if decided := await self.decided(draft.name):
            return decided
        call, effects = self._call, self._services.effects
        upstream = self._upstream_remarks(draft)
        remarks = (*upstream, *draft.remarks)
        proposal = await asyncio.to_thread(self._offer, replace(draft, remarks=remarks))
        if proposal.state != "pending":
            return await self.propose(draft)
        detail = {
            "preview": effects.preview(proposal),
            "remarks": [remark for remark in (proposal.reason, *remarks) if remark],
            "options": {key: option["title"] for key, option in draft.options.items()},
            "digest": proposal.digest,
            "redos_left": call.rounds_left,
            "redone": list(call.redone),
        } | ({"page": draft.page} if draft.page else {})
        detail |= {"upstream": upstream} if upstream else {}
        raise Waiting([Wait(proposal.id, call.run, "approval", draft.title, detail)])

    async def propose_all(self, drafts: Sequence[Draft]) -> list[Proposal]:
        """Offer several at once. If the step was not granted one of them, none is offered."""
        for draft in drafts:
            self._refuse_ungranted(draft)
        return await self.map(self.propose, drafts)

    def _upstream_remarks(self, draft: Draft) -> list[str]:
        """Say what went wrong in the steps that this one rests on, unless the draft shows it."""
        return remarks_on(self._call.upstream(trouble_in), draft.review, self._settings.language)

    def _offer(self, draft: Draft) -> Proposal:
        """The one way by which a step's draft gets into the record."""
        self._refuse_ungranted(draft)
        call = self._call
        if draft.review and not call.takes_edits:
            draft = replace(draft, review=replace(draft.review, editable=""))
        if found := self._registry.effect(draft.kind):
            self._services.skill_effects.record(call.run, draft.kind, found[0])
        return self._services.effects.offer(call.run, call.key, call.slot, draft)

    def _refuse_ungranted(self, draft: Draft) -> None:
        refuse_kind(self._call, draft.kind, self._registry, self._settings.language or "en")

    async def decided(self, name: str = "") -> Proposal | None:
        """Return this step's proposal if it is settled.

        Ask first when making the draft looks at the target, which landing will have changed.
        """
        self._need_machine("ctx.decided")
        id = Proposals.id_of(self._call.run, self._call.key, name)
        if (proposal := self._services.proposals.get(id)) is None:
            return None
        proposal = await asyncio.to_thread(self._services.effects.land, proposal)
        if proposal.state == "unknown":
            raise GateworkError(
                f"It is not known whether {id} landed. {proposal.reason}",
                code="unknown-outcome",
            )
        if proposal.state == "rejected" and (edit := self._services.proposals.reviews.edit(id)):
            raise SentBack("", edit)
        if proposal.state == "rejected" and proposal.reason and self._call.rounds_left:
            raise SentBack(proposal.reason)
        return None if proposal.state in ("pending", "stale", "failed") else proposal

    def landed(self, subject: str) -> list[Proposal]:
        """Return what any run has applied to `subject`, oldest first."""
        return self._services.proposals.landed(subject)

    def sources_of(self, proposal: Proposal) -> list[Document]:
        """Return the documents that were shown with `proposal`, as they were read then."""
        return list(self._services.proposals.reviews.get(proposal.id).sources)
