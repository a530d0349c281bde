"""Deciding at a terminal, one proposal after another."""

import re
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gatework.cli.cautions import show_approved_with
from gatework.cli.restore_hint import show_how_to_restore
from gatework.cli.session import Session
from gatework.text.markdown import printable
from gatework.types import Json, Phrase, Refused, Wait

if TYPE_CHECKING:
    from gatework.api import Run

_KEYS = Phrase(
    "[a] approve  [r] reject  [f] redo with feedback  {edit}{keep}[s] skip  [q] quit > ",
    "[a] 批准  [r] 拒绝  [f] 提意见重做  {edit}{keep}[s] 跳过  [q] 退出 > ",
)
_EDIT = Phrase("[e] edit  ", "[e] 修改  ")
_KEEP = Phrase("[k] approve, keeping some  ", "[k] 批准并保留部分  ")
_LEFT_OUT = Phrase("Left out:", "未收录：")
_WHICH = Phrase("Numbers to keep > ", "要保留的序号 > ")
_WHY = Phrase("What should change? > ", "希望怎样修改？> ")


def walk_through(session: Session, waits: Sequence[Wait]) -> None:
    """Briefs are too long to answer by hand, so they are only pointed to."""
    queue = deque(wait for wait in waits if wait.kind != "brief")
    known = {_identity(wait) for wait in session.gatework.waits()}
    runs: dict[str, Run] = {}
    number = 0
    while queue:
        wait, number = queue.popleft(), number + 1
        position = f"{number}/{number + len(queue)}"
        try:
            if wait.kind == "approval":
                _show(session, wait, position)
                run = _decide(session, wait)
            else:
                run = _answer(session, wait, position)
        except (EOFError, KeyboardInterrupt):
            session.out.say()
            break
        if run:
            # Said at once, and not again at the end: a source may have changed since it was shown.
            show_approved_with(session.out, [p for p in run.approved_with if _is_news(p, wait)])
            runs[run.id] = replace(run, approved_with=[])
            # What was redone, is offered again or was unblocked comes next.
            new = [one for one in run.waits if one.kind != "brief" and _identity(one) not in known]
            queue.extendleft(reversed(new))
            known.update(map(_identity, run.waits))
    for run in runs.values():
        session.out.say()
        session.out.run(run)
    session.out.briefs([wait for wait in waits if wait.run not in runs])


def _identity(wait: Wait) -> tuple[str, str]:
    return wait.id, wait.detail.get("digest", "")


def _is_news(approved: Mapping[str, Json], shown: Wait) -> bool:
    return approved.get("changed_sources") not in (None, shown.detail.get("changed_sources"))


def _answer(session: Session, wait: Wait, position: str) -> "Run | None":
    """Ask until the answer is accepted. An empty one leaves the question waiting."""
    session.out.say(f"\n{position}  {wait.title}")
    session.out.about(wait)
    while text := input(f"{'/'.join(wait.detail['choices'])} > ").strip():
        try:
            with session.out.progress():
                return session.gatework.answer(wait.id, text)
        except Refused as error:
            session.out.warn(str(error))
    return None


def _show(session: Session, wait: Wait, position: str) -> None:
    from rich.text import Text

    from gatework.cli.markdown_preview import preview_parts
    from gatework.runtime.cautions import caution_lines

    console, preview = session.out.console, printable(wait.detail["preview"])
    console.print()
    console.rule(Text(printable(f"{position}  {wait.id}  {wait.title}")), align="left")
    if wait.title.endswith(".md"):
        front, body = preview_parts(preview)
        if front:
            console.print(front, style="dim", end="\n\n")
        console.print(body)
    else:
        console.print(preview)
    console.print()
    session.out.about(wait)
    for line in caution_lines(wait.detail, session.out.language):
        console.print(printable(line), style="bold yellow")
    for remark in wait.detail["remarks"]:
        console.print(printable(remark), style="yellow")
    if wait.detail["options"]:
        console.print(_LEFT_OUT.say(session.out.language), style="bold red")
    for key, title in wait.detail["options"].items():
        console.print(printable(f"  {key}. {title}"))


def _feedback(session: Session, wait: Wait) -> str:
    session.out.redone(wait)
    return input(_WHY.say(session.out.language)).strip()


def _decide(session: Session, wait: Wait) -> "Run | None":
    """Ask until the answer is one that can be carried out. Quitting raises `EOFError`."""
    from gatework.api import NotLanded
    from gatework.cli.text_editor import in_editor

    gatework, by, language = session.gatework, session.decider, session.out.language
    review = session.home.proposals.reviews.get(wait.id)
    edit = _EDIT if review.editable == "text" else ""
    while True:
        prompt = _KEYS.say(language, edit=edit, keep=_KEEP if wait.detail["options"] else "")
        try:
            match input(prompt).strip().lower():
                case "a" | "approve" | "y":
                    return gatework.approve(wait, by=by)
                case "k" if keep := re.findall(r"\w+", input(_WHICH.say(language))):
                    return gatework.approve(wait, keep=keep, by=by)
                case "r" | "reject":
                    run = gatework.reject(wait, by=by)
                    show_how_to_restore(session, session.home.proposals.find(wait.id))
                    return run
                case "f" if why := _feedback(session, wait):
                    with session.out.progress():
                        return gatework.reject(wait, why=why, by=by)
                case "e" | "edit" if edit:
                    text = in_editor(review.text)
                    with session.out.progress():
                        return gatework.edit(wait, {"text": text}, by=by)
                case "s" | "skip":
                    return None
                case "q" | "quit":
                    raise EOFError
        except NotLanded as error:
            session.out.warn(str(error))
            return error.run
        except Refused as error:
            session.out.warn(str(error))
