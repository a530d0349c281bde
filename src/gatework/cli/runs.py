"""Commands that look at runs, or steer them."""

import sys
from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import typer

from gatework.cli import completion
from gatework.cli.jobs import Budget, Override
from gatework.cli.output import status_of
from gatework.cli.session import Session
from gatework.cli.verify import conclude
from gatework.types import Phrase

RunId = Annotated[
    str,
    typer.Argument(autocompletion=completion.runs, help="A run's id, the start of it, or `last`."),
]

_PRUNED = Phrase(
    "{verb} runs: {runs}; cached answers: {cached_answers}; extractions: {extractions}; "
    "stored values: {blobs}; uploads: {uploads}",
    "{verb}运行 {runs} 个，缓存的回答 {cached_answers} 条，提取结果 {extractions} 份，"
    "存储值 {blobs} 个，上传 {uploads} 批",
)
_LANDED = Phrase("Approved and landed: {count}", "已批准并生效：{count} 项")
_FREED = Phrase("Freed", "已清理：")
_WOULD_FREE = Phrase("Would free", "将清理：")
_LEFT = Phrase("{path} could not be removed. Delete it by hand.", "无法删除 {path}，请手动删除。")


def runs(
    session: Session,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only the newest so many.")
    ] = None,
) -> None:
    """List runs, newest first."""
    out, found = session.out, session.gatework.runs(limit)
    if out.as_json:
        out.json([run.as_json() for run in found])
    elif not found:
        none = Phrase("No runs yet. Start one: {command}", "还没有运行记录。试试：{command}")
        out.say(none, command=out.command("notes FOLDER"))
    else:
        out.table(
            Phrase(
                "Run|Started|Workflow|Status|Waits|Folder", "运行|开始时间|工作流|状态|待办|文件夹"
            ),
            (
                [
                    run.id,
                    f"{datetime.fromisoformat(run.created).astimezone():%Y-%m-%d %H:%M}",
                    *(run.workflow, status_of(run).say(out.language)),
                    *(len(run.waits), run.folder.name),
                ]
                for run in found
            ),
        )
        for run in found:
            if run.interrupted:
                out.how_to_resume(run.id)


def show(
    session: Session,
    run: RunId,
    report: Annotated[
        bool, typer.Option("--report", help="Write its saved report, byte for byte.")
    ] = False,
) -> None:
    """Show one run."""
    out, found = session.out, session.gatework.show(run)
    if not report:
        out.run(found, protocol=True)
        if not out.as_json:
            _show_landed(session, found.id)
        return
    content = session.gatework.report(found.id)
    if out.as_json:
        out.json(found.as_json() | {"report": content.decode()})
    elif sys.stdout.isatty():
        # A report quotes its sources, which must not steer the terminal.
        out.say(content.decode())
    else:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()


def _show_landed(session: Session, run: str) -> None:
    landed = [one for one in session.gatework.proposals(run) if one.state == "applied"]
    if landed:
        session.out.say()
        session.out.say(_LANDED, count=len(landed))
    for one in landed:
        session.out.say(f"  {one.id}  {one.draft.title}")


def resume(session: Session, run: RunId, budget: Budget = None, override: Override = "") -> None:
    """Go on with an interrupted run, and try its failed steps again."""
    flags, now = session.flags, session.gatework.settings
    with session.out.progress() as progress:
        resumed = session.gatework.resume(
            run,
            budget=budget,
            override=override,
            on_progress=progress,
            model=now.model if flags.model or flags.base_url else None,
            verifier_model=now.verifier_model
            if flags.verifier_model or flags.verifier_base_url
            else None,
        )
    conclude(session, resumed)


def cancel(session: Session, run: RunId) -> None:
    """Stop a run and withdraw what waits. What has landed stays."""
    session.out.run(session.gatework.cancel(run))


def prune(
    session: Session,
    older_than: Annotated[
        float, typer.Option(metavar="DAYS", help="Only what ended longer ago than this.")
    ] = 30,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
) -> None:
    """Delete finished runs with their folders and reports, old cache entries and uploads."""
    out, pruned = session.out, session.gatework.prune(older_than, dry_run=dry_run)
    if out.as_json:
        out.json(asdict(pruned))
    else:
        counts = asdict(pruned) | {"runs": len(pruned.runs)}
        out.say(_PRUNED, verb=_WOULD_FREE if dry_run else _FREED, **counts)
        if dry_run and pruned.runs:
            out.say(" ".join(pruned.runs))
    for path in pruned.left:
        out.warn(_LEFT, path=path)
    if pruned.left:
        raise typer.Exit(1)
