"""Steps that list what is installed, check a workflow given as text, and propose it as a skill."""

import asyncio
from dataclasses import dataclass, field

from gatework.flow import mermaid
from gatework.plugins.builtin.catalogue.workflow_checks import examine
from gatework.plugins.builtin.catalogue.workflow_summary import outline
from gatework.plugins.context import Context, step_of
from gatework.plugins.definition import plugin
from gatework.plugins.registry.listing import Installed, listing
from gatework.types import Draft, Language, Phrase, Refused

_SAVE = Phrase("Save the workflow {name} in {folder}", "把工作流 {name} 保存到 {folder}")


@dataclass(frozen=True)
class Checked:
    """With `problems`, the rest is empty. `outline` is the graph and its effects, as text."""

    problems: list[str]
    name: str = ""
    outline: str = ""
    mermaid: str = ""
    required: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Saved:
    state: str
    folder: str


@plugin("catalogue.list")
def installed(ctx: Context) -> Installed:
    """Describe the installed plugins, agents and workflows, and the tools of the MCP servers."""
    return listing(ctx.home, step_of(ctx).services.servers)


@plugin("catalogue.check")
def check(
    ctx: Context, workflow: str, cards: dict[str, str] | None = None, language: Language = "en"
) -> Checked:
    """Check the text of a new workflow, and of its agents' cards by name. Nothing is run."""
    services = step_of(ctx).services
    found = examine(workflow, cards or {}, ctx.home, services)
    if found.problems or not (made := found.workflow):
        return Checked(found.problems)
    return Checked(
        [],
        made.name,
        outline(made, found.agents, services.servers.named, language),
        mermaid(made),
        [name for name, one in made.inputs.items() if one.required],
        list(made.triggers.examples),
    )


@plugin("catalogue.save")
async def save(
    ctx: Context,
    workflow: str,
    cards: dict[str, str] | None = None,
    language: Language = "en",
    remarks: tuple[str, ...] = (),
) -> Saved:
    """Propose a new workflow and its cards as a skill in the home. It always needs approval."""
    if not (done := await ctx.decided()):
        checked = await asyncio.to_thread(check, ctx, workflow, cards, language)
        if checked.problems:
            raise Refused(" ".join(checked.problems), code="invalid-workflow")
        folder = ctx.home / "skills" / checked.name
        files = {f"workflows/{checked.name}.yaml": workflow}
        files |= {f"agents/{name}.md": text for name, text in (cards or {}).items()}
        change = {"folder": str(folder), "files": files, "outline": checked.outline}
        title = _SAVE.say(language, name=checked.name, folder=folder)
        done = await ctx.propose(Draft("skill", title, change, remarks=remarks))
    return Saved(done.state, done.draft.change["folder"])
