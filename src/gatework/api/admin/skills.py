"""Skills as folders: listing them, copying their instructions to a host, and starting a new one.

A host's copy holds only what a host reads: instructions, references and cards. Workflows and
plugins stay with Gatework. The copy's receipt has the digest of each file as it was written, which
tells a file that may be upgraded from one that the user has edited.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from gatework.agents import Card, InvalidCard
from gatework.plugins.registry.output_models import with_output_model
from gatework.plugins.registry.plugins import is_general
from gatework.plugins.registry.skills import (
    BUILT_IN,
    INSTRUCTIONS,
    RECEIPT,
    VERIFIER,
    Skill,
    read_card,
)
from gatework.plugins.tools.load_knowledge import description_of
from gatework.runtime.home import Home
from gatework.store import write_atomically
from gatework.system.files import absolute, read_text
from gatework.types import GateworkError, Phrase, Refused

_HOST_FOLDERS = {"claude": ".claude", "codex": ".agents", "cursor": ".agents"}
_PREFIX = "gatework-"
_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
_LONGEST_NAME = 64 - len(_PREFIX)
_NO_SKILL = Phrase(
    "No skill {name!r} has a {instructions} and a workflow. Choose from: {names}.",
    "没有名为 {name!r} 且带有 {instructions} 和工作流的技能。可选：{names}。",
)
_BAD_NAME = Phrase(
    "{name!r} cannot name a skill. Use up to {most} lowercase letters, digits and single "
    "hyphens, starting with a letter, as in key-facts.",
    "{name!r} 不能用作技能名称。请以字母开头，使用小写字母、数字和单个连字符，最多 {most} "
    "个字符，例如 key-facts。",
)
_TAKEN = Phrase("The name {name!r} is taken. Choose another.", "名称 {name!r} 已被占用。请换一个。")
_TO_ALONE = Phrase(
    "--to names the folder itself. Leave out --scope and --host, or --to.",
    "--to 直接指定文件夹。请去掉 --scope 和 --host，或去掉 --to。",
)
_NO_SCOPE = Phrase(
    "There is no scope {scope!r}. Use user or project.",
    "没有 {scope!r} 这个范围。请使用 user 或 project。",
)
_NOT_WRITTEN = Phrase(
    "{error}. Check that folder's permissions and free space. An agent's sandbox keeps the "
    "folders of skills read-only, so run this command in a terminal of your own.",
    "{error}。请检查该文件夹的权限和剩余空间。智能体的沙箱会把技能文件夹设为只读，"
    "因此请在你自己的终端中运行这条命令。",
)
_NO_HOST = Phrase(
    "There is no host {host!r}. Use {hosts}, or --to DIR.",
    "没有 {host!r} 这个宿主。请使用 {hosts}，或 --to 文件夹。",
)


@dataclass(frozen=True)
class SkillInfo:
    """A skill without `workflows` only serves as an agent's knowledge, or holds agents."""

    name: str
    description: str
    folder: Path
    built_in: bool
    workflows: list[str]
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Installed:
    """One copy of a skill. `kept` names the files that were left as the user has them."""

    name: str
    folder: Path
    written: list[str]
    kept: list[str]


def skills(home: Home) -> list[SkillInfo]:
    return [
        SkillInfo(
            skill.name,
            description_of(skill.folder),
            skill.folder,
            skill.folder.parent == BUILT_IN,
            [file.stem for file in skill.workflows()],
            list(_model_problems(skill)),
        )
        for skill in _offered(home)
    ]


def install_skills(
    home: Home, names: Sequence[str], to: str | Path | None, scope: str, host: str
) -> list[Installed]:
    ready = {
        skill.name: skill
        for skill in _offered(home)
        if skill.workflows() and (skill.folder / INSTRUCTIONS).is_file()
    }
    for name in names:
        if name not in ready:
            raise Refused(
                _NO_SKILL.fill(name=name, instructions=INSTRUCTIONS, names=", ".join(ready)),
                code="unknown-skill",
            )
    roots = _destinations(to, scope, host)
    try:
        return [
            _install(ready[name], root / f"{_PREFIX}{name}")
            for root in roots
            for name in dict.fromkeys(names or ready)
        ]
    except OSError as error:
        raise GateworkError(_NOT_WRITTEN.fill(error=error), code="system") from error


def new_skill(home: Home, name: str) -> Path:
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise Refused(_BAD_NAME.fill(name=name, most=_LONGEST_NAME))
    folder, skills = home.settings.home / "skills" / name, home.catalogue.skills()
    taken = {path.stem for skill in skills for path in (skill.folder, *skill.workflows())}
    if name in taken or is_general(name) or folder.exists():
        raise Refused(_TAKEN.fill(name=name))
    for path, content in _files_in(BUILT_IN / "_template", "**/*.in").items():
        target = folder / path.removesuffix(".in").replace("NAME", name)
        write_atomically(target, content.replace(b"@NAME@", name.encode()))
    return folder


def _offered(home: Home) -> list[Skill]:
    """A built-in skill without instructions is internal."""
    found: dict[str, Skill] = {}
    for skill in home.catalogue.skills():
        if skill.folder.parent != BUILT_IN or (skill.folder / INSTRUCTIONS).is_file():
            found.setdefault(skill.name, skill)
    return list(found.values())


def _typed_cards(skill: Skill) -> Iterator[Card]:
    """Give the cards that name a Pydantic model. A file that is no card is left to `check`."""
    for path in skill.cards():
        with suppress(Refused):
            if (card := read_card(path)).output_name:
                yield card


def _model_problems(skill: Skill) -> Iterator[str]:
    for card in _typed_cards(skill):
        try:
            with_output_model(card)
        except InvalidCard as error:
            yield str(error)


def _with_schema(card: Card) -> bytes:
    """A host has no Python of the skill's, so its copy of a card spells the schema out."""
    lines = read_text(Path(card.file)).split("\n")
    schema = json.dumps(with_output_model(card).output, ensure_ascii=False)
    lines[card.lines["output"] - 1] = f"output: {schema}"
    return "\n".join(lines).encode()


def _destinations(to: str | Path | None, scope: str, host: str) -> list[Path]:
    if to:
        if scope or host:
            raise Refused(_TO_ALONE)
        return [absolute(to)]
    if scope not in ("", "user", "project"):
        raise Refused(_NO_SCOPE.fill(scope=scope))
    if host and host not in _HOST_FOLDERS:
        raise Refused(_NO_HOST.fill(host=host, hosts=", ".join(_HOST_FOLDERS)))
    base = Path.cwd() if scope == "project" else Path.home()
    folders = [_HOST_FOLDERS[host]] if host else dict.fromkeys(_HOST_FOLDERS.values())
    return [base / folder / "skills" for folder in folders]


def _files_in(folder: Path, *patterns: str) -> dict[str, bytes]:
    paths = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.is_file()
    }


def _for_hosts(skill: Skill, name: str) -> dict[str, bytes]:
    # The specification wants the name to be the folder's.
    instructions = read_text(skill.folder / INSTRUCTIONS)
    renamed = re.sub(r"(?m)^name:.*$", lambda _: f"name: {name}", instructions, count=1)
    shared = _files_in(BUILT_IN / "_hosts", "*.md")
    return {
        INSTRUCTIONS: renamed.encode(),
        **{f"references/{path}": content for path, content in shared.items()},
        **_files_in(skill.folder, "references/**/*", "assets/**/*", "agents/*.md"),
        **{f"agents/{card.name}.md": _with_schema(card) for card in _typed_cards(skill)},
        f"agents/{VERIFIER.name}": VERIFIER.read_bytes(),
    }


def _install(skill: Skill, folder: Path) -> Installed:
    wanted, receipt = _for_hosts(skill, folder.name), _receipt(folder)
    present = {path: _digest(content) for path, content in _files_in(folder, "**/*").items()}
    untouched = {path for path, digest in present.items() if receipt.get(path) == digest}
    written, kept = [], []
    for path, content in wanted.items():
        if present.get(path) != _digest(content):
            if path in present and path not in untouched:
                kept.append(path)
                continue
            write_atomically(folder / path, content)
            written.append(path)
        receipt[path] = _digest(content)
    for path in untouched - wanted.keys():
        (folder / path).unlink()
        del receipt[path]
    write_atomically(folder / RECEIPT, json.dumps(receipt, indent=2).encode())
    return Installed(skill.name, folder, written, kept)


def _receipt(folder: Path) -> dict[str, str]:
    """Without a readable receipt, every file that differs counts as the user's."""
    try:
        return dict(json.loads((folder / RECEIPT).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _digest(content: bytes) -> str:
    # Git on Windows changes the line endings of a project's copy, which is no edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
