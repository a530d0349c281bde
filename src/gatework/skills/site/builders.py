"""Asks one builder, or several, for a site. A builder sees `public_view` and the design alone."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from gatework import Context, GateworkError, Phrase, Workspace

from .checks import sources
from .design import Design
from .facts import public_view
from .profile import Profile
from .state import PAGE

_STYLE = "style.css"
_GUIDES = ("art-direction.md", "rules.md")
# English only: it is a task for a model.
_WHOLE = "Make the site: write index.html and style.css."
# English only: it is a task for a model.
_SHELL = (
    "Make the shell that other builders will fill: index.html with the first screen, the contacts "
    "and any navigation, and style.css with the shared tokens, grid and type. Put each of these "
    "comments once inside <main>, in the order that suits this person: {slots}. Each becomes a "
    "<section> with that id. At the top of style.css, in a comment that starts with `plan:`, tell "
    "the others how much weight and what shape each section gets."
)
# English only: it is a task for a model.
_PART = (
    "Make only the section for the entries {entries}. Write parts/{id}.html, one "
    '<section id="{id}"> with an h2, and parts/{id}.css, whose selectors all start with #{id}. '
    "Follow the plan and the tokens in style.css. Changes to other files are discarded."
)
# English only: it is a task for a model.
_REVISE = "Change the present site as the last feedback asks."
_PLAN = re.compile(r"/\*\s*plan:.*?\*/\s*", re.DOTALL)
_UNWRITTEN = Phrase("No builder wrote the section {id}.", "没有构建者写出 {id} 这一部分。")
_NO_PLACE = Phrase(
    "The shell has no place for the section {id}.", "页面框架中没有 {id} 这一部分的位置。"
)


def guides() -> dict[str, str]:
    folder = Path(__file__).parent / "references"
    return {name: (folder / name).read_text("utf-8") for name in _GUIDES}


def assemble(shell: dict[str, str], parts: dict[str, tuple[str, str]]) -> dict[str, str]:
    """Put each section's markup in its slot, and its style after the shared one."""
    page, style = shell.get(PAGE, ""), _PLAN.sub("", shell.get(_STYLE, ""))
    for id, (markup, css) in parts.items():
        if not markup.strip():
            raise GateworkError(_UNWRITTEN.fill(id=id))
        slot = re.search(rf"<!--\s*{id}\s*-->|(?=</main>)", page)
        if slot is None:
            raise GateworkError(_NO_PLACE.fill(id=id))
        page = page[: slot.start()] + markup + page[slot.end() :]
        style += f"\n{css}"
    return {PAGE: page, _STYLE: style}


@dataclass(frozen=True)
class Builder:
    ctx: Context
    profile: Profile
    design: Design
    feedback: Sequence[str]
    fact_edits: Sequence[str] = ()

    @property
    def brief(self) -> dict[str, Any]:
        """What the user asked for, which the reviewer also gets."""
        wishes = {"feedback": list(self.feedback)} if self.feedback else {}
        return {"design": asdict(self.design), **wishes}

    @property
    def must_withdraw(self) -> bool:
        """Whether the present site may show what the user has just hidden, so cannot be kept."""
        return any(edit.startswith("-") for edit in self.fact_edits)

    async def build(self, start: Workspace) -> Workspace:
        if self.design.builders == "several":
            return await self._in_parts(start)
        return await self._ask(start, _WHOLE)

    async def revise(self, site: Workspace) -> Workspace:
        more = {"changed_facts": list(self.fact_edits)} if self.fact_edits else {}
        return await self._ask(site, _REVISE, **more)

    async def repair(self, site: Workspace, faults: Sequence[str], number: int) -> Workspace:
        # English only: it is a task for a model.
        task = f"Repair {number}: mend the faults in the present site, and nothing else."
        return await self._ask(site, task, faults=list(faults))

    async def _in_parts(self, start: Workspace) -> Workspace:
        entries: dict[str, list[str]] = {}
        for entry in self.profile.entries:
            entries.setdefault(entry.section, []).append(entry.id)
        slots = " ".join(f"<!-- {id} -->" for id in entries)
        shell = await self._ask(start, _SHELL.format(slots=slots))

        async def part(id: str) -> tuple[str, str]:
            made = await self._ask(shell, _PART.format(id=id, entries=", ".join(entries[id])))
            files = await sources(self.ctx, made)
            return files.get(f"parts/{id}.html", ""), files.get(f"parts/{id}.css", "")

        parts = dict(zip(entries, await self.ctx.map(part, entries), strict=True))
        whole = assemble(await sources(self.ctx, shell), parts)
        return await self.ctx.workspaces.write(shell, whole)

    async def _ask(self, site: Workspace, task: str, **more: Any) -> Workspace:
        # Guides and files go with the request, since each look-up costs a host a round trip.
        request = {"guide": "\n".join(guides().values()), "person": public_view(self.profile)}
        if files := await sources(self.ctx, site):
            more["files"] = files
        request |= self.brief | more | {"task": task}
        answer = await self.ctx.converse("site-builder", request, workspace=site)
        return answer.workspace or site
