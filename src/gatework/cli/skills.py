"""The `skills` commands."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from gatework.cli.session import Session
from gatework.system.translation_files import translated
from gatework.types import Phrase

_BUILT_IN, _OWN = Phrase("built in", "内置"), Phrase("yours", "自有")
_WRITTEN = Phrase("Installed {folder}", "已安装 {folder}")
_CURRENT = Phrase("Nothing to update in {folder}", "无需更新 {folder}")
_KEPT = Phrase(
    "  Kept your {path}. To get Gatework's, delete it and install again.",
    "  保留了你修改过的 {path}。如需 Gatework 的版本，请删除后重新安装。",
)
_ASK = Phrase(
    "Start a new conversation in your agent, and ask for the job in your own words.",
    "在你的智能体中新开一个对话，直接说出要做的事即可。",
)
_MADE = Phrase(
    "Made {folder}\nTry it: {run}\nTest it: run pytest in that folder.",
    "已创建 {folder}\n试运行：{run}\n测试：在该文件夹中运行 pytest。",
)


def install(
    session: Session,
    names: Annotated[list[str] | None, typer.Argument(help="By default, every skill.")] = None,
    to: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A host's folder of skills.")
    ] = None,
    scope: Annotated[str, typer.Option(help="user (the default), or project: this folder.")] = "",
    host: Annotated[str, typer.Option(help="claude, codex or cursor; by default, all.")] = "",
) -> None:
    """Teach Claude Code, Codex or Cursor these jobs. Your edits are kept."""
    out = session.out
    copies = session.gatework.install_skills(*names or (), to=to, scope=scope, host=host)
    if out.as_json:
        out.json([asdict(copy) | {"folder": str(copy.folder)} for copy in copies])
        return
    for copy in copies:
        out.say(_WRITTEN if copy.written else _CURRENT, folder=copy.folder)
        for path in copy.kept:
            out.say(_KEPT, path=path)
    out.say(_ASK)


def new(session: Session, name: Annotated[str, typer.Argument(help="Such as key-facts.")]) -> None:
    """Start a skill of your own, with a workflow, an agent and a test."""
    out, folder = session.out, session.gatework.new_skill(name)
    if out.as_json:
        out.json({"name": name, "folder": str(folder)})
    else:
        out.say(_MADE, folder=folder, run=out.command(f"run {name} file=FILE"))


def _list(session: Session) -> None:
    """List the skills, yours and the built-in ones."""
    out, found = session.out, session.gatework.skills()
    if out.as_json:
        out.json([asdict(skill) | {"folder": str(skill.folder)} for skill in found])
        return
    out.table(
        Phrase("Skill|From|Workflows|Does", "技能|来源|工作流|用途"),
        (
            [
                skill.name,
                (_BUILT_IN if skill.built_in else _OWN).say(out.language),
                ", ".join(skill.workflows) or "-",
                translated(skill.description.partition(". ")[0], [skill.folder]).say(out.language),
            ]
            for skill in found
        ),
    )
    for problem in (problem for skill in found for problem in skill.problems):
        out.say(problem)


# A command is named after its function, and one called `list` would hide the type.
COMMANDS = [_list, install, new]
