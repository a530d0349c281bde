"""Finds skills by path, and the workflows, cards and plugins in them.

A skill's Python is imported only when one of its plugins is asked for.
"""

import importlib
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from gatework.agents import Card, parse_card
from gatework.flow import Signature
from gatework.plugins.definition import TOOL_ATTRIBUTE, EffectKind, Plugin
from gatework.types import GateworkError, Refused, derive_id

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

_GENERAL = {name: f"gatework.plugins.builtin.{name}" for name in ("core", "evidence", "sources")}
_GENERAL["agents"] = "gatework.plugins.builtin.agents"
_GENERAL["catalogue"] = "gatework.plugins.builtin.catalogue.steps"
_GENERAL["mcp"] = "gatework.plugins.builtin.mcp"
_GENERAL |= dict.fromkeys(
    ("command", "files", "http", "sql", "template", "user"), "gatework.plugins.builtin.general"
)
_ENTRY_POINTS = "gatework.plugins"
VERIFIER = Path(__file__).parents[1] / "agents" / "verifier.md"
BUILT_IN = Path(__file__).parents[2] / "skills"
# Marks a copy that was made for a host, which Gatework itself never runs.
RECEIPT = ".gatework.json"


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
                f"The plugins in {self.folder} cannot be loaded: {type(error).__name__}: {error}. "
                "Mend them; --debug shows where.",
                code="broken-skill",
            ) from error


class Registry(Mapping[str, Signature]):
    """The skills in reach, earlier ones first. As a mapping, every plugin's signature."""

    def __init__(self, skills: Iterable[Skill]) -> None:
        self.skills = tuple(dict.fromkeys(skills))
        self._plugins: dict[str, Plugin] = {}
        self._owners: dict[str, Skill] = {}

    def plugin(self, name: str) -> Plugin:
        if name not in self:
            raise GateworkError(
                f"No installed skill has the plugin {name!r}. Put its skill back, then resume.",
                code="unknown-plugin",
            )
        return self._plugins[name]

    def owner(self, plugin: str) -> Skill:
        """Return the skill that defines a plugin, or for a general one the run's own skill."""
        return self._owners.get(plugin, self.skills[0])

    def card(self, agent: str, *, for_plugin: str = "", beside: Card | None = None) -> Card:
        """Return an agent's card as it is on disk now, looking first in the skill that asks."""
        refuse_verifier(agent)
        owner = [self._owners[for_plugin]] if for_plugin in self._owners else []
        if beside:
            owner = [Skill.around(Path(beside.file))]
        for skill in (*owner, *self.skills):
            for path in skill.cards():
                if path.stem == agent:
                    return read_card(path)
        known = ", ".join(sorted({path.stem for skill in self.skills for path in skill.cards()}))
        raise Refused(f"There is no agent {agent!r}. There are: {known}.", code="unknown-agent")

    def file(self, name: str) -> Path:
        """Return the file at `name` in the first skill that has one."""
        for skill in self.skills:
            path = (skill.folder / name).resolve()
            if path.is_relative_to(skill.folder.resolve()) and path.is_file():
                return path
        raise Refused(f"There is no file {name!r} inside {self.skills[0].folder}. Put it there.")

    def tool(self, name: str, *, beside: Card) -> Callable[..., Any] | None:
        """Return the function marked as the tool `name`, from the card's skill or the one named."""
        prefix, dot, _ = name.partition(".")
        named = (skill for skill in self.skills if skill.name == prefix)
        for skill in (Skill.around(Path(beside.file)), *named) if dot else ():
            module = skill.module()
            for value in vars(module).values() if module else ():
                if inspect.isfunction(value) and getattr(value, TOOL_ATTRIBUTE, None) == name:
                    return value
        return None

    def effect(self, kind: str) -> tuple[Skill, EffectKind] | None:
        """Return a skill's kind of effect, from the skill that its prefix names or the first."""
        prefix, dot, _ = kind.partition(".")
        named = (skill for skill in self.skills if skill.name == prefix)
        for skill in (*named, *self.skills[:1]) if dot else ():
            module = skill.module()
            for found in map(EffectKind.of, vars(module).values() if module else ()):
                if found and found.name == kind:
                    return skill, found
        return None

    def __getitem__(self, name: str) -> Signature:
        if name not in self._plugins:
            prefix = name.partition(".")[0]
            if prefix in _GENERAL:
                self._add(importlib.import_module(_GENERAL[prefix]))
            for skill in sorted(self.skills, key=lambda skill: skill.name != prefix):
                if name not in self._plugins:
                    self._add(skill.module(), skill)
            if name not in self._plugins:
                self._add_installed(prefix)
        return self._plugins[name].signature

    def __iter__(self) -> Iterator[str]:
        for module in _GENERAL.values():
            self._add(importlib.import_module(module))
        for skill in self.skills:
            self._add(skill.module(), skill)
        # Listing serves suggestions, which a broken package must not prevent.
        for prefix in _installed().names:
            with suppress(Refused):
                self._add_installed(prefix)
        return iter(sorted(self._plugins))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _add_installed(self, prefix: str) -> None:
        """Load the entry points called `prefix`, whose plugins must begin with that name."""
        for point in () if prefix in _GENERAL else _installed().select(name=prefix):
            try:
                module = importlib.import_module(point.module)
            except Exception as error:
                raise Refused(
                    f"The plugins in {point.module} cannot be loaded: {type(error).__name__}: "
                    f"{error}. Mend or remove that package.",
                    code="broken-skill",
                ) from error
            for found in map(Plugin.of, vars(module).values()):
                if found and found.name.startswith(f"{prefix}."):
                    self._plugins.setdefault(found.name, found)

    def _add(self, module: ModuleType | None, owner: Skill | None = None) -> None:
        for value in vars(module).values() if module else ():
            found = Plugin.of(value)
            # No skill can stand in for a general plugin, least of all for the verifier.
            if found and not (owner and is_general(found.name)):
                self._plugins.setdefault(found.name, found)
                if owner:
                    self._owners.setdefault(found.name, owner)


def installed_skills(home: Path) -> list[Skill]:
    """Return the user's skills, in `skills/` of the home, and then the built-in ones."""
    roots = (home / "skills", BUILT_IN)
    folders = (path for root in roots for path in sorted(root.glob("[!._]*")))
    return [Skill(one) for one in folders if one.is_dir() and not (one / RECEIPT).exists()]


def is_general(plugin: str) -> bool:
    """Whether a plugin's name begins as those do that come with Gatework and with no skill."""
    return plugin.partition(".")[0] in _GENERAL


def _installed() -> "EntryPoints":
    from importlib.metadata import entry_points

    return entry_points(group=_ENTRY_POINTS)


def refuse_verifier(agent: str) -> None:
    """Keep the verifier's name for checking, so that it neither writes nor is stood in for."""
    if Path(agent).name.casefold() == VERIFIER.stem:
        raise Refused(
            "The name `verifier` is kept for the built-in judge, which only checks what others "
            "wrote. Use `evidence.verify` to check claims, and give your agent another name.",
            code="reserved-agent",
        )


def read_text(path: Path) -> str:
    """Read a file that a person wrote for Gatework, such as a workflow."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refused(f"{path} is not UTF-8. Save it again as UTF-8.") from error
    except OSError as error:
        raise Refused(f"{path} cannot be read: {error.strerror}. Check the path.") from error


def read_card(path: Path) -> Card:
    return _parse_card(read_text(path), str(path))


_parse_card = lru_cache(maxsize=64)(parse_card)
