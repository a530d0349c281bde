"""Where a result came from."""

from dataclasses import dataclass

from gatework.api.runs.control import Base
from gatework.api.trace.spans import Span, conversation_trees
from gatework.runtime.start.stages import Stage
from gatework.types import Json, Refused


@dataclass(frozen=True)
class Trace:
    """`path` leads from what was asked about up to the request; `tree` is the work behind it."""

    run: str
    tree: Span
    path: tuple[Span, ...]
    protocol: tuple[Stage, ...] = ()

    @property
    def source(self) -> str:
        """The source of the nearest item on the way up, if there is one."""
        return next((one.content["source"] for one in self.path if one.kind == "item"), "")

    def as_json(self) -> dict[str, Json]:
        path = [
            {name: value for name, value in span.as_json().items() if name != "children"}
            for span in self.path
        ]
        return {
            "run": self.run,
            "source": self.source,
            "path": path,
            "tree": self.tree.as_json(),
            "protocol": [stage.as_json() for stage in self.protocol],
        }


class Tracing(Base):
    async def trace(self, id: str) -> Trace:
        """Trace a run, a proposal, a note or a conversation, by its id or the start of it."""
        runner, services = self._runner, self._runner.services
        if id == "last":
            id = runner.find(id).id
        found = [(run.id, run.id) for run in runner.runs.find(id)]
        proposals = services.proposals.find(id) or services.proposals.landed(id)[-1:]
        found += [(proposal.run, proposal.id) for proposal in proposals]
        if conversation := services.agents.conversation(id):
            found.append((conversation.run, conversation.id))
        chats = [] if found and found[0][0] else services.agents.conversations("")
        found = found or [("", chat.id) for chat in chats if chat.id.startswith(id)]
        found = found or self._not_landed(id)
        if not id or len(found) != 1:
            cause = (
                f"Several ids begin with {id!r}" if id and found else f"Nothing has the id {id!r}"
            )
            raise Refused(
                f"{cause}. Name a run, a proposal, a note or a conversation; "
                "`gatework runs` lists the runs.",
                code="unknown-id",
            )
        [(run, target)] = found
        roots = [self._tree(run)] if run else [span for _, span in conversation_trees(chats)]
        path = next(path for root in roots for path in root.walk() if path[-1].id == target)[::-1]
        holders = (span for span in path if span.kind in ("item", "run"))
        protocol = tuple((await self.show(run)).protocol) if run else ()
        return Trace(run, next(holders) if path[0].kind == "proposal" else path[0], path, protocol)

    def _not_landed(self, subject: str) -> list[tuple[str, str]]:
        proposals = self._runner.services.proposals.find("")
        return [(one.run, one.id) for one in proposals if one.draft.subject == subject][-1:]
