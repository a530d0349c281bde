"""What a process shares between steps."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from gatework import evidence, sources
from gatework.agents import Agents
from gatework.effects import Effect, Effects, Proposals
from gatework.flow import Waits, Workflow
from gatework.plugins.effect_kinds.from_skills import SkillEffects
from gatework.plugins.effect_kinds.memory import Memory
from gatework.plugins.mcp import Servers
from gatework.plugins.policy.allow import Allow
from gatework.store import Database
from gatework.types import Json

if TYPE_CHECKING:
    from gatework.library import Libraries


@dataclass(frozen=True)
class Services:
    """`judges` serves a judge on a server of its own, and lacks the key of the writer's server."""

    home: Path
    db: Database
    agents: Agents
    judges: Agents
    entailment: evidence.Entailment | None
    reader: sources.Reader
    libraries: Callable[[], "Libraries"]
    browser: str
    waits: Waits
    media_rules: Mapping[str, str]
    allow_private: bool
    proposals: Proposals
    effects: Effects
    skill_effects: SkillEffects
    memory: Memory
    servers: Servers
    allow: Allow
    effect_kinds: Mapping[str, Effect]
    workflow_of: Callable[[str], Workflow]
    folder_of: Callable[[str], Path]
    setting_names: frozenset[str]
    settings_of: Callable[[str], Mapping[str, Json]]

    async def aclose(self) -> None:
        await self.agents.aclose()
        await self.judges.aclose()
        await self.reader.aclose()
        await asyncio.to_thread(self.servers.close)
