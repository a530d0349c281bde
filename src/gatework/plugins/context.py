"""What a plugin may do. Agents never receive this, so none can read or steer a workflow."""

import math
import os
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gatework import sources
from gatework.effects import Proposal
from gatework.effects.gone_folders import require_folder
from gatework.flow import evaluate, job_id
from gatework.plugins import proposals, questions, source_access, tools, verifier
from gatework.plugins.ledger import Ledger
from gatework.plugins.own_words import RelayedWords, own_words
from gatework.plugins.policy.grants import refuse_agent, refuse_kind
from gatework.plugins.policy.placement import has_local_tools
from gatework.plugins.questions import Item, Result
from gatework.plugins.running_step import RunningStep
from gatework.plugins.write_once_values import Reservations
from gatework.sources import limits
from gatework.sources.stamps import stamp_of
from gatework.types import (
    Claim,
    Disagreement,
    Document,
    Draft,
    Extraction,
    GateworkError,
    Json,
    Language,
    Look,
    Phrase,
    Picture,
    Refused,
    Related,
    Source,
    Verdict,
    phrase_of,
)

if TYPE_CHECKING:
    from gatework.library import Library
    from gatework.plugins.workspaces import Workspaces
    from gatework.plugins.workspaces.trees import Workspace

_INCOMPLETE = Phrase(
    "{missing} Raise `limits` in its card.", "{missing} 请调高其卡片中的 `limits`。"
)
_UNHEEDED = {
    "zh": Phrase(
        "{agent} was asked twice for Chinese, and still wrote English. Check the wording.",
        "已两次要求 {agent} 使用中文，但它仍写了英文。请检查文字。",
    ),
    "en": Phrase(
        "{agent} was asked twice for English, and still wrote Chinese. Check the wording.",
        "已两次要求 {agent} 使用英文，但它仍写了中文。请检查文字。",
    ),
}
_NO_SOURCE = Phrase(
    "There is nothing to hold the claims against. Give at least one source.",
    "没有可用来核查论断的内容。请至少提供一个来源。",
)
_RELATIVE = Phrase(
    "{path} is relative, and a run can be resumed from any folder. "
    "Give a full path, or take it from an input of type path or folder.",
    "{path} 是相对路径，而运行可能从任意文件夹继续。"
    "请给出完整路径，或从 path、folder 类型的输入中获取。",
)
_IN_HOME = Phrase(
    "{path} is inside Gatework's own home. Choose another place.",
    "{path} 位于 Gatework 自己的主目录中。请换一个位置。",
)


class Context:
    """One step's access to sources, agents, the verifier and proposals.

    A step that waits is run again from its start. Answers and decisions are then replayed from the
    record, so write it as if it never stopped.
    """

    def __init__(self, step: RunningStep) -> None:
        self._step = step

    @property
    def offline(self) -> bool:
        """Whether no model was chosen. The step should then use rules, and say so."""
        return self._step.settings.model.offline

    @property
    def model(self) -> str:
        """The run's model, as a name to show."""
        return self._step.settings.model.label

    @property
    def again(self) -> bool:
        """Whether the user asked for work that was already done to be done afresh."""
        return self._step.settings.again

    @property
    def settings(self) -> Mapping[str, Json]:
        """The table `[skills.NAME]` of `gatework.toml`, for the skill that defines this plugin."""
        return self._step.services.settings_of(self._step.skill)

    @property
    def run_id(self) -> str:
        return self._step.call.run

    @property
    def job_id(self) -> str:
        """The run's id; or, in a workflow that is called as a step, an id of that one call."""
        return job_id(self.run_id, self._step.call.job)

    @property
    def home(self) -> Path:
        """The folder of `gatework.toml`, from which a relative path in the settings starts."""
        self._step.need_machine("ctx.home")
        return self._step.services.home

    @property
    def language(self) -> Language | None:
        """The language that the user chose, if any."""
        return self._step.settings.language

    @property
    def ledger(self) -> Ledger:
        """The records that this plugin's skill keeps across runs. Adding needs no approval."""
        return Ledger(self._step.services.db, self._step.skill, self.run_id)

    @property
    def workspaces(self) -> "Workspaces":
        """Edit and test a repository's files without touching the repository."""
        from gatework.plugins.workspaces import Workspaces

        self._step.need_machine("ctx.workspaces")
        return Workspaces(self._step.services.db, self._step.call, self._step.services.folder_of)

    def library(self, within: Sequence[str] = ()) -> "Library":
        """The user's notes and their sources; or else the files and folders at these full paths."""
        self._step.need_machine("ctx.library")
        return self._step.services.libraries().of(within)

    def language_for(self, document: Document) -> Language:
        """Return the language to write in: the user's choice, else the document's."""
        return self._step.settings.language or document.language

    async def collect(
        self,
        locations: Sequence[str],
        *,
        exclude: Sequence[Path] = (),
        selection: "sources.Selection | None" = None,
        join_highlights: bool = False,
    ) -> "sources.Collection":
        """List the sources at `locations`. Gatework's own home is never one of them.

        With `join_highlights`, Readwise's CSV gives its highlights to the sources that they are of.
        """
        self._step.need_machine("ctx.collect")
        return await source_access.collect(
            self._step, locations, exclude, selection, join_highlights
        )

    def stamp(self, source: Source, *, before: float = math.inf) -> str:
        """Return a short text that changes when `source` does, without reading it.

        It is empty for a file that is missing, or that has changed since the time `before`.
        """
        self._step.need_machine("ctx.stamp")
        return stamp_of(source, before)

    async def read(self, source: Source | str) -> Extraction:
        """Extract the text of a source, or of the one document at a full path or a link.

        If its site keeps showing walls, ask the user to clear them.
        """
        self._step.need_machine("ctx.read")
        return await source_access.read(self._step, source)

    async def fetch(
        self,
        url: str,
        *,
        etag: str = "",
        modified: str = "",
        trusting: Sequence[str] | None = None,
        public_only: bool = False,
        timeout_seconds: float = limits.FETCH_SECONDS,
        most_bytes: int = limits.MAX_FETCHED_BYTES,
    ) -> "sources.Fetched":
        """GET an address without a browser. Any status but success and 304 raises.

        A private server must be one that the user typed, or named in this skill's settings.
        For an address that someone else wrote, `trusting` narrows those to the servers of these
        addresses, and `public_only` refuses every private server, even with `allow_private`.
        """
        from gatework.sources.http_get import Fetcher, servers_in

        self._step.need_machine("ctx.fetch")
        trusted = servers_in([self._step.settings.typed, dict(self.settings)])
        if trusting is not None:
            trusted &= servers_in(list(trusting))
        fetcher = Fetcher(
            () if public_only else trusted,
            self._step.services.allow_private and not public_only,
            timeout_seconds=timeout_seconds,
            most_bytes=most_bytes,
        )
        return await fetcher.get(url, etag=etag, modified=modified)

    async def look(self, ws: "Workspace", page: str = "index.html") -> Look:
        """Open a page of `ws` in a browser that can reach nothing else, and check it."""
        from gatework.plugins import page_check

        self._step.need_machine("ctx.look")
        return await page_check.look(self._step.services, self._step.call, ws, page)

    async def ask(
        self, agent: str, input: dict[str, Json] | str, *, pictures: Sequence[Picture] = ()
    ) -> Json:
        """Return an agent's complete answer, once whatever it would change has been decided.

        If its card names a Pydantic model, the answer is an instance of that.
        """
        answer = await self.converse(agent, input, pictures=pictures)
        if answer.missing:
            raise GateworkError(_INCOMPLETE.fill(missing=answer.missing), code="incomplete")
        await self.propose_all(answer.drafts)
        return self._step.registry.card(agent, for_plugin=self._step.call.uses).typed(answer.output)

    async def converse(
        self,
        agent: str,
        input: dict[str, Json] | str,
        *,
        grants: Mapping[str, Path] = {},
        workspace: "Workspace | None" = None,
        knowledge: Mapping[str, Path] = {},
        pictures: Sequence[Picture] = (),
        library: "Library | None" = None,
    ) -> "tools.Answer":
        """Let an agent work in a conversation of its own. Proposing its drafts is up to the caller.

        `grants` names each file or folder that it may read. It sees the names, never the paths.
        `workspace` is what it may edit, and `knowledge` adds files that it may load. The agents
        that it asks in turn get neither. `pictures` go with the input, if the model can see.
        `library` is what its tools `search_library` and `read_around` search.
        """
        refuse_agent(self._step.call, agent)
        step = self._step
        toolbox = tools.Toolbox(
            step.services,
            step.registry,
            step.settings.model,
            grants,
            step.caller,
            step.settings.again,
            workspace=workspace,
            knowledge=knowledge,
            library=library,
            # If the step has failed since, the answer may be why the user chose another model.
            inherit=step.call.attempt == 1,
        )
        card = self._step.registry.card(agent, for_plugin=self._step.call.uses)
        if grants or workspace or knowledge:
            self._step.need_machine("ctx.converse(grants, workspace, knowledge)")
        elif not self._step.is_local and has_local_tools(card, self._step.registry):
            self._step.need_machine(f"{agent} (tools, memory)")
        answer = await toolbox.converse(card, input, pictures)
        if answer.unheeded:
            step.remark(_UNHEEDED[answer.unheeded].fill(agent=card.name))
        return answer

    def remark(self, words: Phrase | str) -> None:
        """Tell the user what the result does not show, such as that rules stood in for a model.

        It is shown with the run, and on each proposal that rests on this step.
        """
        self._step.remark(phrase_of(words))

    def render(self, template: str, values: Mapping[str, Json]) -> Json:
        """Fill in a template in the workflows' sandbox. A lone `{{ … }}` keeps its value's type."""
        return evaluate(template, values)

    def input_budget(self, agent: str) -> int:
        """Return how many tokens of input fit into one request to `agent`."""
        card = self._step.registry.card(agent, for_plugin=self._step.call.uses)
        return self._step.services.agents.input_budget(card, self._step.settings.model)

    async def verify(
        self,
        claims: Sequence[Claim],
        documents: Sequence[Document],
        *,
        require_quote: bool = False,
        language: Language | None = None,
        source_tokens: int = 0,
    ) -> list[Verdict]:
        """Hold claims against their sources. The judge sees those two things and nothing else.

        `language` is for the reasons, unless the user chose one. Of sources longer than
        `source_tokens`, the judge reads only the passages that bear on the claims.
        If the judge fails, so does this, with the code `judge-failed`.
        """
        if not documents:
            raise Refused(_NO_SOURCE)
        return await verifier.verify(
            claims,
            documents,
            services=self._step.services,
            settings=self._step.settings,
            caller=self._step.caller,
            attempt=self._step.call.attempt,
            language=self.language or language or documents[0].language,
            source_tokens=source_tokens,
            require_quote=require_quote,
        )

    def own_words(self, words: str | Document, title: Phrase | str = "") -> Document:
        """Make a source of what the user said, or of a file of their notes.

        Its `speaker` is `relayed` if an agent passed those words on, and otherwise `user`.
        """
        relayed = RelayedWords(self._step.services.db, self.run_id)
        return own_words(words, phrase_of(title), relayed, self.language)

    async def disagreements(
        self, statements: Sequence[str], related: Sequence[Related]
    ) -> list[Disagreement]:
        """Find, by rule, what in the `related` notes cannot be true together with a statement."""
        from gatework.plugins.disagreements import disagreements

        return await disagreements(self._step, statements, related)

    @property
    def entailment_unavailable(self) -> Phrase | None:
        """Why `verify` went on without the entailment model, if it could not be loaded."""
        return (
            self._step.services.entailment.unavailable if self._step.services.entailment else None
        )

    def outside_home(self, path: Path) -> Path:
        """Return where `path` really leads. The home, which holds the settings, is refused."""
        self._step.need_machine("ctx.outside_home")
        # `Path.expanduser` would raise for a name such as `~draft`.
        if not Path(os.path.expanduser(path)).is_absolute():  # noqa: PTH111
            raise Refused(_RELATIVE.fill(path=path))
        real, home = path.expanduser().resolve(), self._step.services.home
        if any(one.exists() and one.samefile(home) for one in (real, *real.parents)):
            raise Refused(_IN_HOME.fill(path=path))
        return real

    def require_folder(self, folder: Path) -> None:
        """Refuse, with the code `folder-gone`, a folder that files have landed in and is gone."""
        self._step.need_machine("ctx.require_folder")
        require_folder(self._step.services.proposals, folder)

    def question(
        self,
        title: str,
        *,
        name: str = "",
        choices: Sequence[str] = (),
        group: str = "",
        body: str = "",
        page: Path | str = "",
    ) -> str:
        """Ask the user, and return the answer. One answer settles all of a run's `group`.

        `body` is Markdown to show under the title, and `page` is the path of a page to look at.
        """
        return questions.ask(
            self._step, title, name=name, choices=choices, group=group, body=body, page=page
        )

    def reserve(self, name: str, holder: str) -> str:
        """Take `name` for `holder` within this run, unless it is taken. Returns who holds it."""
        return str(Reservations(self._step.services.db, self.run_id).settle(name, holder))

    async def map(
        self, function: Callable[[Item], Awaitable[Result]], items: Iterable[Item]
    ) -> list[Result]:
        """Run every branch until it finishes or waits, so that one step can hold many waits."""
        return await questions.gather_waits(function, items)

    async def propose(self, draft: Draft) -> Proposal:
        """Offer a side effect, and return it once it has been applied, rejected or replaced."""
        return await proposals.propose(self._step, draft)

    async def propose_all(self, drafts: Sequence[Draft]) -> list[Proposal]:
        """Offer several at once. If the step was not granted one of them, none is offered."""
        for draft in drafts:
            refuse_kind(self._step.call, draft.kind, self._step.registry)
        return await self.map(self.propose, drafts)

    async def decided(self, name: str = "") -> Proposal | None:
        """Return this step's proposal if it is settled.

        Ask first when making the draft looks at the target, which landing will have changed.
        """
        return await proposals.decided(self._step, name)

    def landed(self, subject: str) -> list[Proposal]:
        """Return what any run has applied to `subject`, oldest first."""
        return self._step.services.proposals.landed(subject)

    def offered(self, subject: str) -> list[Proposal]:
        """Return what any run has proposed for `subject`, whatever became of it, oldest first."""
        return self._step.services.proposals.offered(subject)

    def sources_of(self, proposal: Proposal) -> list[Document]:
        """Return the documents that were shown with `proposal`, as they were read then."""
        return list(self._step.services.proposals.reviews.get(proposal.id).sources)


def step_of(ctx: Context) -> RunningStep:
    """For the built-in plugins, which may do what skills are not offered."""
    return ctx._step
