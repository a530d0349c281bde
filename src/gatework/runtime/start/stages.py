"""The seven stages of a start, and what each says of itself. All pure."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Literal, TypeAlias

from gatework.types import Json, Phrase, joined

State: TypeAlias = Literal["done", "pending", "waiting", "blocked", "overridden", "failed"]

NAMES = {
    "load": Phrase("load", "加载"),
    "key": Phrase("key", "查重"),
    "collect": Phrase("collect", "收集"),
    "infer": Phrase("infer", "推断"),
    "gate": Phrase("gate", "门禁"),
    "dispatch": Phrase("dispatch", "分派"),
    "result": Phrase("result", "结果"),
}
NONE = Phrase("none", "无")
_SOURCES = {
    "given": Phrase("given", "已提供"),
    "asked": Phrase("answered", "经询问"),
    "setting": Phrase("from the settings", "来自设置"),
    "default": Phrase("by default", "默认值"),
    "missing": Phrase("to be answered", "待回答"),
}
_LOADED = Phrase("{workflow}; agents: {agents}", "{workflow}；智能体：{agents}")
_FREE = Phrase("no other run has {key}", "没有其他运行在处理 {key}")
_AGAIN = Phrase("{key} is done again on request", "按要求重做 {key}")
_TAKEN = Phrase("run {run} already has {key}", "运行 {run} 已在处理或已完成 {key}")
_OWNER = Phrase("to {workflow} of the skill {skill}", "交给技能 {skill} 的 {workflow}")


@dataclass(frozen=True)
class Stage:
    """`says` is for a person, and `facts` hold the same for a program."""

    name: str
    state: State
    says: Phrase
    facts: dict[str, Json] = field(default_factory=dict)

    def as_json(self) -> dict[str, Json]:
        return asdict(self)

    @classmethod
    def from_json(cls, value: Json) -> "Stage":
        return cls(**value | {"says": Phrase(**value["says"])})


def listed(parts: Iterable[Phrase | str]) -> Phrase:
    return joined(list(parts) or [NONE])


def pending(name: str) -> Stage:
    return Stage(name, "pending", Phrase("not yet", "尚未进行"))


def loaded(workflow: str, agents: Sequence[str], routed: Json) -> Stage:
    says = _LOADED.fill(workflow=workflow, agents=", ".join(agents) or NONE)
    return Stage(
        "load", "done", says, {"workflow": workflow, "agents": [*agents], "routed": routed}
    )


def keyed(key: str | None, *, again: bool, holder: str = "") -> Stage:
    """`key` is None while its fields are not known, and empty if the workflow has none."""
    if key is None:
        return pending("key")
    if holder:
        facts = {"key": key, "run": holder}
        return Stage("key", "blocked", _TAKEN.fill(**facts), facts)
    says = (_AGAIN if again else _FREE).fill(key=key) if key else NONE
    return Stage("key", "done", says, {"key": key})


def collected(origins: Mapping[str, str]) -> Stage:
    names = {source: [n for n, one in origins.items() if one == source] for source in _SOURCES}
    says = listed(
        Phrase("{source}: {names}", "{source}：{names}").fill(source=said, names=", ".join(some))
        for source, said in _SOURCES.items()
        if (some := names[source])
    )
    return Stage("collect", "waiting" if names["missing"] else "done", says, dict(names))


def inferred(inputs: Mapping[str, Json], origins: Mapping[str, str]) -> Stage:
    found = {name: inputs[name] for name, origin in origins.items() if origin == "inferred"}
    lines = (f"{name}={value!s:.80}" for name, value in found.items())
    return Stage("infer", "done", listed(lines), {"inferred": found})


def dispatched(workflow: str, skill: str) -> Stage:
    owner = {"workflow": workflow, "skill": skill}
    return Stage("dispatch", "done", _OWNER.fill(**owner), owner)
