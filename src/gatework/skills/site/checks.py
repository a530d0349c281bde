"""Holds a site to the browser, to the facts and to a reviewer who did not make it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from gatework import Context, GateworkError, Halt, Phrase, Workspace

from .fact_check import check_page
from .profile import Profile
from .state import PAGE, Checks

_SOURCE = (".html", ".css", ".js", ".svg")
_NO_PAGE = Phrase("{page} is missing or empty.", "{page} 不存在或是空的。")
_NO_NAME = Phrase("The page does not show the name {name}.", "页面上没有显示姓名 {name}。")
_NO_REVIEW = Phrase("The site had no review: {error}", "网站未经评审：{error}")


async def sources(ctx: Context, site: Workspace) -> dict[str, str]:
    """Return the files that a builder writes, as text."""
    paths = [path for path in await ctx.workspaces.files(site) if path.endswith(_SOURCE)]
    return {
        path: (await ctx.workspaces.read(site, path) or b"").decode("utf-8", "replace")
        for path in paths
    }


async def check(ctx: Context, profile: Profile, site: Workspace) -> Checks:
    page = await ctx.workspaces.read(site, PAGE)
    if not page:
        return Checks(serious=(_NO_PAGE.fill(page=PAGE),))
    look = await ctx.look(site)
    untrue, doubted = await check_page(ctx, profile, site, look)
    grave, minor = (
        tuple(
            f"{fault.message} ({', '.join(filter(None, (fault.viewport, fault.where)))})"
            for fault in look.faults
            if fault.serious == wanted
        )
        for wanted in (True, False)
    )
    serious = tuple(Phrase(one, one) for one in grave)
    # An empty page says nothing false, and is still no site.
    name, shown = profile.text("name"), "".join(text.text for text in look.texts)
    if not look.unavailable and not set(name.casefold()) <= set(shown.casefold() + " "):
        serious += (_NO_NAME.fill(name=name),)
    unverified = tuple(f"“{one.text}” ({one.where}): {one.reason}" for one in untrue)
    return Checks(serious, unverified, minor, look.unavailable, doubted=tuple(doubted))


async def review(ctx: Context, site: Workspace, checks: Checks, brief: dict[str, Any]) -> Checks:
    """Add a reviewer's opinion. It bars nothing, so a reviewer that fails costs no site."""
    pictures = (await ctx.look(site)).screenshots
    try:
        request = brief | {"files": await sources(ctx, site)}
        answer = await ctx.converse("site-reviewer", request, pictures=pictures)
    except Halt:
        raise
    except GateworkError as error:
        ctx.remark(_NO_REVIEW.fill(error=error))
        return checks
    return replace(
        checks,
        reviewer="screenshots" if pictures and answer.saw_pictures else "source",
        review=tuple(
            "{where}: {problem} {remedy}".format_map(one) for one in answer.output["problems"]
        ),
    )


async def show_screenshots(ctx: Context, site: Workspace, name: str) -> Path | None:
    if not await ctx.workspaces.read(site, PAGE):
        return None
    pictures = {one.name: one.data for one in (await ctx.look(site)).screenshots}
    return await show_files(ctx, pictures, name) if pictures else None


async def show_files(ctx: Context, files: dict[str, Any], name: str) -> Path:
    return await ctx.workspaces.show(await ctx.workspaces.write(Workspace(), files), name)
