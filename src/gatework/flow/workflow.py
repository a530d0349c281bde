"""A workflow as its file declares it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Literal, TypeAlias

from gatework.types import Json, Phrase, Problem, Refused, phrase_of

InputType: TypeAlias = Literal[
    "text", "number", "integer", "boolean", "path", "paths", "folder", "json"
]
# The keys and list positions that lead from the top of a file to one of its values.
Where: TypeAlias = tuple[str | int, ...]
FITS: dict[str, Callable[[Json], bool]] = {
    "text": lambda value: type(value) is str,
    "number": lambda value: type(value) in (int, float),
    "integer": lambda value: type(value) is int,
    "boolean": lambda value: type(value) is bool,
    "path": lambda value: type(value) is str,
    "paths": lambda value: type(value) is list and all(type(part) is str for part in value),
    "folder": lambda value: type(value) is str,
    "json": lambda value: True,
}

_WRONG_TYPE = Phrase(
    "must be of type {type}, not {value!r:.60}", "必须是 {type} 类型，不能是 {value!r:.60}"
)
_DID_YOU_MEAN = Phrase("Did you mean {word!r}?", "是不是想写 {word!r}？")
_REMOVE = Phrase("Remove it.", "请删除它。")
_ONE_OF = Phrase("Use one of: {choices}.", "可用的有：{choices}。")
_ONE_OF_MANY = Phrase("Use one of: {choices}, ...", "可用的有：{choices} 等。")


class InvalidWorkflow(Refused):
    """A workflow file has faults, each with its line."""

    code = "invalid-workflow"

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(map(str, self.problems)))


@dataclass(frozen=True)
class Input:
    type: InputType = "text"
    ask: str = ""
    default: Json = None
    required: bool = True
    description: str = ""
    setting: str = ""
    infer: "Computed | None" = None

    def passed(self, given: Json) -> Json:
        """Return what a calling step's value comes to, or raise `Refused` if it does not fit."""
        value = self.default if given is None else given
        if self.type == "paths" and isinstance(value, str):
            value = [value]
        if self.required if value is None else not FITS[self.type](value):
            raise Refused(_WRONG_TYPE.fill(type=self.type, value=value))
        return value


@dataclass(frozen=True)
class Computed:
    """An output or a view: a template, or the plugin that makes it and that plugin's arguments."""

    uses: str | None
    value: Json


@dataclass(frozen=True)
class Result:
    """What a run's page shows: the files of its folder that match `files`, or an `output`.

    `when` and `unless` each name an output. Without a `title`, it stands beside the summary.
    """

    title: str = ""
    files: tuple[str, ...] = ()
    output: str = ""
    when: str = ""
    unless: str = ""


@dataclass(frozen=True)
class Triggers:
    """What asks for a workflow. The named groups of `patterns` fill its inputs.

    `question` names the input that takes a plain question, if no other workflow is asked for.
    With `watch`, it is the job for a watched place when the request names none.

    `time` names the input that takes a one-off time, and `focus` the one for what is asked beside
    the job. `values` are (input, value, pattern), and `lists` the inputs that gather every match.
    `unsupported` matches what it cannot do. Unless it `lands` something, no yes is ever needed.
    """

    keywords: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    question: str = ""
    watch: bool = False
    time: str = ""
    focus: str = ""
    values: tuple[tuple[str, str, str], ...] = ()
    lists: tuple[str, ...] = ()
    unsupported: tuple[str, ...] = ()
    lands: bool = True


@dataclass(frozen=True)
class Retry:
    """`max` counts the attempts after the first."""

    max: int = 0
    delay_seconds: float = 1

    def delay_after(self, retried: int) -> float:
        """Return the pause before the next attempt. It doubles, but not beyond an hour."""
        doubled = self.delay_seconds * (1 << min(retried, 32))
        return max(self.delay_seconds, min(doubled, 3600))


@dataclass(frozen=True)
class Repeat:
    until: Json
    max: int
    fails_at_max: bool


@dataclass(frozen=True)
class Step:
    """Calls the plugin `uses` or the `workflow`, or else runs `steps` for `each` or `repeat`.

    `called` is the workflow itself, once `link` has found it. `owner` is the agent that answers
    for the step, or empty for the skill's rules. `proposes` lists the kinds of effect granted.
    `join` says whether `any` or `all` of `needs` must succeed; left empty, it means `any`.
    """

    name: str
    where: Where
    uses: str | None
    arguments: dict[str, Json]
    needs: tuple[str, ...]
    when: Json
    each: Json
    limit: Json
    steps: dict[str, "Step"]
    back_to: str | None
    max_sent_back: int
    retry: Retry
    timeout_seconds: float | None
    repeat: Repeat | None
    workflow: str | None
    owner: str = ""
    proposes: tuple[str, ...] = ()
    join: str = ""
    called: "Workflow | None" = field(default=None, repr=False)

    @property
    def shown_join(self) -> str:
        """`any` or `all` if the step needs several, since only then is there a difference."""
        return (self.join or "any") if len(set(self.needs)) > 1 else ""

    def templates(self) -> dict[str, Json]:
        """Return the parts that may hold expressions, by their key in the file."""
        parts = {"when": self.when, "each": self.each, "limit": self.limit, "with": self.arguments}
        return {key: part for key, part in parts.items() if part not in (None, True)}


@dataclass(frozen=True, eq=False)
class Workflow:
    name: str
    description: str
    title: str
    key: str
    internal: bool
    needs_model: bool
    triggers: Triggers
    inputs: dict[str, Input]
    steps: dict[str, Step]
    outputs: dict[str, Computed]
    views: dict[str, Computed]
    budget: dict[str, float]
    text: str
    file: str
    lines: Mapping[Where, int]
    gives: dict[str, str] = field(default_factory=dict)
    results: tuple[Result, ...] = ()

    def plugins(self) -> set[str]:
        """Return every plugin that a step, an output or a view uses."""
        users: list[Step | Computed] = [*_walk(self.steps), *self.outputs.values()]
        own = {user.uses for user in (*users, *self.views.values()) if user.uses}
        return own.union(*(called.plugins() for called in self.calls().values()))

    def all_steps(self) -> Iterator[Step]:
        """Yield its own steps, at every depth."""
        return _walk(self.steps)

    def step_at(self, key: str) -> Step:
        """Return the step that a key such as `study[3].distil@2` names."""
        steps = self.steps
        for name in path_of(key).split("."):
            step = steps[name]
            steps = step.called.steps if step.called else step.steps
        return step

    def calls(self) -> dict[str, "Workflow"]:
        """Return the workflows that its steps call, by what the file calls them."""
        steps = _walk(self.steps)
        return {step.workflow: step.called for step in steps if step.workflow and step.called}


def slot_of(key: str) -> str:
    """Return a step's key without its rounds: `study[3].distil` for `study[3].distil@2`."""
    return re.sub(r"@\d+", "", key)


def path_of(key: str) -> str:
    """Return a step's key without its items or rounds: `study.distil`."""
    return re.sub(r"\[\d+\]", "", slot_of(key))


def _walk(steps: Mapping[str, Step]) -> Iterator[Step]:
    for step in steps.values():
        yield step
        if step.steps:
            yield from _walk(step.steps)


def line_of(lines: Mapping[Where, int], where: Where) -> int:
    """Return the line of a value, or of the nearest thing around it if the file lacks it."""
    while where and where not in lines:
        where = where[:-1]
    return lines.get(where, 1)


def nearest(word: str, known: Iterable[str]) -> str | None:
    """Return the known word that `word` may be a misspelling of."""
    return next(iter(get_close_matches(word, sorted(known), n=1)), None)


def suggest(word: str, known: Iterable[str], otherwise: Phrase | str = "") -> Phrase:
    """Return a sentence with the nearest known word, else `otherwise`, else the choices."""
    choices = sorted(known)
    if (close := nearest(word, choices)) is not None:
        return _DID_YOU_MEAN.fill(word=close)
    if otherwise or not choices:
        return phrase_of(otherwise or _REMOVE)
    return (_ONE_OF_MANY if choices[12:] else _ONE_OF).fill(choices=", ".join(choices[:12]))
