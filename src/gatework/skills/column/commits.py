"""Offers each edited repository as one commit on a new branch."""

from dataclasses import replace
from itertools import count

from gatework import Context, Phrase, Refused, plugin

from .state import Work

_UNCHECKED = Phrase(
    "These edits have not been checked together. Put column.agree before this.",
    "这些改动还没有一起检查过。请在此步骤之前加上 column.agree。",
)
_PASSED = Phrase("Passed: {command}", "已通过：{command}")


@plugin("column.propose")
async def propose(ctx: Context, work: Work, branch: str, message: str) -> dict[str, str]:
    """Wait for a decision on each repository. Returns the id of the proposal that stands for it."""
    if (passed := work.passed) is None:
        raise Refused(_UNCHECKED)

    parts: dict[str, list[str]] = {}
    for name, space in work.workspaces.items():
        if space.changes:
            parts.setdefault(space.repository, []).append(name)

    async def offer(name: str) -> str:
        if decided := await ctx.decided(name):
            return decided.id
        space = work.workspaces[name]
        commands = dict.fromkeys(one for part in parts[space.repository] for one in passed[part])
        remarks = tuple(_PASSED.say(ctx.language or "en", command=one) for one in commands)
        # An earlier round may have landed. The same commit stands; another needs another branch.
        numbers = count(2)
        free = branch
        while True:
            draft = ctx.workspaces.commit(space, branch=free, message=message, name=name)
            landed = ctx.landed(draft.subject)
            if not landed:
                break
            if landed[-1].draft.change == draft.change and not ctx.again:
                return landed[-1].id
            free = f"{branch}-{next(numbers)}"
        return (await ctx.propose(replace(draft, remarks=remarks))).id

    edited = [names[0] for names in parts.values()]
    return dict(zip(edited, await ctx.map(offer, edited), strict=True))
