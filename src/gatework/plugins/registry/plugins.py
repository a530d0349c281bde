"""Finds plugins, cards, tools and kinds of effect by name, among the skills in reach.

A skill's Python is imported only when one of its plugins is asked for.
"""

import importlib
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from gatework.agents import Card
from gatework.flow import Signature
from gatework.plugins.definition import TOOL_ATTRIBUTE, EffectKind, Plugin
from gatework.plugins.registry.output_models import with_output_model
from gatework.plugins.registry.skills import Skill, read_card, refuse_verifier
from gatework.types import GateworkError, Phrase, Refused

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

# Each prefix with the module of its plugins.
_GENERAL = {
    name: f"gatework.plugins.builtin.{name}"
    for name in (
        *("agents", "command", "core", "evidence", "files", "http"),
        *("mcp", "sources", "sql", "template", "user"),
    )
} | {"catalogue": "gatework.plugins.builtin.catalogue.steps"}
_ENTRY_POINTS = "gatework.plugins"
_NO_PLUGIN = Phrase(
    "No installed skill has the plugin {name!r}. Put its skill back, then resume.",
    "已安装的技能中都没有插件 {name!r}。请把它所属的技能放回，再继续运行。",
)
_NO_AGENT = Phrase(
    "There is no agent {agent!r}. There are: {known}.",
    "没有名为 {agent!r} 的智能体。现有：{known}。",
)
_NO_FILE = Phrase(
    "There is no file {name!r} inside {folder}. Put it there.",
    "{folder} 中没有文件 {name!r}。请把它放进去。",
)
_BROKEN_PACKAGE = Phrase(
    "The plugins in {module} cannot be loaded: {kind}: {error}. Mend or remove that package.",
    "无法加载 {module} 中的插件：{kind}：{error}。请修复或卸载该软件包。",
)


class Registry(Mapping[str, Signature]):
    """The skills in reach, earlier ones first. As a mapping, every plugin's signature."""

    def __init__(self, skills: Iterable[Skill]) -> None:
        self.skills = tuple(dict.fromkeys(skills))
        self._plugins: dict[str, Plugin] = {}
        self._owners: dict[str, Skill] = {}

    def plugin(self, name: str) -> Plugin:
        if name not in self:
            raise GateworkError(_NO_PLUGIN.fill(name=name), code="unknown-plugin")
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
                    return with_output_model(read_card(path))
        known = ", ".join(sorted({path.stem for skill in self.skills for path in skill.cards()}))
        raise Refused(_NO_AGENT.fill(agent=agent, known=known), code="unknown-agent")

    def file(self, name: str) -> Path:
        """Return the file at `name` in the first skill that has one."""
        for skill in self.skills:
            path = (skill.folder / name).resolve()
            if path.is_relative_to(skill.folder.resolve()) and path.is_file():
                return path
        raise Refused(_NO_FILE.fill(name=name, folder=self.skills[0].folder))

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
                    _BROKEN_PACKAGE.fill(
                        module=point.module, kind=type(error).__name__, error=error
                    ),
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


def is_general(plugin: str) -> bool:
    """Whether a plugin's name begins as those do that come with Gatework and with no skill."""
    return plugin.partition(".")[0] in _GENERAL


def _installed() -> "EntryPoints":
    from importlib.metadata import entry_points

    return entry_points(group=_ENTRY_POINTS)
