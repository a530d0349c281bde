"""Lets a host, or the user, write the site in a folder, and holds it to the same checks."""

import json
from itertools import count

from gatework import Context, Phrase, Refused, Workspace
from gatework.text.markdown import escape

from .builders import guides
from .checks import check, show_files, show_screenshots
from .facts import public_view
from .first_questions import language_of
from .state import PAGE, Version, Work

_TITLE = Phrase("Write the site, then answer done", "请编写网站，完成后回答 done")
_BODY = Phrase(
    "Step 2 of 3: facts → **design** → result. Edits here keep the facts; answer `back` to "
    "change those.\n\n- Write `index.html` and its style in `{folder}`\n"
    "- What the site may say, and how: `{brief}`",
    "第 2 步（共 3 步）：事实 → **设计** → 成品。这里的修改不影响事实；要改事实请回答 `back`。"
    "\n\n- 在此编写 `index.html` 及样式：`{folder}`\n- 可用的事实和编写指南：`{brief}`",
)
_ASKED = Phrase("- Change asked for: {feedback}", "- 修改意见：{feedback}")
_WISHED = Phrase("- Wish for the design: {wish}", "- 对设计的要求：{wish}")
_SHOTS = Phrase("- Screenshots of your last try: `{folder}`", "- 上次提交的截图：`{folder}`")
_MEND = Phrase("\nMend these first:\n", "\n请先修正以下问题：\n")


async def lend(ctx: Context, work: Work, start: Workspace) -> Version | None:
    """Ask until the folder passes. Returns None if the user goes back to the facts."""
    profile = work.reading.profile
    language = language_of(ctx, profile)
    folder = await ctx.workspaces.lend(start, "draft")
    person = json.dumps(public_view(profile), ensure_ascii=False, indent=1)
    brief = await show_files(ctx, {"person.json": person, **guides()}, "guide")
    opening = [_BODY.say(language, folder=folder, brief=brief)]
    opening += [f"- {escape(line.say(language))}" for line in work.told]
    if work.stage == "build" and work.design:
        opening += [_WISHED.say(language, wish=escape(wish)) for wish in work.design.wishes]
    if work.stage == "revise":
        opening.append(_ASKED.say(language, feedback=escape(work.feedback[-1])))
    more: list[str] = []
    for number in count():
        answer = ctx.question(
            _TITLE.say(language),
            name=f"edit {number}",
            choices=("done", "back"),
            body="\n".join([*opening, *more]),
            page=str(folder / PAGE) if number else "",
        )
        if answer == "back":
            break
        try:
            site = await ctx.workspaces.take(folder)
        except Refused as error:
            more = [_MEND.say(language), f"- {escape(error.words.say(language))}"]
            continue
        checks = await check(ctx, profile, site)
        if not checks.barring:
            return Version(site, checks, "self")
        shots = await show_screenshots(ctx, site, "draft-screenshots")
        more = [_SHOTS.say(language, folder=shots)] if shots else []
        more += [
            _MEND.say(language),
            *(f"- {escape(fault.say(language))}" for fault in checks.barring),
        ]
    return None
