"""How a person settles what waits."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from gatework.agents import fault_in
from gatework.api.review.edits import checked
from gatework.api.runs.control import Base
from gatework.api.runs.run import Run
from gatework.api.runs.summary import receipt
from gatework.effects import Decider, Proposal
from gatework.effects.reviews import doubted
from gatework.plugins import RunSettings
from gatework.runtime.runner import same_question
from gatework.runtime.start.gate import may_approve
from gatework.runtime.start.input_types import converted
from gatework.runtime.start.protocol import Exists
from gatework.system.current_user import current_user
from gatework.types import GateworkError, Json, Phrase, Refused, Wait

_NOT_REVIEWER = Phrase(
    "Only {names} may approve this, and you are {person}. Ask them to `gatework review {run}`.",
    "只有 {names} 可以批准，而你是 {person}。请对方运行 `gatework review {run}`。",
)
_EDITED = Phrase("Replaced by the reviewer's edit.", "已由审阅者修改后的版本取代。")


class NotLanded(GateworkError):
    """Something approved did not land. The rest did, and `run` shows what waits again."""

    code = "not-landed"

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message)
        self.run = run


class Deciding(Base):
    """With `wait=False`, a decision is recorded and landed, and its run is left to `go_on`.

    The `Run` that comes back then lists no outputs, waits or failures: `show` has them.
    """

    async def waits(self, run: str | None = None) -> list[Wait]:
        """Return what waits for a person: proposals with doubts first, and otherwise the oldest."""
        id = None if run is None else self._runner.find(run).id
        return await asyncio.to_thread(self._runner.open_waits, id)

    async def approve(
        self,
        *shown: str | Wait,
        keep: Sequence[str] = (),
        by: Decider | None = None,
        wait: bool = True,
    ) -> Run:
        """Land proposals and go on with their runs. Returns the run of the last one.

        Given a `Wait`, only the change that it showed is approved. `keep` adds options to a single
        proposal. Raises `NotLanded` if a target had changed or could not be written.
        """
        if keep and len(shown) > 1:
            raise Refused("Options are kept for one proposal at a time. Name a single id.")
        services, proposals = self._runner.services, []
        with services.db.transaction():
            for one in shown:
                proposal = self._proposal(one)
                self._check_approver(by or _program(), proposal.run)
                services.proposals.approve(proposal, by or _program(), tuple(keep))
                done = ("approved", "applying", "applied")
                if proposal.state not in ("pending", *done):
                    raise _too_late(proposal, "approved")
                self._runner.waits.settle(proposal.id, None)
                proposals.append(self._proposal(proposal.id))
        # Before they land, since a proposal may rewrite its own source.
        cautions = await asyncio.to_thread(self._cautions, proposals)
        # Another machine's target is left to that machine's worker, which the decision wakes.
        theirs = [one for one in proposals if self._runner.placing.elsewhere(one.run)]
        ours = (one for one in proposals if one not in theirs)
        landed = [await asyncio.to_thread(services.effects.land, one) for one in ours]
        runs, fine = [one.run for one in proposals], ("applied", "rejected")
        run = await self._go_on(runs, wait or any(one.state not in fine for one in landed))
        landed += [self._proposal(one.id) for one in theirs if wait]
        lost = {one.id for one in landed if one.state in ("stale", "failed")}
        run = replace(run, approved_with=[one for one in cautions if one["id"] not in lost])
        if all(one.state in fine for one in landed):
            return run
        # A stale proposal that its step no longer offers, since another run landed it, is fine.
        offered = {one.id for one in self._runner.waits.listed()}
        missed = [p for p in landed if p.state in ("failed", "unknown") or p.id in offered]
        if missed:
            others = f" {len(missed) - 1} more did not land either." if missed[1:] else ""
            message = f"{missed[0].id} did not land. {missed[0].reason}{others}"
            if unknown := next((p.id for p in missed if p.state == "unknown"), None):
                if unknown == missed[0].id:
                    message = message.replace("did not land", "may not have landed", 1)
                remedy = f"`gatework resolve {unknown} --happened` or `--not-happened`"
                again = f"`gatework resume {run.id}` asks its target again."
                raise NotLanded(f"{message} {again} Or look there and say which: {remedy}.", run)
            raise NotLanded(f"{message} `gatework review` shows what waits.", run)
        return run

    async def approve_all(self, run: str, *, by: Decider | None = None) -> Run:
        """Approve every proposal of `run` that waits now."""
        waits = [wait for wait in await self.waits(run) if wait.kind == "approval"]
        return await self.approve(*waits, by=by) if waits else await self.show(run)

    async def reject(
        self, *shown: str | Wait, why: str = "", by: Decider | None = None, wait: bool = True
    ) -> Run:
        """Drop proposals. With `why`, each is made again with that feedback."""
        services, proposals = self._runner.services, []
        with services.db.transaction():
            for one in shown:
                proposal = self._proposal(one)
                if proposal.state not in ("pending", "rejected"):
                    raise _too_late(proposal, "rejected")
                record = self._runner.waits.get(proposal.id)
                if why.strip() and record and not record.wait.detail["redos_left"]:
                    raise Refused(
                        f"{proposal.id} cannot be redone any more. "
                        "Reject it without a reason, or approve it and edit the result."
                    )
                services.proposals.decide(proposal, "rejected", by or _program(), why.strip())
                self._runner.waits.settle(proposal.id, None)
                proposals.append(proposal)
        return await self._go_on([one.run for one in proposals], wait)

    async def edit(
        self,
        shown: str | Wait,
        edit: Mapping[str, Json],
        *,
        by: Decider | None = None,
        wait: bool = True,
    ) -> Run:
        """Have a proposal made again from your own wording, which is verified like any other.

        `edit` has the `points` to keep, each an `id` and a `claim`, and may have a `category`; or
        it has `text`. `examine` says which. No writer is asked, and no round of feedback is used.
        If a note's or a post's check fails, the earlier version waits again, with a `failed_redo`.
        """
        proposals = self._runner.services.proposals
        with self._runner.services.db.transaction():
            proposal = self._proposal(shown)
            if proposal.state != "pending":
                raise _too_late(proposal, "edited")
            made = checked(edit, proposals.reviews.get(proposal.id), self.settings.lang or "en")
            proposals.reviews.keep_edit(proposal.id, made)
            words = _EDITED.say(self.settings.lang or "en")
            proposals.decide(proposal, "rejected", by or _program(), words)
            self._runner.waits.settle(proposal.id, None)
        return await self._go_on([proposal.run], wait)

    async def go_on(self, run: str) -> Run:
        """Take a run on until it waits or ends. Unlike `resume`, this tries nothing again."""
        return await self._go_on([self._runner.find(run).id])

    async def undo(self, id: str, *, by: Decider | None = None) -> Run | None:
        """Take back what a proposal landed. Returns its run, unless that has been pruned.

        The id of a note names its latest version.
        """
        services = self._runner.services
        landed = services.proposals.landed(id) if id else []
        proposal = landed[-1] if landed else self._proposal(id)
        self._runner.placing.require_here(proposal.run)
        await asyncio.to_thread(services.effects.undo, proposal, by or _program())
        if self._runner.runs.get(proposal.run) is None:
            return None
        self._runner.runs.touch(proposal.run)
        await self._runner.aside(proposal.run, partial(self._runner.publish, proposal.run))
        return await self.show(proposal.run)

    async def resolve(self, id: str, *, happened: bool, by: Decider | None = None) -> Run:
        """Say whether an effect of unknown outcome took place, and go on with its run.

        One that did not is offered for approval again.
        """
        proposal, by = self._proposal(id), by or _program()
        if proposal.state != "unknown":
            raise _too_late(proposal, "resolved")
        self._check_approver(by, proposal.run)
        await asyncio.to_thread(self._runner.services.effects.resolve, proposal, happened, by)
        await self._drive(self._runner.find(proposal.run), retry_failed=True)
        return await self.show(proposal.run)

    async def answer(self, id: str, text: str, *, wait: bool = True) -> Run:
        """Answer a question or a brief, and go on. An answer never settles an approval."""
        waits = self._runner.waits.open()
        asked = self._answerable(id, waits)
        self._settle(asked, text, waits)
        return await self._go_on([asked.run], wait)

    def _cautions(self, proposals: Sequence[Proposal]) -> list[dict[str, Json]]:
        approved = [one for one in proposals if one.state == "approved"]
        found, listed = self._runner.cautions.of({one.id: one.run for one in approved}), []
        for one in approved:
            cautions = found.get(one.id, {})
            cautions.pop("failed_redo", None)
            points = self._runner.services.proposals.reviews.get(one.id).points if one.kept else ()
            if kept := doubted(point for point in points if point.option in one.kept):
                cautions["doubts"] = [*cautions.get("doubts", ()), *kept]
            record = self._runner.waits.get(one.id)
            if record and "upstream" in record.wait.detail:
                cautions["upstream"] = record.wait.detail["upstream"]
            if cautions:
                listed.append({"id": one.id, "title": one.draft.title, **cautions})
        return listed

    def _answerable(self, id: str, waits: Sequence[Wait]) -> Wait:
        found = [wait for wait in waits if id and wait.id.startswith(id)]
        if len(found) != 1:
            cause = f"Several ids begin with {id!r}" if found else f"Nothing waits as {id!r}"
            raise Refused(f"{cause}. `gatework review` lists what waits.", code="unknown-wait")
        return found[0]

    def _settle(self, wait: Wait, text: str, waits: Sequence[Wait]) -> None:
        """Give `text`, if it is a valid answer, to all of `waits` that ask the same as `wait`."""
        if wait.kind == "approval":
            raise Refused(f"{wait.id} needs a decision. Use `gatework approve` or `reject`.")
        if wait.kind == "brief" and (fault := fault_in(text, wait)):
            raise Refused(
                f"The reply to {wait.id} ({wait.detail['agent']}) cannot be used: {fault}. "
                "Mend that and answer again; the brief still waits.",
                code="bad-answer",
            )
        if choices := wait.detail.get("choices"):
            text = text.strip().lower()
            if text not in choices:
                raise Refused(f"Answer {wait.id} with one of: {', '.join(choices)}.")
        answer: Json = text
        if name := wait.detail.get("input"):
            answer = converted(name, wait.detail["type"], text.strip()) if text.strip() else None
            if answer is None:
                raise Refused(f"The input {name} is required. Give it a value.", code="bad-answer")
        with self._runner.services.db.transaction():
            for twin in waits:
                if same_question(twin) == same_question(wait):
                    self._runner.waits.settle(twin.id, answer)

    def _check_approver(self, by: Decider, run: str) -> None:
        """A host holds the user's shell, so it must say on whose word it approves."""
        start = self._runner.starter.starts.get(run)
        if start and not may_approve(by.person, start.reviewers):
            names, language = ", ".join(start.reviewers), self.settings.lang or "en"
            message = _NOT_REVIEWER.say(language, names=names, person=by.person, run=run)
            raise Refused(message, code="not-reviewer")
        in_person = by.terminal or by.face == "console"
        if not self.settings.relayed_approval and (by.relayed or not in_person):
            raise Refused(
                "The setting relayed_approval is false, so only the user can approve, at a "
                f"terminal or in the console: `gatework review {run}`.",
                code="not-in-person",
            )
        # An MCP client asks the user itself, past its model.
        if in_person or by.face == "mcp" or by.relayed.strip():
            return
        if RunSettings.from_json(self._runner.find(run).settings).model.name == "host":
            raise Refused(
                f"Approving is the user's decision. Show them `gatework review {run} --full`, and "
                'if they agree, add --relayed "their own words".',
                code="needs-relayed",
            )

    def _proposal(self, shown: str | Wait) -> Proposal:
        id = shown if isinstance(shown, str) else shown.id
        found = self._runner.services.proposals.find(id) if id else []
        if len(found) != 1:
            cause = f"Several ids begin with {id!r}" if found else f"There is no proposal {id!r}"
            if id and self._runner.runs.get(id):
                cause = f"{id} is a run (for all of its proposals: `gatework approve --all {id}`)"
            raise Refused(f"{cause}. `gatework review` lists what waits.", code="unknown-proposal")
        if isinstance(shown, Wait) and shown.detail["digest"] != found[0].digest:
            raise Refused(f"{id} has changed since it was shown. Review it again.", code="stale")
        return found[0]

    async def _go_on(self, runs: Sequence[str], wait: bool = True) -> Run:
        if not runs:
            raise Refused("Name at least one id. `gatework review` lists what waits.")
        if not wait:
            return receipt(self._runner, runs[-1])
        taken: dict[str, Exists] = {}
        for run in dict.fromkeys(runs):
            # If another process holds the run, it sees the decision and goes on by itself.
            try:
                await self._drive(self._runner.find(run))
            except Exists as found:
                taken[run] = found
        return await (self._existing(taken[runs[-1]]) if runs[-1] in taken else self.show(runs[-1]))


def _too_late(proposal: Proposal, verb: str) -> Refused:
    remedy = "`gatework review` lists what waits"
    if proposal.state == "applied":
        remedy = f"`gatework undo {proposal.id}` takes it back"
    return Refused(f"{proposal.id} is {proposal.state}, so it cannot be {verb}. {remedy}.")


def _program() -> Decider:
    return Decider(current_user(), "python")
