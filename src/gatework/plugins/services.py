"""What a process shares between steps, and what a run keeps from its start."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from gatework import evidence, sources
from gatework.agents import Agents, ModelChoice
from gatework.effects import Effect, Effects, Proposals
from gatework.flow import Waits, Workflow
from gatework.plugins.effect_kinds.from_skills import SkillEffects
from gatework.plugins.effect_kinds.memory import Memory
from gatework.plugins.judge_choice import JudgeChoice
from gatework.plugins.mcp import Servers
from gatework.plugins.policy.allow import Allow
from gatework.store import Database
from gatework.types import Json, Language


@dataclass(frozen=True)
class Services:
    """`judges` serves a judge on a server of its own, and lacks the key of the writer's server."""

    home: Path
    db: Database
    agents: Agents
    judges: Agents
    entailment: evidence.Entailment | None
    reader: sources.Reader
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
    calls: Mapping[str, Effect]
    workflow_of: Callable[[str], Workflow]
    folder_of: Callable[[str], Path]
    settings_of: Callable[[str], Mapping[str, Json]]

    async def aclose(self) -> None:
        await self.agents.aclose()
        await self.judges.aclose()
        await self.reader.aclose()
        await asyncio.to_thread(self.servers.close)
        self.db.close()


@dataclass(frozen=True)
class RunSettings:
    """What a run started with, and keeps. `typed` are the links that the user gave in person."""

    model: ModelChoice
    judge: JudgeChoice
    language: Language | None
    again: bool
    skill: str
    typed: list[str]

    @classmethod
    def from_json(cls, value: Json) -> "RunSettings":
        judge = JudgeChoice(**value["judge"] | {"model": ModelChoice(**value["judge"]["model"])})
        return cls(**value | {"model": ModelChoice(**value["model"]), "judge": judge})
