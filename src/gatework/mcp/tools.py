"""The tools. Their docstrings are what the client's model reads."""

import asyncio
from contextlib import suppress
from pathlib import Path

from mcp.server.mcpserver import Context
from mcp.types import InputRequiredResult

from gatework.api import AsyncGatework, Run
from gatework.api.client import home_of
from gatework.api.runs.questions import following
from gatework.api.runs.run import extraction_json
from gatework.api.runs.start import Started, start_once, startable_by_clients, started_with
from gatework.api.sources import extract
from gatework.effects import Decider
from gatework.mcp import tool_results
from gatework.mcp.approval import Form
from gatework.mcp.folders import Folders
from gatework.mcp.pages import Pages
from gatework.system.current_user import current_user
from gatework.types import Json, Language, Phrase, Refused, Wait, say, spoken_language

# Far longer than any id. A wrong one is sent back as a key, which no page can divide.
_ID_CHARS = 64
_ASKING = ("ask", "ask-batch")
_NOT_OFFERED = Phrase(
    "{workflow!r} is not on offer. Name one of: {names}.",
    "没有工作流 {workflow!r}。可选：{names}。",
)
_NO_BRIEF = Phrase(
    "No brief waits for {agent!r}. Briefs wait for: {agents}.",
    "没有等待 {agent!r} 的任务单。有任务单的是：{agents}。",
)
_BRIEF_FOR = Phrase("brief for {agent}", "给 {agent} 的任务单")
_UNKNOWN_BRIEF = Phrase(
    "No such brief waits in this run. It may have been answered already.",
    "本次运行中没有这份待回答的任务单。它可能已经回答过了。",
)
_NO_PROPOSAL = Phrase(
    "No proposal waits in run {run}. show_proposals has their states.",
    "运行 {run} 中没有待批准的提案。show_proposals 会给出各提案的状态。",
)
_NOT_RELAYED = Phrase("The setting relayed_approval is false.", "relayed_approval 设置为 false。")
_STILL_WAITING = Phrase(
    "{outcome} Nothing was decided, and the proposals still wait. The user can decide in a "
    "terminal of their own, with `gatework review {home}`.",
    "{outcome}没有做出任何决定，提案仍在等待。用户可以在自己的终端中用 `gatework review {home}` "
    "来决定。",
)
_NO_FILE = Phrase(
    "Run {run} has no {name}. Name one of: {names}.", "运行 {run} 没有 {name}。可选：{names}。"
)
_NOT_OURS = Phrase(
    "Run {run} was not started over MCP. The user has `gatework show {run}`.",
    "运行 {run} 不是通过 MCP 启动的。用户可以用 `gatework show {run}` 查看。",
)
_NOT_WAITING = Phrase(
    "{id!r} is no waiting {what} in this run. show_run lists what waits.",
    "{id!r} 不是本次运行中等待处理的{what}。show_run 会列出所有待办。",
)
_NONE = Phrase("nobody", "无")
_NOTHING_YET = Phrase("nothing yet", "暂无")
_QUESTION = Phrase("question", "问题")
_PROPOSAL = Phrase("proposal", "提案")


class Tools:
    def __init__(self, gatework: AsyncGatework, folders: Folders, pages: Pages, room: int) -> None:
        self._pages = pages
        self._room = room
        self._gatework = gatework
        self._folders = folders
        self._home = home_of(gatework)
        self._form = Form()

    async def list_workflows(self) -> dict[str, Json]:
        """List the workflows with their inputs, and the folders that this server may read.

        `waiting_for_you` names runs, such as those of the user's routines, whose briefs wait.
        """
        workflows, waiting = startable_by_clients(self._home), []
        briefs = (wait for wait in self._home.waits.listed() if wait.kind == "brief")
        for run in dict.fromkeys(wait.run for wait in briefs):
            with suppress(Refused):
                waiting.append({"run": run, "workflow": (await self._admitted(run)).workflow.name})
        return {
            "workflows": [tool_results.workflow_json(name, one) for name, one in workflows.items()],
            "folders": [str(folder) for folder in self._folders.given],
            "waiting_for_you": waiting,
        }

    async def route(self, request: str) -> dict[str, Json]:
        """Say which workflow a request in the user's words asks for, with what inputs, and why.

        Nothing is started and no file is looked at. If `workflow` is null, ask the user.
        Tell them what is `unused`: nothing will act on it. With the `code` needs-yes or
        needs-input, tell them the `problem` and wait for their answer before you start a run.
        """
        return (await self._gatework.route(request, look=False)).as_json(spoken_language())

    async def start_run(
        self, workflow: str, inputs: dict[str, Json], key: str, language: Language | None = None
    ) -> dict[str, Json]:
        """Start a workflow by name, and return when it waits or ends.

        Make up a new, unique `key` for each job. If the call breaks, send it again with the same
        key: that gives the same run. A relative path starts in the first folder. `language` is
        for the result, if the user asked for one.
        """
        workflows = startable_by_clients(self._home)
        if workflow not in workflows:
            raise Refused(_NOT_OFFERED.fill(workflow=workflow, names=", ".join(workflows)))
        if workflow in _ASKING:
            inputs = await asyncio.to_thread(self._with_library, inputs)
        admitted = await asyncio.to_thread(self._folders.inputs, workflows[workflow], inputs)
        run = await start_once(self._home, workflow, admitted, key=key, language=language)
        return tool_results.run_json(run)

    async def verify(self, file: str, against: list[str], key: str) -> dict[str, Json]:
        """Check each claim in `file` against files, folders or links. `key` is as in start_run.

        Once the run is done, its output `verdicts` has a verdict for each claim.
        """
        return await self.start_run("verify", {"file": file, "against": against}, key)

    async def ask(
        self,
        question: str,
        key: str,
        within: list[str] = [],  # noqa: B006
        follows: str = "",
        save: bool = False,
    ) -> dict[str, Json]:
        """Answer a question from the user's notes and their sources. `key` is as in start_run.

        `within` names files or folders to search instead. `follows` is the run of the question
        that this one follows on from. `save` proposes the answer as a note. Once the run is done,
        its output `points` has the checked sentences.
        """
        inputs = following(self._home, (await self._run(follows)).id) if follows else {}
        inputs |= {"question": question, "save": save} | ({"within": within} if within else {})
        return await self.start_run("ask", inputs, key)

    async def show_run(self, run: str) -> dict[str, Json]:
        """See a run's status, its batches of briefs, questions, proposals, outputs and files."""
        return tool_results.run_json(await self._run(run))

    async def resume_run(self, run: str) -> dict[str, Json]:
        """Go on with a run that was interrupted or failed. Finished steps are kept."""
        return tool_results.run_json(await self._gatework.resume((await self._run(run)).id))

    async def get_briefs(
        self,
        run: str,
        agent: str,
        ids: list[str] = [],  # noqa: B006
        instructions_id: str = "",
    ) -> dict[str, Json]:
        """Fetch one agent's briefs: the batch with these `ids`, or else all of that agent's.

        Follow `instructions` for each of `inputs` by itself. Fetch the `remaining` ids with the
        `instructions_id` that you got, and the same instructions are not sent again. Pass all the
        answers to answer_briefs in one call. Keep each agent in a context of its own, above all
        the verifier.
        """
        waiting = tool_results.of_kind(await self._run(run), "brief")
        own = [wait for wait in waiting if wait.detail["agent"] == agent]
        if not own:
            agents = ", ".join(sorted({wait.detail["agent"] for wait in waiting})) or _NONE
            raise Refused(_NO_BRIEF.fill(agent=agent, agents=agents))
        chosen = _chosen(own, ids, _BRIEF_FOR.fill(agent=agent))
        return tool_results.briefs_json(chosen, instructions_id, self._room)

    async def answer_briefs(self, run: str, answers: dict[str, Json]) -> dict[str, Json]:
        """Give the JSON answer of each brief, by the brief's id, and go on with the run.

        Valid answers are kept. For each other one, `refused` says what to mend; send it again.
        `unanswered` has those of the same batch that you left out.
        When every batch is answered, show_run tells whoever started the run what comes next.
        """
        found = await self._run(run)
        waiting = {wait.id for wait in tool_results.of_kind(found, "brief")}
        texts = {
            id: tool_results.as_text(answer) for id, answer in answers.items() if id in waiting
        }
        refused = dict.fromkeys(
            (id[:_ID_CHARS] for id in answers if id not in waiting),
            say(_UNKNOWN_BRIEF),
        )
        accepted: list[str] = []
        begun = (batch.briefs for batch in found.batches if texts.keys() & {*batch.briefs})
        left = [id for ids in begun for id in ids if id not in answers]
        if texts:
            answered = await self._gatework.answer_many(texts)
            found, accepted, refused = answered.run, answered.accepted, refused | answered.refused
        result = {"accepted": accepted, "refused": refused, "status": found.status}
        return result | ({"unanswered": left} if left else {})

    async def answer_question(self, run: str, id: str, answer: str) -> dict[str, Json]:
        """Pass on the user's answer to one of a run's questions. This approves nothing."""
        [question] = _chosen(
            tool_results.of_kind(await self._run(run), "question"), [id], _QUESTION
        )
        return tool_results.run_json(await self._gatework.answer(question.id, answer))

    async def show_proposals(self, run: str, offset: int = 0) -> dict[str, Json]:
        """See a run's proposals, up to ten at a time: each one's state, and the change if it waits.

        Go on at `next_offset`. Those with `doubts` come first. Tell the user of those, and of any
        `changed_sources`.
        """
        found = await self._run(run)
        waits = {wait.id: wait for wait in found.waits}
        proposals, start = await self._gatework.proposals(found.id), max(offset, 0)
        doubted = {id for id, wait in waits.items() if "doubts" in wait.detail}
        proposals.sort(key=lambda proposal: proposal.id not in doubted)
        described = [tool_results.proposal_json(p, waits.get(p.id)) for p in proposals]
        return tool_results.proposals_json(described, start, self._room)

    async def request_approval(
        self,
        context: Context,
        run: str,
        ids: list[str] = [],  # noqa: B006
    ) -> dict[str, Json] | InputRequiredResult:
        """Ask the user, in a form, to approve up to ten proposals; by default, the first ten.

        Only the user can approve. If `approved` comes back empty, tell them `message`, and do not
        ask again unless they want you to.
        """
        found = await self._run(run)
        waits = _chosen(tool_results.of_kind(found, "approval"), ids, _PROPOSAL)[
            : tool_results.PROPOSALS_AT_ONCE
        ]
        if not waits:
            raise Refused(_NO_PROPOSAL.fill(run=found.id))
        targets = {
            p.id: tool_results.target_of(p) for p in await self._gatework.proposals(found.id)
        }
        outcome: InputRequiredResult | str | None = say(_NOT_RELAYED)
        if self._gatework.settings.relayed_approval:
            outcome = await self._form.ask(context, [(targets[wait.id], wait) for wait in waits])
        if isinstance(outcome, InputRequiredResult):
            return outcome
        if outcome is not None:
            home = f'--home "{self._gatework.settings.home}"'
            message = say(_STILL_WAITING, outcome=outcome, home=home)
            return {"approved": [], "message": message}
        found = await self._gatework.approve(*waits, by=Decider(current_user(), "mcp"))
        asked = {wait.id for wait in waits}
        decided = [p for p in await self._gatework.proposals(found.id) if p.id in asked]
        return {
            "approved": [tool_results.proposal_json(p, None) for p in decided]
        } | tool_results.run_json(found)

    async def extract(self, source: str, offset: int = 0) -> dict[str, Json]:
        """Read the text of a link or a file (PDF, Office, saved page and more), page by page."""
        location = await asyncio.to_thread(self._folders.source, source)
        read = await extract(self._home, location, in_person=False)
        return tool_results.page(extraction_json(read, spoken_language()), offset, self._room)

    async def read_report(self, run: str, name: str = "", offset: int = 0) -> dict[str, Json]:
        """Read a run's report, or by `name` one of its `files` or `long_outputs`, page by page.

        The name `failures` gives every failure, of which a run shows the first five.
        """
        found = await self._run(run)
        files = tool_results.files_of(found)
        if not name and "report" in found.outputs:
            text = (await self._gatework.report(found.id)).decode(errors="replace")
        elif name in files:
            text = (found.folder / name).read_text(encoding="utf-8", errors="replace")
        elif name in found.outputs:
            text = tool_results.as_text(found.outputs[name])
        elif name == "failures":
            text = "\n".join(f"{failure.key}: {failure.message}" for failure in found.failures)
        else:
            names = ", ".join([*files, *found.outputs]) or _NOTHING_YET
            raise Refused(_NO_FILE.fill(run=found.id, name=name or "report", names=names))
        return tool_results.page({"text": text}, offset, self._room)

    async def read_more(self, next_page: str) -> dict[str, Json]:
        """Read on in any tool's result that came `incomplete`, until no `next_page` is given.

        `value` goes on at the place in that result which `at` names: it continues a text or a
        list, or adds fields.
        """
        return self._pages.later(next_page)

    def _with_library(self, inputs: dict[str, Json]) -> dict[str, Json]:
        """Unless all vaults may be read, name those that may."""
        libraries = self._home.services.libraries()
        vaults = libraries.vaults(*self._folders.given[:1])
        if inputs.get("save") and not inputs.get("to"):
            inputs = inputs | {"to": vaults[0]}
        # The whole library has its index and vectors already.
        is_whole = vaults == libraries.vaults() and all(map(self._folders.admits, vaults))
        if inputs.get("within") or is_whole:
            return inputs
        there = [vault for vault in vaults if Path(vault).is_dir()]
        # If none may be read, the refusal of the first says how to give it.
        return inputs | {"within": [*filter(self._folders.admits, there)] or (there or vaults)[:1]}

    async def _run(self, run: str) -> Run:
        return await self._gatework.show((await self._admitted(run)).run)

    async def _admitted(self, run: str) -> Started:
        """Return a run only if this server could start it now: it holds its sources' text."""
        started = started_with(self._home, run)
        if started is None:
            raise Refused(_NOT_OURS.fill(run=run))
        inputs = started.inputs
        if started.workflow.name in _ASKING and not inputs["within"]:
            inputs = inputs | {"within": self._home.services.libraries().vaults()}
        await asyncio.to_thread(self._folders.inputs, started.workflow, inputs)
        return started


def _chosen(waits: list[Wait], ids: list[str], what: Phrase) -> list[Wait]:
    known = {wait.id for wait in waits}
    if unknown := [id for id in ids if id not in known]:
        raise Refused(_NOT_WAITING.fill(id=unknown[0], what=what))
    return [wait for wait in waits if not ids or wait.id in ids]
