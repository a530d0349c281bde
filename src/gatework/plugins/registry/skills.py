"""Skills as folders: the built-in ones, and the user's own."""

import importlib
import sys
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from gatework.agents import Card, parse_card
from gatework.system.files import read_text
from gatework.system.translation_files import translated
from gatework.types import Phrase, Refused, derive_id

VERIFIER = Path(__file__).parents[1] / "agents" / "verifier.md"
BUILT_IN = Path(__file__).parents[2] / "skills"
INSTRUCTIONS = "SKILL.md"
# Marks a copy that was made for a host, which Gatework itself never runs.
RECEIPT = ".gatework.json"
_BROKEN = Phrase(
    "The plugins in {folder} cannot be loaded: {kind}: {error}. Mend them; --debug shows where.",
    "无法加载 {folder} 中的插件：{kind}：{error}。请修复；--debug 可显示出错位置。",
)
_RESERVED = Phrase(
    "The name `verifier` is kept for the built-in judge, which only checks what others wrote. "
    "Use `evidence.verify` to check claims, and give your agent another name.",
    "`verifier` 这个名称留给内置的核查者，它只核查别人写的内容。请用 `evidence.verify` "
    "核查论断，并给你的智能体换一个名称。",
)


@dataclass(frozen=True)
class Skill:
    """A folder with any of `workflows/*.yaml`, `agents/*.md` and `plugins.py`."""

    folder: Path

    @classmethod
    def around(cls, file: Path) -> "Skill":
        """Return the skill that a workflow or a card belongs to."""
        folder = file.absolute().parent
        return cls(folder.parent if folder.name in ("workflows", "agents") else folder)

    @property
    def name(self) -> str:
        return self.folder.name

    def workflows(self) -> list[Path]:
        return sorted(self.folder.glob("workflows/*.y*ml"))

    def cards(self) -> list[Path]:
        return sorted(self.folder.glob("agents/*.md"))

    def module(self) -> ModuleType | None:
        if not any(
            (self.folder / name).is_file() for name in ("plugins.py", "plugins/__init__.py")
        ):
            return None
        # The folder becomes a package, so that its modules can import one another relatively.
        package = f"gatework_skill_{derive_id(str(self.folder))}"
        if package not in sys.modules:
            spec = ModuleSpec(package, None, is_package=True)
            spec.submodule_search_locations = [str(self.folder)]
            sys.modules[package] = module_from_spec(spec)
        try:
            return importlib.import_module(f"{package}.plugins")
        except Exception as error:
            raise Refused(
                _BROKEN.fill(folder=self.folder, kind=type(error).__name__, error=error),
                code="broken-skill",
            ) from error


def installed_skills(home: Path) -> list[Skill]:
    """Return the user's skills, in `skills/` of the home, and then the built-in ones."""
    return [*_skills_in(home / "skills"), *_built_in_skills()]


@cache
def _built_in_skills() -> list[Skill]:
    return _skills_in(BUILT_IN)


def _skills_in(root: Path) -> list[Skill]:
    folders = sorted(root.glob("[!._]*"))
    return [Skill(one) for one in folders if one.is_dir() and not (one / RECEIPT).exists()]


def translated_for(file: str | Path, words: str) -> Phrase:
    """Return what a workflow or card says in `file`, with its skill's translations."""
    skill = Skill.around(Path(file))
    # An edited copy of a built-in workflow lies in a skill of the same name.
    return translated(words, (skill.folder, BUILT_IN / skill.name))


def refuse_verifier(agent: str) -> None:
    """Keep the verifier's name for checking, so that it neither writes nor is stood in for."""
    if Path(agent).name.casefold() == VERIFIER.stem:
        raise Refused(_RESERVED, code="reserved-agent")


def read_card(path: Path) -> Card:
    """The schemas of a built-in card are left to `gatework check`, as that work is slow."""
    return _parse_card(read_text(path), str(path), check_schemas=not path.is_relative_to(BUILT_IN))


_parse_card = lru_cache(maxsize=64)(parse_card)
