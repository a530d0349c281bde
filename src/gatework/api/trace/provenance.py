"""Where a result came from."""

from dataclasses import dataclass

from gatework.api.runs.control import show
from gatework.api.trace.spans import Span, conversation_trees, tree_of
from gatework.runtime.home import Home
from gatework.runtime.start.stages import Stage
from gatework.types import Json, Phrase, Refused

_SEVERAL = Phrase("Several ids begin with {id!r}", "有多个编号以 {id!r} 开头")
_NOTHING = Phrase("Nothing has the id {id!r}", "找不到编号 {id!r}")
_NAME_ONE = Phrase(
    "{cause}. Name a run, a proposal, a note or a conversation; `gatework runs` lists the runs.",
    "{cause}。请指定一次运行、一个提案、一篇笔记或一段对话；`gatework runs` 会列出各次运行。",
)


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


async def trace(home: Home, id: str) -> Trace:
    if id == "last":
        id = home.find_run(id).id
    found = [(run.id, run.id) for run in home.runs.find(id)]
    proposals = home.proposals.find(id) or home.proposals.landed(id)[-1:]
    found += [(proposal.run, proposal.id) for proposal in proposals]
    if conversation := home.conversations.conversation(id):
        found.append((conversation.run, conversation.id))
    chats = [] if found and found[0][0] else home.conversations.conversations("")
    found = found or [("", chat.id) for chat in chats if chat.id.startswith(id)]
    found = found or _not_landed(home, id)
    if not id or len(found) != 1:
        cause = _SEVERAL.fill(id=id) if id and found else _NOTHING.fill(id=id)
        raise Refused(_NAME_ONE.fill(cause=cause), code="unknown-id")
    [(run, target)] = found
    roots = [tree_of(home, run)] if run else [span for _, span in conversation_trees(chats)]
    path = next(path for root in roots for path in root.walk() if path[-1].id == target)[::-1]
    holders = (span for span in path if span.kind in ("item", "run"))
    protocol = tuple((await show(home, run)).protocol) if run else ()
    return Trace(run, next(holders) if path[0].kind == "proposal" else path[0], path, protocol)


def _not_landed(home: Home, subject: str) -> list[tuple[str, str]]:
    proposals = home.proposals.find("")
    return [(one.run, one.id) for one in proposals if one.draft.subject == subject][-1:]
