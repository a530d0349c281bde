"""One step as it runs: what `Context` and the functions behind it work with."""

from dataclasses import dataclass, field

from gatework.agents import Caller
from gatework.flow import StepCall
from gatework.plugins.policy.placement import is_local
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.run_settings import RunSettings
from gatework.plugins.services import Services
from gatework.types import Halt, Phrase

_NOT_LOCAL = Phrase(
    "{plugin} may run on any machine, so it cannot use {what}, which needs the run's own. "
    "Remove `anywhere=True` from it, or move that into another step.",
    "{plugin} 可在任意机器上运行，因此不能使用依赖本机的 {what}。"
    "请去掉它的 `anywhere=True`，或把这部分移到另一个步骤。",
)


@dataclass(frozen=True)
class RunningStep:
    services: Services
    registry: Registry
    settings: RunSettings
    call: StepCall
    remarks: list[Phrase] = field(default_factory=list)

    def remark(self, words: Phrase) -> None:
        if words not in self.remarks:
            self.remarks.append(words)

    @property
    def caller(self) -> Caller:
        return Caller(self.call.run, self.call.key)

    @property
    def skill(self) -> str:
        """The name of the skill that defines the step's plugin."""
        return self.registry.owner(self.call.uses).name

    @property
    def is_local(self) -> bool:
        return is_local(self.registry, self.call.uses, self.call.arguments)

    def need_machine(self, what: str) -> None:
        """Refuse on every engine, so that a wrong mark shows before it meets a cluster."""
        if not self.is_local:
            raise Halt(_NOT_LOCAL.fill(plugin=self.call.uses, what=what), code="not-local")
