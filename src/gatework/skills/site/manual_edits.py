"""Files in the site's folder that no accepted version put there as they are now."""

import os
from pathlib import Path

from gatework import Context, Phrase, Workspace

_REPLACED = Phrase(
    "Approving replaces files that were written or edited outside Gatework: {files}. "
    "`gatework undo ID` brings them back.",
    "批准后将覆盖这些在 Gatework 之外编写或修改的文件：{files}。可用 `gatework undo ID` 找回。",
)
_KEEP = Phrase(
    "To keep your edits, drop this and run site-revise with builders=self.",
    "若要保留你的修改，请丢弃这一版，再运行 site-revise 并加上 builders=self。",
)


def subject(ctx: Context, to: Path) -> str:
    return f"site:{os.path.normcase(ctx.outside_home(to))}"


async def edits(ctx: Context, to: Path, site: Workspace) -> dict[str, bytes]:
    """Return those that saving `site` would replace."""
    saved = [Workspace(**one.draft.change["workspace"]) for one in ctx.landed(subject(ctx, to))]
    folder, found = ctx.outside_home(to), {}
    for path in await ctx.workspaces.files(site):
        file = folder / path
        # Saving refuses a link, and what lies behind one must not enter a draft.
        if not file.is_file() or Path(os.path.realpath(file)) != file:
            continue
        content = file.read_bytes()
        known = [await ctx.workspaces.read(one, path) or b"" for one in (site, *saved)]
        # Git on Windows changes line ends by itself.
        if content.splitlines() not in [one.splitlines() for one in known]:
            found[path] = content
    return found


async def warnings(ctx: Context, to: Path, site: Workspace) -> list[Phrase]:
    if not (found := await edits(ctx, to, site)):
        return []
    replaced = _REPLACED.fill(files=", ".join(found))
    return [replaced, _KEEP] if ctx.landed(subject(ctx, to)) else [replaced]
