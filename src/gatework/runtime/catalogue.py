"""The installed skills: finding a workflow, and checking workflows and cards."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from gatework.agents import InvalidCard, parse_card
from gatework.flow import InvalidWorkflow, Workflow
from gatework.plugins import tools
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.registry.skills import (
    INSTRUCTIONS,
    VERIFIER,
    Skill,
    installed_skills,
    refuse_verifier,
)
from gatework.plugins.registry.workflows import (
    find_workflow,
    load_workflow,
    problems_in,
    warnings_in,
)
from gatework.runtime.settings import SETTING_NAMES, Settings
from gatework.system.files import read_text
from gatework.system.translation_files import locale_files, read_locale
from gatework.types import Phrase, Problem, Refused, say

_MISSING = Phrase(
    "{path} does not exist. Name a workflow, a card or a skill folder.",
    "{path} 不存在。请指定工作流、卡片或技能文件夹。",
)
_EMPTY = Phrase(
    "{path} has no workflows/*.yaml or agents/*.md. Name a file instead.",
    "{path} 中没有 workflows/*.yaml 或 agents/*.md。请直接指定文件。",
)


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
        skills = self.skills()
        file = find_workflow(name_or_file, skills, Path())
        workflow, skill = load_workflow(read_text(file), file, skills), Skill.around(file)
        if problems := problems_in(workflow, Registry([skill, *skills]), SETTING_NAMES):
            raise InvalidWorkflow(problems)
        return workflow, skill

    def files(self, paths: Iterable[Path] = ()) -> list[Path]:
        """Return the files to check at `paths` (files or skill folders), else all of them."""
        own = (skill.folder for skill in self.skills() if not _is_plain(skill))
        paths = list(paths) or [*own, VERIFIER]
        files = []
        for path in paths:
            found = [*Skill(path).workflows(), *Skill(path).cards()] if path.is_dir() else [path]
            found += locale_files(path).values()
            if not path.exists():
                raise Refused(_MISSING.fill(path=path))
            files += found
        if not files:
            raise Refused(_EMPTY.fill(path=paths[0]))
        return files

    def problems(self, files: Iterable[Path]) -> Iterator[Problem]:
        servers = Settings.load({"home": self._home}, {}).servers()
        for file in files:
            try:
                if file.suffix == ".md":
                    card = parse_card(read_text(file), file)
                    registry = self.registry(Skill.around(file))
                    if not file.samefile(VERIFIER):
                        refuse_verifier(file.stem)
                    yield from tools.card_problems(card, registry, servers)
                    yield from tools.card_warnings(card)
                elif file.suffix == ".toml":
                    read_locale(file)
                else:
                    workflow, skill = self.workflow(file.absolute())
                    yield from warnings_in(workflow, self.registry(skill))
            except (InvalidWorkflow, InvalidCard) as error:
                yield from error.problems
            except Refused as error:
                yield Problem(str(file), 1, error.code, say(error))


def _is_plain(skill: Skill) -> bool:
    """Whether it was written for other hosts, so that its `agents/` need not hold cards."""
    return (skill.folder / INSTRUCTIONS).is_file() and not skill.workflows()
