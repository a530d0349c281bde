"""What a plugin may do. Agents never receive this, so none can read or steer a workflow."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from gatework import sources
from gatework.agents import Caller
from gatework.plugins import page_check, verifier
from gatework.plugins.ledger import Ledger
from gatework.plugins.policy.grants import refuse_agent
from gatework.plugins.policy.placement import has_local_tools
from gatework.plugins.proposals import Proposing
from gatework.plugins.tools import Answer, Toolbox
from gatework.plugins.workspaces import Workspaces
from gatework.plugins.workspaces.trees import Workspace
from gatework.sources.http_get import Fetcher, servers_in
from gatework.types import (
    Claim,
    Document,
    Extraction,
    GateworkError,
    Json,
    Language,
    Look,
    Phrase,
    Picture,
    Refused,
    Source,
    Verdict,
)

_WALLS = Phrase(
    "{site} keeps asking for a login or a check, so it is paused. Clear that with "
    "`gatework browser login {site}`, then retry; or skip its sources.",
    "{site} 反复要求登录或验证，已暂停访问。请先运行 `gatework browser login {site}` 完成验证，"
    "再回答 retry；回答 skip 则跳过该网站。",
)
_WALL_SKIPPED = Phrase(
    "The site asked for a login or a check, and you chose to skip it.",
    "该网站要求登录或验证，你选择了跳过。",
)


class Context(Proposing):
    """One step's access to sources, agents, the verifier and proposals.

    A step that waits is run again from its start. Answers and decisions are then replayed from the
    record, so write it as if it never stopped.
    """

    @property
    def offline(self) -> bool:
        """Whether no model was chosen. The step should then use rules, and say so."""
        return self._settings.model.offline

    @property
    def model(self) -> str:
        """The run's model, as a name to show."""
        return self._settings.model.label

    @property
    def again(self) -> bool:
        """Whether the user asked for work that was already done to be done afresh."""
        return self._settings.again

    @property
    def settings(self) -> Mapping[str, Json]:
        """The table `[skills.NAME]` of `gatework.toml`, for the skill that defines this plugin."""
        return self._services.settings_of(self._registry.owner(self._call.uses).name)

    @property
    def run_id(self) -> str:
        return self._call.run

    @property
    def home(self) -> Path:
        """The folder of `gatework.toml`, from which a relative path in the settings starts."""
        self._need_machine("ctx.home")
        return self._services.home

    @property
    def language(self) -> Language | None:
        """The language that the user chose, if any."""
        return self._settings.language

    @property
    def ledger(self) -> Ledger:
        """The records that this plugin's skill keeps across runs. Adding needs no approval."""
        return Ledger(self._services.db, self._registry.owner(self._call.uses).name, self.run_id)

    @property
    def workspaces(self) -> Workspaces:
        """Edit and test a repository's files without touching the repository."""
        self._need_machine("ctx.workspaces")
        return Workspaces(self._services.db, self._call, self._services.folder_of)

    def language_for(self, document: Document) -> Language:
        """Return the language to write in: the user's choice, else the document's."""
        return self._settings.language or document.language

    async def collect(
        self,
        locations: Sequence[str],
        *,
        exclude: Sequence[Path] = (),
        selection: sources.Selection | None = None,
    ) -> sources.Collection:
        """List the sources at `locations`. Gatework's own home is never one of them."""
        self._need_machine("ctx.collect")
        return await asyncio.to_thread(
            sources.collect,
            locations,
            exclude=[*exclude, self._services.home],
            selection=selection or sources.Selection(),
            media_rules=self._services.media_rules,
        )

    async def read(self, source: Source | str) -> Extraction:
        """Extract the text of a source, or of the one document at a full path or a link.

        If its site keeps showing walls, ask the user to clear them.
        """
        self._need_machine("ctx.read")
        if isinstance(source, str):
            source = await self._source_at(source)
        attempt, answer = 0, None
        while (given := self._answered(f"wall {attempt}")) is not None:
            attempt, answer = attempt + 1, given
        if answer == "skip":
            return Extraction(source, code="blocked", reason=_WALL_SKIPPED)
        allow_private = self._services.allow_private or source.location in self._settings.typed
        found = await self._services.reader.read(
            source, allow_private=allow_private, attempt=attempt
        )
        if found.code == "paused":
            link = urlsplit(source.location)
            site = f"{link.scheme}://{link.netloc.rpartition('@')[2]}"
            title = _WALLS.say(self._settings.language or "en", site=site)
            self.question(title, name=f"wall {attempt}", choices=("retry", "skip"), group=site)
            return await self.read(source)
        return found

    async def _source_at(self, location: str) -> Source:
        if "://" in location:
            # Listing cleans a link, and tells a video from a page.
            listed = await self.collect([location], selection=sources.Selection(read_as="article"))
            return listed.sources[0] if listed.sources else Source(location)
        return Source(location)

    async def fetch(self, url: str, *, etag: str = "", modified: str = "") -> sources.Fetched:
        """GET an address without a browser. Any status but success and 304 raises.

        A private server must be one that the user typed, or named in this skill's settings.
        """
        self._need_machine("ctx.fetch")
        trusted = servers_in([self._settings.typed, dict(self.settings)])
        fetcher = Fetcher(trusted, self._services.allow_private, self.language or "en")
        return await fetcher.get(url, etag=etag, modified=modified)

    async def look(self, ws: Workspace, page: str = "index.html") -> Look:
        """Open a page of `ws` in a browser that can reach nothing else, and check it."""
        self._need_machine("ctx.look")
        return await page_check.look(self._services, self._call, ws, page)

    async def ask(
        self, agent: str, input: dict[str, Json] | str, *, pictures: Sequence[Picture] = ()
    ) -> Json:
        """Return an agent's complete answer, once whatever it would change has been decided."""
        answer = await self.converse(agent, input, pictures=pictures)
        if answer.missing:
            raise GateworkError(
                f"{answer.missing} Raise `limits` in its card.",
                code="incomplete",
            )
        await self.propose_all(answer.drafts)
        return answer.output

    async def converse(
        self,
        agent: str,
        input: dict[str, Json] | str,
        *,
        grants: Mapping[str, Path] = {},
        workspace: Workspace | None = None,
        knowledge: Mapping[str, Path] = {},
        pictures: Sequence[Picture] = (),
    ) -> Answer:
        """Let an agent work in a conversation of its own. Proposing its drafts is up to the caller.

        `grants` names each file or folder that it may read. It sees the names, never the paths.
        `workspace` is what it may edit, and `knowledge` adds files that it may load. The agents
        that it asks in turn get neither. `pictures` go with the input, if the model can see.
        """
        refuse_agent(self._call, agent, self.language or "en")
        settings, caller = self._settings, Caller(self._call.run, self._call.key)
        toolbox = Toolbox(
            self._services,
            self._registry,
            settings.model,
            grants,
            caller,
            settings.again,
            workspace=workspace,
            knowledge=knowledge,
        )
        card = self._registry.card(agent, for_plugin=self._call.uses)
        if grants or workspace or knowledge:
            self._need_machine("ctx.converse(grants, workspace, knowledge)")
        elif not self._local and has_local_tools(card, self._registry):
            self._need_machine(f"{agent} (tools, memory)")
        return await toolbox.converse(card, input, pictures)

    def input_budget(self, agent: str) -> int:
        """Return how many tokens of input fit into one request to `agent`."""
        card = self._registry.card(agent, for_plugin=self._call.uses)
        return self._services.agents.input_budget(card, self._settings.model)

    async def verify(
        self, claims: Sequence[Claim], documents: Sequence[Document], *, require_quote: bool = False
    ) -> list[Verdict]:
        """Hold claims against their sources. The judge sees those two things and nothing else.

        If the judge fails, so does this, with the code `judge-failed`.
        """
        if not documents:
            raise Refused("There is nothing to hold the claims against. Give at least one source.")
        return await verifier.verify(
            claims,
            documents,
            services=self._services,
            settings=self._settings,
            caller=Caller(self._call.run, self._call.key),
            attempt=self._call.attempt,
            language=self.language_for(documents[0]),
            require_quote=require_quote,
        )

    @property
    def entailment_unavailable(self) -> Phrase | None:
        """Why `verify` went on without the entailment model, if it could not be loaded."""
        return self._services.entailment.unavailable if self._services.entailment else None

    def outside_home(self, path: Path) -> Path:
        """Return where `path` really leads. The home, which holds the settings, is refused."""
        self._need_machine("ctx.outside_home")
        # `Path.expanduser` would raise for a name such as `~draft`.
        if not Path(os.path.expanduser(path)).is_absolute():  # noqa: PTH111
            raise Refused(
                f"{path} is relative, and a run can be resumed from any folder. "
                "Give a full path, or take it from an input of type path or folder."
            )
        real, home = path.expanduser().resolve(), self._services.home
        if any(one.exists() and one.samefile(home) for one in (real, *real.parents)):
            raise Refused(f"{path} is inside Gatework's own home. Choose another place.")
        return real
