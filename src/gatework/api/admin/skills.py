"""Skills as folders: listing them, copying their instructions to a host, and starting a new one.

A host's copy holds only what a host reads: instructions, references and cards. Workflows and
plugins stay with Gatework. The copy's receipt has the digest of each file as it was written, which
tells a file that may be upgraded from one that the user has edited.
"""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

from gatework.api.runs.control import Base
from gatework.plugins import Skill
from gatework.plugins.registry.plugins import BUILT_IN, RECEIPT, VERIFIER, is_general, read_text
from gatework.plugins.tools.knowledge import INSTRUCTIONS, description_of
from gatework.runtime.catalogue import Catalogue
from gatework.runtime.settings import absolute
from gatework.store import write_atomically
from gatework.types import Refused

_HOST_FOLDERS = {"claude": ".claude", "codex": ".agents", "cursor": ".agents"}
_PREFIX = "gatework-"
_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
_LONGEST_NAME = 64 - len(_PREFIX)


@dataclass(frozen=True)
class SkillInfo:
    """A skill without `workflows` only serves as an agent's knowledge, or holds agents."""

    name: str
    description: str
    folder: Path
    built_in: bool
    workflows: list[str]


@dataclass(frozen=True)
class Installed:
    """One copy of a skill. `kept` names the files that were left as the user has them."""

    name: str
    folder: Path
    written: list[str]
    kept: list[str]


class Skills(Base):
    async def skills(self) -> list[SkillInfo]:
        """Return the user's skills, then the built-in ones that they do not replace."""
        return [
            SkillInfo(
                skill.name,
                description_of(skill.folder),
                skill.folder,
                skill.folder.parent == BUILT_IN,
                [file.stem for file in skill.workflows()],
            )
            for skill in self._offered()
        ]

    async def install_skills(
        self, *names: str, to: str | Path | None = None, scope: str = "", host: str = ""
    ) -> list[Installed]:
        """Copy skills, by default all, into `to` or to where hosts look. Edits are kept."""
        ready = {
            skill.name: skill
            for skill in self._offered()
            if skill.workflows() and (skill.folder / INSTRUCTIONS).is_file()
        }
        for name in names:
            if name not in ready:
                raise Refused(
                    f"No skill {name!r} has a {INSTRUCTIONS} and a workflow. "
                    f"Choose from: {', '.join(ready)}.",
                    code="unknown-skill",
                )
        return [
            _install(ready[name], root / f"{_PREFIX}{name}")
            for root in _destinations(to, scope, host)
            for name in dict.fromkeys(names or ready)
        ]

    async def new_skill(self, name: str) -> Path:
        """Make a small working skill in the home, and return its folder."""
        if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
            raise Refused(
                f"{name!r} cannot name a skill. Use up to {_LONGEST_NAME} lowercase letters, "
                "digits and single hyphens, starting with a letter, as in key-facts."
            )
        folder, skills = self.settings.home / "skills" / name, self._catalogue.skills()
        taken = {path.stem for skill in skills for path in (skill.folder, *skill.workflows())}
        if name in taken or is_general(name) or folder.exists():
            raise Refused(f"The name {name!r} is taken. Choose another.")
        for path, content in _files_in(BUILT_IN / "_template", "**/*.in").items():
            target = folder / path.removesuffix(".in").replace("NAME", name)
            write_atomically(target, content.replace(b"@NAME@", name.encode()))
        return folder

    @property
    def _catalogue(self) -> Catalogue:
        return Catalogue(self.settings.home)

    def _offered(self) -> list[Skill]:
        """A built-in skill without instructions is internal."""
        found: dict[str, Skill] = {}
        for skill in self._catalogue.skills():
            if skill.folder.parent != BUILT_IN or (skill.folder / INSTRUCTIONS).is_file():
                found.setdefault(skill.name, skill)
        return list(found.values())


def _destinations(to: str | Path | None, scope: str, host: str) -> list[Path]:
    if to:
        if scope or host:
            raise Refused("--to names the folder itself. Leave out --scope and --host, or --to.")
        return [absolute(to)]
    if scope not in ("", "user", "project"):
        raise Refused(f"There is no scope {scope!r}. Use user or project.")
    if host and host not in _HOST_FOLDERS:
        raise Refused(f"There is no host {host!r}. Use {', '.join(_HOST_FOLDERS)}, or --to DIR.")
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
