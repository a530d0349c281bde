"""Commands by which a person decides."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from gatework.cli import completion
from gatework.cli.cautions import show_cautions, tell_host
from gatework.cli.interactive_review import walk_through
from gatework.cli.jobs import finish_decision
from gatework.cli.restore_hint import show_how_to_restore
from gatework.cli.session import Session, read_standard_input
from gatework.cli.verify import conclude, has_verdicts
from gatework.types import Phrase, Refused, Wait

_NOTHING = Phrase("Nothing waits.", "没有待确认的事项。")
_TAKEN = Phrase(
    "Replies: {accepted} accepted, {refused} to mend.",
    "回答：已接受 {accepted} 份，需修改 {refused} 份。",
)
_WORDS = Phrase('"the user\'s own words"', '"用户的原话"')
_UNDONE = Phrase("{id} is undone.", "已撤销 {id}。")
_RESTORED = Phrase("{id} is restored, at {path}.", "已恢复 {id}：{path}。")
_NOT_REDONE = Phrase(
    "The redo failed, and the earlier version waits again: {review}",
    "重做失败，原先的版本仍在等待确认：{review}",
)
_HOW = Phrase(
    'Decide with `{approve}` or `{reject} --why "…"`. `{review}` shows one in full.',
    '用 `{approve}` 或 `{reject} --why "…"` 作决定。`{review}` 可查看全文。',
)
_ALL_ALONE = Phrase(
    "--all takes one run, and no ids or --keep. Use one or the other.",
    "--all 只接受一次运行，不能同时给出编号或 --keep。请二选一。",
)
_HOW_TO_ANSWER = Phrase(
    "Give an ID and the answer, either as TEXT or with --file; or only --all RUN.",
    "请给出编号和回答（直接写出，或用 --file）；或者只用 --all 运行编号。",
)
_WHICH_OUTCOME = Phrase(
    "Look at its target, then give either --happened or --not-happened.",
    "请先查看它的目标，再给出 --happened 或 --not-happened 之一。",
)
_WHICH_PROPOSAL = Phrase(
    "{id} does not name one proposal that waits. `{review}` lists them.",
    "{id} 不是某一个待确认提案的编号。可用 `{review}` 查看。",
)
_NO_TEXT = Phrase(
    "Give the whole new text with --file FILE, or with --file - on standard input.",
    "请用 --file 文件 给出完整的新文本，或用 --file - 从标准输入读取。",
)
_NOT_EDITED = Phrase(
    "Your edit was not used, and the earlier version waits again: {review}",
    "你的修改未被采用，原先的版本仍在等待确认：{review}",
)
_OPTION = Phrase("    --keep {key}: {title}", "    --keep {key}：{title}")


def review(
    session: Session,
    only: Annotated[
        str | None,
        typer.Argument(
            metavar="ID", autocompletion=completion.runs, help="Only this run, or this proposal."
        ),
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Print every proposal in full.")] = False,
) -> None:
    """List what waits; on a terminal, decide item by item."""
    from gatework.api.runs.run import wait_json

    out, gatework = session.out, session.gatework
    named = [wait for wait in gatework.waits() if only and wait.id.startswith(only)]
    waits = named or gatework.waits(only)
    if out.as_json:
        out.json([wait_json(wait) for wait in waits])
    elif not waits:
        out.say(_NOTHING)
    elif session.interactive and not full:
        walk_through(session, waits)
    else:
        for wait in waits:
            if wait.kind != "brief" or named:
                _list(session, wait, full=full or bool(named))
        # Said once for each list of steps: a run's notes all have the same.
        approvals = (wait for wait in waits if wait.kind == "approval")
        for wait in {str(wait.detail.get("redone")): wait for wait in approvals}.values():
            out.redone(wait)
        if runs := {wait.run for wait in waits if wait.kind == "approval"}:
            how = {name: out.command(f"{name} ID") for name in ("approve", "reject", "review")}
            if not session.terminal and any(gatework.show(run).model == "host" for run in runs):
                how["approve"] = out.command(f"approve ID --relayed {_WORDS.say(out.language)}")
                tell_host(out, waits)
            out.say(_HOW, **how)
        if not named:
            out.briefs(waits)


def _list(session: Session, wait: Wait, *, full: bool) -> None:
    out = session.out
    out.say(f"{wait.id}  {wait.title}")
    out.about(wait)
    if wait.kind == "brief":
        out.say(wait.detail["prompt"])
        out.say(f"    {out.command(f'answer {wait.id} --file', wait.detail['answer_file'])}")
    elif wait.kind == "question":
        choices = "|".join(wait.detail["choices"]) or "TEXT"
        out.say(f"    {out.command(f'answer {wait.id} {choices}')}")
    else:
        if full:
            out.say(wait.detail["preview"])
        show_cautions(out, wait.detail)
        for remark in wait.detail["remarks"]:
            if remark not in wait.detail.get("upstream", ()):
                out.say(f"    {remark}")
        for key, title in wait.detail["options"].items():
            out.say(_OPTION, key=key, title=title)


def approve(
    session: Session,
    ids: Annotated[
        list[str] | None,
        typer.Argument(autocompletion=completion.approvals, help="Proposals' ids."),
    ] = None,
    all: Annotated[
        str | None,
        typer.Option(
            "--all",
            metavar="RUN",
            autocompletion=completion.runs,
            help="All that waits in this run.",
        ),
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="POINT", help="Keep this refused point, marked with its verdict."),
    ] = None,
    relayed: Annotated[
        str, typer.Option(metavar="WORDS", help="For an agent: the user's own words of approval.")
    ] = "",
) -> None:
    """Let proposals land, and go on with their run."""
    if all and (ids or keep):
        raise Refused(_ALL_ALONE)
    gatework, by = session.gatework, replace(session.decider, relayed=relayed.strip())
    with session.out.progress():
        if all:
            run = gatework.approve_all(all, by=by)
        else:
            run = gatework.approve(*ids or (), keep=keep or (), by=by)
    finish_decision(session, run)


def reject(
    session: Session,
    ids: Annotated[
        list[str], typer.Argument(autocompletion=completion.approvals, help="Proposals' ids.")
    ],
    why: Annotated[
        str, typer.Option(metavar="TEXT", help="Feedback: each is made again with it.")
    ] = "",
) -> None:
    """Drop proposals, or with --why have them redone."""
    before = {wait.id for wait in session.gatework.waits()} if why else set()
    with session.out.progress():
        run = session.gatework.reject(*ids, why=why, by=session.decider)
    finish_decision(session, run)
    show_how_to_restore(session, [one for id in ids for one in session.home.proposals.find(id)])
    waits = session.gatework.waits() if why else []
    if failed := [w.id for w in waits if "failed_redo" in w.detail and w.id not in before]:
        for id in failed:
            review = session.out.command(f"review {id}")
            session.out.warn(_NOT_REDONE, review=review)
        raise typer.Exit(1)


def edit(
    session: Session,
    id: Annotated[
        str, typer.Argument(autocompletion=completion.approvals, help="A proposal's id.")
    ],
    file: Annotated[
        Path | None,
        typer.Option(
            help="The whole new text, or - for standard input. By default, your editor opens."
        ),
    ] = None,
) -> None:
    """Put your own wording in place of a post's text."""
    from gatework.api.review.edits import editable_text

    out, reviews, before = session.out, session.home.proposals.reviews, session.gatework.waits()
    named = [one for one in before if one.kind == "approval" and id and one.id.startswith(id)]
    if len(named) != 1:
        raise Refused(_WHICH_PROPOSAL.fill(id=id, review=out.command("review")))
    earlier = editable_text(reviews.get(named[0].id))
    text = _new_text(session, file, earlier)
    with out.progress():
        run = session.gatework.edit(named[0], {"text": text}, by=session.decider)
    known = {wait.id for wait in before}
    made = [wait for wait in run.waits if wait.kind == "approval" and wait.id not in known]
    if not out.as_json:
        for wait in made:
            _list(session, wait, full=True)
    finish_decision(session, run)
    for wait in made:
        if reviews.get(wait.id).text == earlier and text.split() != earlier.split():
            out.warn(_NOT_EDITED, review=out.command(f"review {wait.id}"))
            raise typer.Exit(1)


def _new_text(session: Session, file: Path | None, earlier: str) -> str:
    from gatework.api.hosts.briefs import read_answer_file
    from gatework.cli.text_editor import in_editor

    if file == Path("-"):
        return read_standard_input().replace("\r\n", "\n")
    if file:
        return read_answer_file(file)
    if not session.interactive:
        raise Refused(_NO_TEXT)
    return in_editor(earlier)


def answer(
    session: Session,
    id: Annotated[
        str | None,
        typer.Argument(autocompletion=completion.questions, help="A question's or a brief's id."),
    ] = None,
    text: Annotated[str | None, typer.Argument(help="The answer.")] = None,
    file: Annotated[Path | None, typer.Option(help="A file that holds the answer.")] = None,
    all: Annotated[
        str | None,
        typer.Option(
            "--all",
            metavar="RUN",
            autocompletion=completion.runs,
            help="Every reply written for this run's briefs.",
        ),
    ] = None,
) -> None:
    """Answer a question or briefs, and go on with the run."""
    from gatework.api.hosts.briefs import read_answer_file

    if all and not (id or file):
        _answer_all(session, all)
        return
    if all or not id or (text is None) == (file is None):
        raise Refused(_HOW_TO_ANSWER)
    with session.out.progress():
        run = session.gatework.answer(id, read_answer_file(file) if file else text or "")
    conclude(session, run)


def _answer_all(session: Session, run: str) -> None:
    out = session.out
    with out.progress():
        done = session.gatework.answer_all(run)
    if has_verdicts(done.run) and not done.refused:
        conclude(session, done.run)
        return
    if out.as_json:
        out.json(done.run.as_json() | {"accepted": done.accepted, "refused": done.refused})
    else:
        out.say(_TAKEN, accepted=len(done.accepted), refused=len(done.refused))
        out.run(done.run)
    for why in done.refused.values():
        out.warn(why)
    if done.refused or done.run.error:
        raise typer.Exit(2 if done.refused else 1)


def undo(
    session: Session, id: Annotated[str, typer.Argument(help="A proposal's or a note's id.")]
) -> None:
    """Take back what a proposal landed."""
    from gatework.api.review.decisions import to_undo

    proposal = to_undo(session.home, id)
    if run := session.gatework.undo(proposal.id, by=session.decider):
        session.out.run(run)
    if not session.out.as_json:
        session.out.say(_UNDONE, id=id)
    elif not run:
        session.out.json({"undone": id})
    show_how_to_restore(session, session.home.proposals.find(proposal.id))


def restore(
    session: Session,
    id: Annotated[str, typer.Argument(help="A proposal's or a note's id.")],
    relayed: Annotated[
        str, typer.Option(metavar="WORDS", help="For an agent: the user's own words of approval.")
    ] = "",
) -> None:
    """Bring back a note that was undone, dropped or deleted, as it was."""
    from gatework.api.review.decisions import to_restore
    from gatework.effects.file_changes import path_of

    proposal, by = to_restore(session.home, id), replace(session.decider, relayed=relayed.strip())
    run = session.gatework.restore(proposal.id, by=by)
    if session.out.as_json:
        session.out.json(run.as_json() if run else {"restored": id})
    else:
        session.out.say(_RESTORED, id=id, path=path_of(proposal.draft))


def resolve(
    session: Session,
    id: Annotated[str, typer.Argument(help="A proposal whose outcome is unknown.")],
    happened: Annotated[bool, typer.Option("--happened", help="It took place.")] = False,
    not_happened: Annotated[
        bool, typer.Option("--not-happened", help="It did not: offer it again.")
    ] = False,
    relayed: Annotated[
        str, typer.Option(metavar="WORDS", help="For an agent: the user's own words.")
    ] = "",
) -> None:
    """Say whether an effect of unknown outcome took place, and go on with its run."""
    if happened == not_happened:
        raise Refused(_WHICH_OUTCOME)
    by = replace(session.decider, relayed=relayed.strip())
    finish_decision(session, session.gatework.resolve(id, happened=happened, by=by))
