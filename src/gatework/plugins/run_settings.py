"""What a run keeps from its start."""

from dataclasses import dataclass, field

from gatework.agents import ModelChoice
from gatework.plugins.judge_choice import JudgeChoice
from gatework.types import Json, Language


@dataclass(frozen=True)
class RunSettings:
    """What a run started with, and keeps. `typed` are the links that the user gave in person.

    `presets` has, by the file of each workflow that it calls, what the settings and defaults then
    gave for its inputs, since the call may come later, from another folder and without the flags.
    """

    model: ModelChoice
    judge: JudgeChoice
    language: Language | None
    again: bool
    skill: str
    typed: list[str]
    presets: dict[str, dict[str, Json]] = field(default_factory=dict)

    @classmethod
    def from_json(cls, value: Json) -> "RunSettings":
        judge = JudgeChoice(**value["judge"] | {"model": ModelChoice(**value["judge"]["model"])})
        return cls(**value | {"model": ModelChoice(**value["model"]), "judge": judge})
