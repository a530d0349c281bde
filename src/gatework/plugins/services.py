"""What a process shares between steps. The large parts are made when a step first uses them."""

import asyncio
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from gatework.effects import Effect, Effects, Proposals
from gatework.flow import Waits, Workflow
from gatework.plugins.effect_kinds.from_skills import SkillEffects
from gatework.plugins.effect_kinds.memory import Memory
from gatework.plugins.mcp import Servers
from gatework.plugins.policy.allow import Allow
from gatework.store import Database
from gatework.types import Json

if TYPE_CHECKING:
    from gatework.agents import Agents
    from gatework.evidence import Entailment
    from gatework.library import Libraries
    from gatework.sources import Reader

_T = TypeVar("_T")


class Lazy(Generic[_T]):
    """Calling it gives the one value that `make` returns, in whichever thread asks first."""

    def __init__(self, make: Callable[[], _T]) -> None:
        self._make = make
        self._making = threading.Lock()
        self.made: _T | None = None

    def __call__(self) -> _T:
        with self._making:
            if self.made is None:
                self.made = self._make()
            return self.made


@dataclass(frozen=True)
class Services:
    home: Path
    db: Database
    lazy_agents: Lazy["Agents"]
    lazy_judges: Lazy["Agents"]
    lazy_reader: Lazy["Reader"]
    lazy_effect_kinds: Lazy[Mapping[str, Effect]]
    lazy_effects: Lazy[Effects]
    libraries: Lazy["Libraries"]
    entailment: "Entailment | None"
    browser: str
    waits: Waits
    media_rules: Mapping[str, str]
    allow_private: bool
    proposals: Proposals
    skill_effects: SkillEffects
    memory: Memory
    servers: Servers
    allow: Allow
    workflow_of: Callable[[str], Workflow]
    folder_of: Callable[[str], Path]
    setting_names: frozenset[str]
    settings_of: Callable[[str], Mapping[str, Json]]

    @property
    def agents(self) -> "Agents":
        return self.lazy_agents()

    @property
    def judges(self) -> "Agents":
        """Serves a judge on a server of its own, and lacks the key of the writer's server."""
        return self.lazy_judges()

    @property
    def reader(self) -> "Reader":
        return self.lazy_reader()

    @property
    def effect_kinds(self) -> Mapping[str, Effect]:
        return self.lazy_effect_kinds()

    @property
    def effects(self) -> Effects:
        return self.lazy_effects()

    async def aclose(self) -> None:
        for part in (self.lazy_agents.made, self.lazy_judges.made, self.lazy_reader.made):
            if part:
                await part.aclose()
        await asyncio.to_thread(self.servers.close)
