"""The installed skills: finding a workflow, and checking workflows and cards."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from gatework.agents import InvalidCard
from gatework.flow import InvalidWorkflow, Workflow, check, link, parse_workflow
from gatework.plugins import Registry, Skill
from gatework.plugins.policy.grants import grant_problems
from gatework.plugins.registry.plugins import (
    VERIFIER,
    installed_skills,
    read_card,
    read_text,
    refuse_verifier,
)
from gatework.plugins.tools import card_problems
from gatework.plugins.tools.knowledge import INSTRUCTIONS
from gatework.runtime.settings import Settings
from gatework.types import Problem, Refused


class Catalogue:
    """The user's skills, in `skills/` of the home, come before the built-in ones."""

    def __init__(self, home: Path) -> None:
        self._home = home

    def skills(self) -> list[Skill]:
        return installed_skills(self._home)

    def registry(self, first: Skill) -> Registry:
        return Registry([first, *self.skills()])

    def workflow(self, name_or_file: str | Path) -> tuple[Workflow, Skill]:
        """Return a workflow that has passed its checks, and the skill that it belongs to."""
        file = self._file(name_or_file, Path())
        workflow, skill = parse_workflow(read_text(file), str(file)), Skill.around(file)
        workflow = link(workflow, self._called)
        registry = self.registry(skill)
        if problems := [*check(workflow, registry), *grant_problems(workflow, registry)]:
            raise InvalidWorkflow(problems)
        return workflow, skill

    def _called(self, name_or_file: str, caller: str) -> Workflow:
        """A name is looked for in the caller's skill first, and a file beside the caller."""
        file = self._file(name_or_file, Path(caller).parent, Skill.around(Path(caller))).resolve()
        return parse_workflow(read_text(file), str(file))

    def _file(self, name_or_file: str | Path, folder: Path, *first: Skill) -> Path:
        skills = reversed([*first, *self.skills()])
        files = {file.stem: file for skill in skills for file in skill.workflows()}
        typed = os.path.expanduser(name_or_file)  # noqa: PTH111 - Path raises for `~name.yaml`
        file = files.get(str(name_or_file)) or (folder / typed).absolute()
        if not file.is_file():
            raise Refused(
                f"There is no workflow or file {str(name_or_file)!r}. "
                f"Installed: {', '.join(sorted(files))}.",
                code="unknown-workflow",
            )
        return file

    def files(self, paths: Iterable[Path] = ()) -> list[Path]:
        """Return the workflows and cards at `paths` (files or skill folders), else all of them."""
        own = (skill.folder for skill in self.skills() if not _is_plain(skill))
        paths = list(paths) or [*own, VERIFIER]
        files = []
        for path in paths:
            found = [*Skill(path).workflows(), *Skill(path).cards()] if path.is_dir() else [path]
            if not path.exists():
                raise Refused(f"{path} does not exist. Name a workflow, a card or a skill folder.")
            files += found
        if not files:
            raise Refused(
                f"{paths[0]} has no workflows/*.yaml or agents/*.md. Name a file instead."
            )
        return files

    def problems(self, files: Iterable[Path]) -> Iterator[Problem]:
        servers = Settings.load({"home": self._home}, {}).servers()
        for file in files:
            try:
                if file.suffix == ".md":
                    card, registry = read_card(file), self.registry(Skill.around(file))
                    if not file.samefile(VERIFIER):
                        refuse_verifier(file.stem)
                    yield from card_problems(card, registry, servers)
                else:
                    self.workflow(file.absolute())
            except (InvalidWorkflow, InvalidCard) as error:
                yield from error.problems
            except Refused as error:
                yield Problem(str(file), 1, error.code, str(error))


def _is_plain(skill: Skill) -> bool:
    """Whether it was written for other hosts, so that its `agents/` need not hold cards."""
    return (skill.folder / INSTRUCTIONS).is_file() and not skill.workflows()
