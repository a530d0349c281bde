"""The first stop: the owner amends the facts in their own words, until they say ok."""

from dataclasses import dataclass, replace
from itertools import count

from gatework import Context, Language, Phrase

from .amendments import Refusal, amend
from .contradictions import with_warnings
from .steps import ResumeFacts
from .views import facts_markdown, listed, plain
from .wish_wording import evened
from .wishes_by_model import read_by_agent
from .wishes_by_rules import read_by_rule

_BY = Phrase("Read by {method}.", "读取方式：{method}。")
_RULES = Phrase("rules, with no model", "规则（未使用模型）")
_ASK = Phrase(
    "Are these facts right? The site will say nothing else. Answer ok, or amend them.",
    "这些事实是否正确？网站只会使用这些内容。回答“确认”，或提出修改。",
)
_FELL_BACK = Phrase(
    "The model failed, so rules read your words: {why}", "模型失败，你的话改由规则理解：{why}"
)
_CHANGED = Phrase(
    "Changed (`ok` keeps this, `undo` takes it back)", "本次修改（回答 `确认` 保留，`撤销` 取消）"
)
_ASIDE = Phrase("“{said}” was taken to ask for no change.", "“{said}”被理解为无需修改。")
_UNDONE = Phrase("Your last changes were taken back.", "上一次的修改已撤销。")
_NOTHING_TO_UNDO = Phrase(
    "there is no change to take back. Say what is wrong", "没有可撤销的修改。请说明哪里不对"
)
_OK_HELD = Phrase(
    "Your ok has not counted yet. Look at this first.", "你的确认尚未生效，请先查看以下内容。"
)
_NOTHING_ASKED = Phrase(
    "Nothing was changed, and your answer was not taken for agreement. Answer “ok” to go on.",
    "没有任何修改，你的回答也未被当作确认。要继续，请回答“确认”。",
)
_FOR_THE_DESIGN = Phrase("Kept for the design", "留到设计环节")
_NOT_DONE = Phrase("Not applied", "未生效")
_REFUSED = Phrase("{said}: {why}", "{said}：{why}")
_DOUBTS = Phrase("Questions (optional)", "待确认的问题（可不答）")
_LEFT_OUT = Phrase("Left out", "未采用")
_UNREAD = Phrase("Not read", "未能读取")
_HOW = Phrase(
    "### How to answer\n\n`ok` accepts all this. Or say what to change, with `;` or a new line "
    "between:\n\n- `hide my email`, `show my phone` or `hide C2`\n"
    "- `drop the … project`, `drop F12` or `drop F12-F15`\n"
    "- `F3: new wording`, or `change … to …`\n"
    "- `add: a fact in your own words`, or `add https://…`\n- `Q1: your answer`\n\n"
    "End with `; ok` to go on. If anything was unclear, you are asked again.",
    "### 如何回答\n\n回答 `确认` 即全部接受。也可以直接说要改什么，多条之间用 `；` 或换行分隔：\n\n"
    "- `隐藏邮箱`、`显示电话` 或 `隐藏 C2`\n- `删掉某某项目`、`删除 F12` 或 `删除 F12-F15`\n"
    "- `F3：新的写法`，或 `把……改成……`\n- `加上：你想补充的事实`，或 `加上 https://…`\n"
    "- `Q1：你的回答`\n\n以 `；确认` 结尾则继续。如有不明确之处，会再问你一次。",
)


@dataclass(frozen=True)
class Heard:
    """The facts after the user's words, and what became of those words.

    `told` is what changed, and `looks` are wishes for the design. Unless it is `sure`, the user
    has yet to see the changes. `notes` are about the reading itself.
    """

    reading: ResumeFacts
    told: tuple[Phrase, ...] = ()
    looks: tuple[str, ...] = ()
    refused: tuple[Refusal, ...] = ()
    notes: tuple[Phrase, ...] = ()
    ok: bool = False
    undo: bool = False
    sure: bool = True


async def hear(
    ctx: Context,
    reading: ResumeFacts,
    words: str,
    language: Language,
    turn: int = 0,
    *,
    built: bool = False,
) -> Heard:
    """Apply what `words` ask for. A model reads them only if rules are in any doubt.

    Once the site is `built`, a wish to show what is public already is one for the builder.
    """
    profile, notes, words = reading.profile, list[Phrase](), evened(words)
    asked = read_by_rule(profile, words)
    if not ctx.offline and (asked.refused or not asked.sure):
        read = await read_by_agent(ctx, profile, reading.doubts, words, language, turn)
        if isinstance(read, Phrase):
            notes.append(_FELL_BACK.fill(why=read))
        else:
            asked = read
    notes += [_ASIDE.fill(said=said) for said in asked.asides]
    if built:
        public = {one.id for one in profile.public()}
        shown = [c for c in asked.changes if c.verb == "show" and c.ids and set(c.ids) <= public]
        asked.looks += dict.fromkeys(one.said for one in shown)
        asked.changes = [one for one in asked.changes if one not in shown]
    relayed = ctx.own_words(words).speaker == "relayed"
    amended = amend(profile, reading.doubts, asked.changes, relayed=relayed)
    profile = await with_warnings(ctx, profile, amended.profile, language)
    return Heard(
        replace(reading, profile=profile, doubts=amended.doubts),
        told=tuple(amended.told),
        looks=tuple(asked.looks),
        refused=(*asked.refused, *amended.refused),
        notes=tuple(notes),
        ok=asked.ok,
        undo=asked.undo,
        sure=asked.sure,
    )


async def confirm(
    ctx: Context, reading: ResumeFacts, where: str, language: Language, first: Heard | None = None
) -> Heard:
    """Ask until the user says ok, and return all that their answers came to.

    `first` is what was made of words that they said at another stop.
    """
    last = first or Heard(reading)
    history = [Heard(reading), *([first] if first else [])]
    for turn in count(1):
        body = _body(last, _together(history).looks, where, language)
        answer = ctx.question(_ASK.say(language), name=f"facts {turn}", body=body)
        if read_by_rule(last.reading.profile, answer).undo and len(history) > 1:
            history.pop()
            last = await hear(ctx, history[-1].reading, answer, language, turn)
            last = replace(last, notes=(_UNDONE, *last.notes), sure=False)
        else:
            last = await hear(ctx, last.reading, answer, language, turn)
            if last.undo and not last.told:
                last = replace(last, refused=(Refusal(answer, _NOTHING_TO_UNDO),))
        if last.told or last.looks:
            history.append(last)
        if last.ok and last.sure and not last.refused:
            break
        if not (last.ok or last.undo or last.told or last.looks or last.refused):
            last = replace(last, notes=(*last.notes, _NOTHING_ASKED))
    return _together(history)


def refusal_line(refusal: Refusal) -> Phrase:
    return _REFUSED.fill(said=refusal.said, why=refusal.why)


def _together(history: list[Heard]) -> Heard:
    told = tuple(line for one in history for line in one.told)
    looks = tuple(dict.fromkeys(look for one in history for look in one.looks))
    return Heard(history[-1].reading, told, looks)


def _body(last: Heard, looks: tuple[str, ...], where: str, language: Language) -> str:
    reading, method = last.reading, last.reading.profile.method
    out = [where]
    for note in (*last.notes, *([_OK_HELD] if last.ok else [])):
        out += ["", plain(note.say(language))]
    for title, lines in (
        (_NOT_DONE, [refusal_line(one).say(language) for one in last.refused]),
        (_CHANGED, [line.say(language) for line in last.told]),
        (_FOR_THE_DESIGN, list(looks)),
    ):
        out += listed(title.say(language), [*map(plain, lines)])
    by = _BY.say(language, method=_RULES if method == "rules" else method)
    out += ["", plain(" ".join([by, *reading.remarks])), ""]
    out.append(facts_markdown(reading.profile, language).rstrip())
    for title, items in (
        (_DOUBTS, [f"`{doubt.id}` {plain(doubt.question)}" for doubt in reading.doubts]),
        (_LEFT_OUT, [*map(plain, reading.left_out)]),
        (_UNREAD, [plain(f"{one.source}: {one.reason}") for one in reading.unread]),
    ):
        out += listed(title.say(language), items)
    return "\n".join([*out, "", _HOW.say(language)]).strip()
