"""Opening, checking, saving and deleting a workflow's text.

Nothing is written outside the home's skills. A built-in's copy goes in a skill of the same name,
so that it keeps that skill's settings.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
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
from gatework.plugins.registry.workflows import (
    NEW_NAME,
    is_built_in,
    load_workflow,
    problems_in,
    warnings_in,
    workflow_files,
)
from gatework.runtime.home import Home
from gatework.runtime.settings import SETTING_NAMES
from gatework.store import write_atomically
from gatework.types import Phrase, Problem, Refused, derive_id, say

MAX_CHARACTERS = 200_000
# English only: the keys of a workflow file.
_STARTER = 'name: {name}\ndescription: ""\nsteps:\n'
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
        "Reload the page to see that; your draft is kept.",
        "文件在你打开之后被修改过，因此没有保存。请刷新页面查看；你的草稿会保留。",
    ),
    "built-in": Phrase(
        "A built-in workflow cannot be deleted. Only your copy of it can.",
        "内置工作流不能删除。只能删除你自己的副本。",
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
_CALLED = Phrase(
    "{name} is a step of {callers}. Take it out there first.",
    "{name} 是 {callers} 中的步骤。请先在那里移除它。",
)
_NOT_DELETED = Phrase(
    "{target} cannot be deleted: {cause}. Mend that, then try again.",
    "无法删除 {target}：{cause}。请处理后重试。",
)
_NOT_SAVED = Phrase(
    "{target} cannot be written: {cause}. Mend that, then save again.",
    "无法写入 {target}：{cause}。请处理后重新保存。",
)


@dataclass(frozen=True)
class WorkflowFile:
    """`target` is where a save goes. `version` names what is on disk, and is empty if new.

    The user's copy of a built-in has that one's text as its `original`.
    """

    name: str
    skill: str
    built_in: bool
    target: Path
    text: str
    version: str
    description: Phrase | str = ""
    steps: int = 0
    internal: bool = False
    original: str = ""


@dataclass(frozen=True)
class Checked:
    """`workflow` is there only if there are no problems, and `sketch` if it can be drawn anyway."""

    problems: list[Problem]
    workflow: Workflow | None = None
    warnings: list[Problem] = field(default_factory=list)
    sketch: Workflow | None = None


class _Drafts:
    def __init__(self, home: Path) -> None:
        self._own = (home / "skills").absolute()
        self._skills = installed_skills(home.absolute())
        self._files = workflow_files(self._skills)
        self._originals = workflow_files(
            [one for one in self._skills if one.folder.parent == BUILT_IN]
        )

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
        return WorkflowFile(name, name, False, target, _STARTER.format(name=name), "")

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
        return Checked(
            [_placed(one, target) for one in problems],
            None if problems else workflow,
            [_placed(one, target) for one in warnings_in(workflow, registry)],
            None if any(one.code == "cycle" for one in problems) else workflow,
        )

    def save(self, name: str, text: str, version: str) -> WorkflowFile:
        before = self.open(name, new=True)
        target, folder = before.target, Skill.around(before.target).folder
        if version != before.version:
            raise _refusal("stale")
        if before.built_in and text.rstrip() == before.text.rstrip():
            return before  # A copy would only keep later releases' changes from being used.
        _refuse_foreign(target)
        if problems := self.check(name, text).problems:
            raise InvalidWorkflow(problems)
        try:
            if target.is_file() and text != before.text:
                write_atomically(folder / ".history" / f"{_dated(name)}.yaml", target.read_bytes())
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

    def delete(self, name: str) -> Path:
        file, path = self.open(name), self._files[name]
        if file.built_in:
            raise _refusal("built-in")
        _refuse_foreign(path)
        if not file.original and (callers := self._callers(name)):
            raise Refused(_CALLED.fill(name=name, callers=", ".join(callers)), code="in-use")
        folder, kept = Skill.around(path).folder, self._own / ".deleted" / _dated(name)
        try:
            for one in filter(Path.is_file, (path, path.with_suffix(".requests.txt"))):
                write_atomically(kept / one.name, one.read_bytes())
                one.unlink()
        except OSError as error:
            message = _NOT_DELETED.fill(target=path, cause=error.strerror)
            raise Refused(message, code="not-deleted") from error
        # An empty skill would keep its name taken, and be listed in place of the built-in.
        with suppress(OSError):
            path.parent.rmdir()
            if [one.name for one in folder.iterdir()] == [".history"]:
                (folder / ".history").rename(kept / ".history")
            folder.rmdir()
        return kept

    def _callers(self, name: str) -> list[str]:
        found = []
        for other, path in self._files.items():
            with suppress(Refused):
                steps = parse_workflow(_text_of(path), str(path)).all_steps()
                if other != name and any(Path(one.workflow or "").stem == name for one in steps):
                    found.append(other)
        return sorted(found)

    def _file(self, name: str) -> WorkflowFile:
        path = self._files[name]
        skill, built_in = Skill.around(path).name, not path.is_relative_to(self._own)
        target = self._own / skill / "workflows" / path.name
        text = _text_of(path)
        file = WorkflowFile(name, skill, built_in, target, text, derive_id(built_in, text))
        if not built_in and (hidden := self._originals.get(name)):
            original = _calling_by_name(parse_workflow(_text_of(hidden), str(hidden)))
            file = replace(file, original=original)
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


def delete_file(home: Home, name: str) -> Path:
    """Remove the user's workflow or copy, and return the folder in which its text is kept."""
    with home.db.lock_here("save-workflow", wait=True):
        return _Drafts(home.settings.home).delete(name)


def refuse_unreadable(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise _refusal("too-large")
    if re.search("[\ud800-\udfff]", text):
        raise _refusal("not-text")


def _refuse_foreign(file: Path) -> None:
    if is_built_in(file) or (Skill.around(file).folder / RECEIPT).exists():
        raise _refusal("not-yours")


def _text_of(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace")


def _dated(name: str) -> str:
    return f"{name}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"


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
    message = str(replace(problem, file=Path(problem.file).name))
    return replace(problem, file=str(target), line=1, message=message)


def _refusal(code: str) -> Refused:
    return Refused(_REFUSALS[code], code=code)
