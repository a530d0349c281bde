"""Printing. Users' text is never read as markup, and cannot steer the terminal."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gatework.cli.cautions import show_approved_with, show_cautions, tell_host
from gatework.cli.progress import progress_bar
from gatework.system.programs import as_typed
from gatework.text.markdown import printable
from gatework.types import (
    Json,
    Language,
    Phrase,
    Wait,
    phrase_of,
)

if TYPE_CHECKING:
    from rich.console import Console

    from gatework.api import Run
    from gatework.flow import Progress
    from gatework.runtime import Batch, Stage

STATUSES = {
    "running": Phrase("running", "运行中"),
    "waiting": Phrase("waiting", "等待中"),
    "done": Phrase("done", "已完成"),
    "failed": Phrase("failed", "失败"),
    "cancelled": Phrase("cancelled", "已取消"),
    "interrupted": Phrase("interrupted", "已中断"),
}
_HEADLINE = Phrase("Run {id} ({workflow}): {status}", "运行 {id}（{workflow}）：{status}")
_USAGE = Phrase(
    "Model calls: {model_calls} ({cached_calls} more from the cache); "
    "tokens: {input_tokens:,} in, {output_tokens:,} out",
    "模型调用：{model_calls} 次（另有 {cached_calls} 次来自缓存）；"
    "token：输入 {input_tokens:,}，输出 {output_tokens:,}",
)
_FOLDER = Phrase("Files: {folder}", "文件：{folder}")
_MORE = Phrase("  …and {count} more", "  ……另有 {count} 项")
_REVIEW = Phrase("Next: {review}   (or: {all})", "下一步：{review}   （或：{all}）")
_NEXT = Phrase("Next: {review}", "下一步：{review}")
_RESUME = Phrase("To go on: {resume}", "继续运行：{resume}")
_ANSWERED = Phrase("Briefs answered: {model_calls}", "已回答的任务单：{model_calls} 份")
_BATCHES = Phrase(
    'Briefs wait. Give each batch to a subagent of its own, saying "Read FILE and do as it says":',
    "有任务单待回答。把每一批交给单独的子智能体，并告诉它“阅读该文件并照做”：",
)
_BATCH = Phrase(
    "  {agent} (briefs: {count}{fresh}): {file}", "  {agent}（{count} 份{fresh}）：{file}"
)
_FRESH = Phrase(", must go to a fresh subagent", "，必须交给全新的子智能体")
_THEN = Phrase("Then: {answer}", "然后：{answer}")
_RELAY = Phrase(
    'Next: show the user {review}\nOnly on their yes: {all} --relayed "their own words"',
    '下一步：向用户展示 {review}\n用户同意后：{all} --relayed "用户的原话"',
)
_RESOLVE = Phrase(
    "It is not known whether {id} landed. Look, then say which: {yes}   (or: {no})",
    "无法确定 {id} 是否已生效。请查看后告知：{yes}   （或：{no}）",
)
_REDONE = Phrase("Feedback redoes: {steps}", "提意见后将重做：{steps}")
_EXISTING = Phrase(
    "This is already in progress or done, so nothing new was started. --again starts another run.",
    "该任务已在进行或已完成，没有重复启动。如需重做，请加 --again。",
)
_PROTOCOL = Phrase("Start protocol:", "启动流程：")
_STAGE = Phrase("  {number}. {name}{mark}: {says}", "  {number}. {name}{mark}：{says}")
_MARKS = {
    "waiting": Phrase(" [waiting]", "［等待中］"),
    "blocked": Phrase(" [blocked]", "［未通过］"),
    "overridden": Phrase(" [overridden]", "［强制放行］"),
    "failed": Phrase(" [failed]", "［失败］"),
}
_OVERRIDDEN = Phrase("Gate: {says}", "门禁：{says}")
_RESULT = Phrase("Result: {says}", "结果：{says}")
_ADVICE = Phrase("Troubleshooting ({agent}): {entry}", "排障建议（{agent}）：{entry}")
_PAGE = Phrase("Look at: {page}", "请查看：{page}")
_PROPOSED = ("landed", "vouched", "not_landed", "unknown", "waiting")
_SHOWN = 10


def status_of(run: "Run") -> Phrase:
    return STATUSES["interrupted" if run.interrupted else run.status]


def refused(run: "Run") -> bool:
    """Whether a step refused the run's input before anything was paid for or proposed."""
    codes = {failure.code for failure in run.failures}
    proposed = any(run.protocol[-1].facts.get(name) for name in _PROPOSED) if run.protocol else True
    return codes == {"refused"} and bool(run.error) and not (run.usage.model_calls or proposed)


class Output:
    def __init__(self, as_json: bool, language: Language, home: Path | None) -> None:
        self.as_json = as_json
        self.language = language
        self._home = home
        self.at_work = False

    @cached_property
    def console(self) -> "Console":
        from rich.console import Console

        return Console(markup=False, highlight=False, emoji=False)

    def say(self, words: Phrase | str = "", /, **fields: object) -> None:
        print(printable(words if isinstance(words, str) else words.say(self.language, **fields)))

    def warn(self, words: Phrase | str, /, **fields: object) -> None:
        print(printable(phrase_of(words).say(self.language, **fields)), file=sys.stderr)

    def json(self, value: Json) -> None:
        # Escapes are valid in every encoding, and carry file names that are not Unicode.
        text = json.dumps(value, ensure_ascii=False, indent=2)
        plain = sys.stdout.encoding.lower() == "utf-8" and text.encode(errors="ignore") == (
            text.encode(errors="replace")
        )
        print(text if plain else json.dumps(value, indent=2))

    def error(self, code: str, words: Phrase | str) -> None:
        # Without --home, the doctor would look at another home.
        doctor = f"`{self.command('doctor')}`"
        self.warn(
            message := phrase_of(words).say(self.language).replace("`gatework doctor`", doctor)
        )
        if self.as_json:
            self.json({"error": {"code": code, "message": message}})

    def table(self, header: Phrase, rows: Iterable[Sequence[object]]) -> None:
        from rich.table import Table

        table = Table(box=None, pad_edge=False)
        for number, name in enumerate(header.say(self.language).split("|")):
            table.add_column(name, overflow="fold", no_wrap=number == 0)
        for row in rows:
            table.add_row(*(printable(str(cell)) for cell in row))
        self.console.print(table)

    def command(self, words: str, *quoted: str) -> str:
        """Return a command that the user can type as it stands."""
        home = ["--home", str(self._home)] if self._home else []
        return " ".join(["gatework", words, as_typed([*quoted, *home])]).strip()

    def run(self, run: "Run", *, protocol: bool = False) -> None:
        """Print a run: what it found, what it cost, and the next command to type."""
        if self.as_json:
            self.json(run.as_json())
        else:
            if run.existing:
                self.say(_EXISTING)
            self.say(_HEADLINE, id=run.id, workflow=run.workflow, status=status_of(run))
            self._outputs(run)
            self._remarks(run)
            if run.model in ("host", "paste"):
                self.say(_ANSWERED, **vars(run.usage))
            elif run.model != "offline" or run.usage.model_calls or run.usage.cached_calls:
                self.say(_USAGE, **vars(run.usage))
            self.say(_FOLDER, folder=f"{run.machine}:{run.folder}" if run.machine else run.folder)
            if protocol:
                self.protocol(run.protocol)
            self._result(run, said=protocol)
            show_approved_with(self, run.approved_with)
            self._next(run)
        if run.error:
            self.warn(run.error)

    def protocol(self, stages: "Sequence[Stage]") -> None:
        from gatework.runtime.start.stages import NAMES

        if stages:
            self.say(_PROTOCOL)
        for number, stage in enumerate(stages, 1):
            mark = _MARKS.get(stage.state, "")
            self.say(_STAGE, number=number, name=NAMES[stage.name], mark=mark, says=stage.says)

    def _result(self, run: "Run", *, said: bool) -> None:
        for stage in run.protocol:
            facts = stage.facts
            landed = any(facts.get(name) for name in ("landed", "vouched", "not_landed"))
            if not said and (landed or stage.state == "overridden"):
                self.say(_OVERRIDDEN if stage.name == "gate" else _RESULT, says=stage.says)
            advice = ((one["agent"], one["entry"]) for one in facts.get("advice", ()))
            for agent, entry in dict.fromkeys(advice):
                self.say(_ADVICE, agent=agent, entry=entry)

    def _outputs(self, run: "Run") -> None:
        summary = run.outputs.get("summary")
        if isinstance(summary, list):
            for line in summary:
                self.say(str(line.get(self.language, line) if isinstance(line, dict) else line))
            return
        for name, value in run.outputs.items():
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            if value is not None:
                self.say(f"{name}: {text}")
        for failure in run.failures[:_SHOWN]:
            if failure.message not in run.error:
                self.say(f"{failure.key}: {failure.message}")

    def _remarks(self, run: "Run") -> None:
        # Those on a proposal are shown under it.
        shown = {one for wait in run.waits[:_SHOWN] for one in wait.detail.get("upstream", ())}
        for remark in [one for one in run.remarks if one not in shown][:_SHOWN]:
            self.say(remark)

    def about(self, wait: Wait) -> None:
        """Print what goes under a wait's title: a question's body, and the page to look at."""
        if body := wait.detail.get("body"):
            self.say()
            if sys.stdout.isatty():
                from rich.markdown import Markdown

                self.console.print(Markdown(printable(body), hyperlinks=False))
            else:
                self.say(body.rstrip())
            self.say()
        if page := wait.detail.get("page"):
            self.say(_PAGE, page=page)

    def redone(self, wait: Wait) -> None:
        """Say which steps would run again if this proposal were rejected with feedback."""
        # A lone step is the one that proposes, which goes without saying.
        if wait.detail["redos_left"] and len(steps := wait.detail.get("redone", ())) > 1:
            self.say(_REDONE, steps=", ".join(steps))

    def batches(self, run: str, batches: "Sequence[Batch]") -> None:
        self.say(_BATCHES)
        for batch in batches:
            fresh = _FRESH if batch.fresh else ""
            self.say(
                _BATCH, agent=batch.agent, count=len(batch.briefs), fresh=fresh, file=batch.file
            )
        self.say(_THEN, answer=self.command(f"answer --all {run}"))

    def briefs(self, waits: Sequence[Wait]) -> None:
        """Say how the briefs among `waits` get their answers, run by run."""
        from gatework.runtime.brief_files import batches_of

        briefs = [wait for wait in waits if wait.kind == "brief"]
        for run, model in dict.fromkeys((wait.run, wait.detail["model"]) for wait in briefs):
            self.say()
            if model == "paste":
                self.say(_NEXT, review=self.command(f"paste {run}"))
            else:
                self.batches(run, batches_of([wait for wait in briefs if wait.run == run]))

    def _next(self, run: "Run") -> None:
        if waits := [wait for wait in run.waits if wait.kind != "brief"]:
            self.say()
            for wait in waits[:_SHOWN]:
                self.say(f"  {wait.id}  {wait.title}")
                self.about(wait)
                show_cautions(self, wait.detail)
            if waits[_SHOWN:]:
                self.say(_MORE, count=len(waits) - _SHOWN)
            self.say()
            all = self.command(f"approve --all {run.id}")
            approvals = any(wait.kind == "approval" for wait in run.waits)
            if approvals and run.model == "host" and not sys.stdout.isatty():
                tell_host(self, waits)
                self.say(_RELAY, review=self.command(f"review {run.id} --full"), all=all)
            else:
                self.say(_REVIEW if approvals else _NEXT, review=self.command("review"), all=all)
        self.briefs(run.waits)
        if run.unknown and run.protocol and not run.failures:
            # No step has failed and said why, if it is an undo that was cut off.
            for one in run.protocol[-1].facts.get("unknown", ()):
                self.say(one["reason"])
        for id in run.unknown:
            yes, no = (self.command(f"resolve {id} --{w}") for w in ("happened", "not-happened"))
            self.say(_RESOLVE, id=id, yes=yes, no=no)
        # At its budget, a run's error names the command that lets it go on.
        if run.unknown or f"resume {run.id} --budget" in run.error:
            return
        # A run keeps its workflow and inputs, so the same would be refused again.
        if {failure.code for failure in run.failures} == {"not-granted"} or refused(run):
            return
        if run.status != "cancelled" and (run.error or run.failures or run.status == "running"):
            self.how_to_resume(run.id)

    def how_to_resume(self, run: str) -> None:
        self.say(_RESUME, resume=self.command(f"resume {run}"))

    @contextmanager
    def progress(self) -> Iterator[Callable[["Progress"], None] | None]:
        """Show a bar on standard error, if someone is there to see it."""
        self.at_work = True
        if not sys.stderr.isatty():
            yield None
            return
        with progress_bar() as update:
            yield update
