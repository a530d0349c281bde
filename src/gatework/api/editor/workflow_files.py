"""Opening, checking and saving a workflow's text. Nothing is written outside the home's skills.

A built-in's copy goes in a skill of the same name, so that it keeps that skill's settings.
"""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from gatework.flow import InvalidWorkflow, Workflow, parse_workflow
from gatework.flow.workflow import line_of
from gatework.plugins.registry.plugins import Registry, is_general
from gatework.plugins.registry.skills import (
    BUILT_IN,
    RECEIPT,
    Skill,
    installed_skills,
    translated_for,
)
from gatework.plugins.registry.workflows import NEW_NAME, load_workflow, problems_in, workflow_files
from gatework.runtime.home import Home
from gatework.runtime.settings import SETTING_NAMES
from gatework.store import write_atomically
from gatework.types import Phrase, Problem, Refused, derive_id, say

MAX_CHARACTERS = 200_000
_DESCRIBE = Phrase("Say what this workflow does.", "说明这个工作流做什么。")
# English only: the keys of a workflow file.
_STARTER = """name: {name}
description: {description}
inputs:
  text: {{type: text, default: hello}}
steps:
  first:
    uses: core.value
    with:
      value: "{{{{ inputs.text }}}}"
outputs:
  result: "{{{{ first }}}}"
"""
_REFUSALS = {
    "bad-name": Phrase(
        "That cannot name a workflow. Use up to 48 lowercase letters, digits and hyphens, "
        "starting with a letter.",
        "这个名称不能用于工作流。请以字母开头，使用小写字母、数字和连字符，最多 48 个字符。",
    ),
    "name-taken": Phrase(
        "That name is taken by what is installed. Choose another.",
        "这个名称已被已安装的内容占用。请换一个。",
    ),
    "unknown-workflow": Phrase(
        "There is no workflow of that name. Choose one from the list.",
        "没有这个名称的工作流。请从列表中选择。",
    ),
    "too-large": Phrase(
        f"The text has over {MAX_CHARACTERS:,} characters. Pass data as inputs.",
        f"文本超过 {MAX_CHARACTERS:,} 个字符。请把数据作为输入传入。",
    ),
    "not-text": Phrase(
        "The text has a broken character. Remove it.", "文本中有损坏的字符。请删除它。"
    ),
    "stale": Phrase(
        "The file was changed after you opened it, so nothing was saved. "
        "Copy your text, then reload the page.",
        "文件在你打开之后被修改过，因此没有保存。请先复制你的文本，再刷新页面。",
    ),
    "not-yours": Phrase(
        "The skill's folder in the home is a link to a built-in, or a copy made for a host. "
        "Move it away, then save again.",
        "主目录中的该技能文件夹是内置技能的链接，或是为宿主生成的副本。请移走它后再保存。",
    ),
}
_OTHER_NAME = Phrase(
    "This workflow is saved as {name!r}. Write 'name: {name}'.",
    "这个工作流保存为 {name!r}。请写成 'name: {name}'。",
)
_NOT_SAVED = Phrase(
    "{target} cannot be written: {cause}. Mend that, then save again.",
    "无法写入 {target}：{cause}。请处理后重新保存。",
)


@dataclass(frozen=True)
class WorkflowFile:
    """`target` is where a save goes. `version` names what is on disk, and is empty if new."""

    name: str
    skill: str
    built_in: bool
    target: Path
    text: str
    version: str
    description: Phrase | str = ""
    steps: int = 0
    internal: bool = False


@dataclass(frozen=True)
class Checked:
    """`workflow` is there only if there are no problems."""

    problems: list[Problem]
    workflow: Workflow | None = None


class _Drafts:
    def __init__(self, home: Path) -> None:
        self._own = (home / "skills").absolute()
        self._skills = installed_skills(home.absolute())
        self._files = workflow_files(self._skills)

    def files(self) -> list[WorkflowFile]:
        return sorted(map(self._file, self._files), key=lambda one: (one.built_in, one.name))

    def open(self, name: str, *, new: bool = False) -> WorkflowFile:
        if name in self._files:
            return self._file(name)
        if not new:
            raise _refusal("unknown-workflow")
        if not NEW_NAME.fullmatch(name):
            raise _refusal("bad-name")
        if is_general(name) or (BUILT_IN / name).exists():
            raise _refusal("name-taken")
        target = self._own / name / "workflows" / f"{name}.yaml"
        return WorkflowFile(
            name, name, False, target, _STARTER.format(name=name, description=say(_DESCRIBE)), ""
        )

    def check(self, name: str, text: str) -> Checked:
        refuse_unreadable(text)
        target = self.open(name, new=True).target
        registry = Registry([Skill.around(target), *self._skills])
        try:
            workflow = load_workflow(text, target, self._skills, draft=True)
            problems = problems_in(workflow, registry, SETTING_NAMES)
        except InvalidWorkflow as error:
            return Checked([_placed(one, target) for one in error.problems])
        if workflow.name != name:
            message = say(_OTHER_NAME, name=name)
            line = line_of(workflow.lines, ("name",))
            problems.insert(0, Problem(str(target), line, "bad-name", message))
        return Checked([_placed(one, target) for one in problems], None if problems else workflow)

    def save(self, name: str, text: str, version: str) -> WorkflowFile:
        before = self.open(name, new=True)
        target, folder = before.target, Skill.around(before.target).folder
        if version != before.version:
            raise _refusal("stale")
        if target.resolve().is_relative_to(BUILT_IN.resolve()) or (folder / RECEIPT).exists():
            raise _refusal("not-yours")
        if problems := self.check(name, text).problems:
            raise InvalidWorkflow(problems)
        try:
            if target.is_file() and text != before.text:
                stamp = datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")
                write_atomically(folder / ".history" / f"{name}-{stamp}.yaml", target.read_bytes())
            # The router learns from the requests beside a workflow.
            requests = self._files.get(name, target).with_suffix(".requests.txt")
            if before.built_in and requests.is_file():
                write_atomically(target.with_name(requests.name), requests.read_bytes())
            write_atomically(target, text.encode())
        except OSError as error:
            message = _NOT_SAVED.fill(target=target, cause=error.strerror)
            raise Refused(message, code="not-saved") from error
        self._files[name] = target
        return self._file(name)

    def _file(self, name: str) -> WorkflowFile:
        path = self._files[name]
        skill, built_in = Skill.around(path).name, not path.is_relative_to(self._own)
        target = self._own / skill / "workflows" / path.name
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        file = WorkflowFile(name, skill, built_in, target, text, derive_id(built_in, text))
        try:
            workflow = parse_workflow(text, str(path))
        except InvalidWorkflow:
            return file
        return replace(
            file,
            text=_calling_by_name(workflow) if built_in else text,
            description=translated_for(path, workflow.description),
            steps=sum(1 for _ in workflow.all_steps()),
            internal=workflow.internal,
        )


def list_files(home: Home) -> list[WorkflowFile]:
    """Return the installed workflows, the user's own first."""
    return _Drafts(home.settings.home).files()


def open_file(home: Home, name: str, *, new: bool = False) -> WorkflowFile:
    """Return a workflow to edit. With `new`, a free name gets a small one to start from."""
    return _Drafts(home.settings.home).open(name, new=new)


def check_draft(home: Home, name: str, text: str) -> Checked:
    """Check text as if it were saved as `name`."""
    return _Drafts(home.settings.home).check(name, text)


def save_file(home: Home, name: str, text: str, version: str) -> WorkflowFile:
    """Save a sound workflow in the home, if the file is still at the `version` opened."""
    with home.db.lock_here("save-workflow", wait=True):
        return _Drafts(home.settings.home).save(name, text, version)


def refuse_unreadable(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise _refusal("too-large")
    if re.search("[\ud800-\udfff]", text):
        raise _refusal("not-text")


def _calling_by_name(workflow: Workflow) -> str:
    """A copy has no files beside it, so it calls those of the built-in by their names."""
    lines = workflow.text.split("\n")
    for step in workflow.all_steps():
        if step.workflow:
            at = line_of(workflow.lines, (*step.where, "workflow")) - 1
            lines[at] = lines[at].replace(step.workflow, Path(step.workflow).stem)
    return "\n".join(lines)


def _placed(problem: Problem, target: Path) -> Problem:
    """A fault in a called workflow has no line in this one, so it says where it is."""
    if problem.file == str(target):
        return problem
    return Problem(
        str(target), 1, problem.code, str(replace(problem, file=Path(problem.file).name))
    )


def _refusal(code: str) -> Refused:
    return Refused(_REFUSALS[code], code=code)
