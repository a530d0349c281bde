"""Reads a workflow file, and refuses one of the wrong shape. `check` looks at its meaning."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any, cast

from gatework.flow import parse_messages as messages
from gatework.flow.expressions import is_template
from gatework.flow.workflow import (
    FITS,
    Computed,
    Input,
    InvalidWorkflow,
    Repeat,
    Result,
    Retry,
    Step,
    Triggers,
    Where,
    Workflow,
    line_of,
    suggest,
)
from gatework.flow.yaml_file import read_yaml
from gatework.types import Json, Phrase, Problem, joined, say

TOP_KEYS = (
    "name",
    "description",
    "title",
    "key",
    "internal",
    "needs_model",
    "triggers",
    "inputs",
    "steps",
    "outputs",
    "gives",
    "views",
    "results",
    "budget",
)
BUDGET_KEYS = ("calls", "tokens", "dollars", "seconds")
INPUT_KEYS = ("type", "ask", "default", "required", "description", "setting", "infer")
RESULT_KEYS = ("title", "file", "output", "when", "unless")
TRIGGER_KEYS = ("keywords", "patterns", "examples", "kinds", "lists", "unsupported")
TRIGGER_INPUTS = ("question", "time", "focus")
FILE_KINDS = ("document", "article", "link", "folder", "feed", "resume")
# The key that makes each kind of step, and the keys that go with it.
STEP_KINDS = {
    "repeat": ("steps",),
    "each": ("steps", "limit"),
    "workflow": ("with",),
    "uses": ("with", "on_reject", "retry", "timeout_seconds", "owner", "proposes"),
}
COMMON_KEYS = ("needs", "join", "when")
STEP_KEYS = tuple(dict.fromkeys(chain(STEP_KINDS, *STEP_KINDS.values(), COMMON_KEYS)))
JOINS = ("any", "all")
OPTION_KEYS = {
    "on_reject": ("back_to", "max"),
    "retry": ("max", "delay_seconds"),
    "repeat": ("until", "max", "at_max"),
}
_RESERVED = {"inputs", "item", "feedback", "edited", "run", "states", "range", "loop", "self"}
_RESERVED |= {"true", "false", "none", "True", "False", "None"}
_NAME = re.compile(r"[\w-]+")
_FILE_NAME = re.compile(r'[^\0-\x1f/\\:*?"<>|]+(?<![. ])')
_PLACES = ("path", "paths", "folder")
_DEFAULT_MAX_SENT_BACK = 3


@lru_cache(maxsize=32)
def parse_workflow(text: str, file: str) -> Workflow:
    """Return the workflow in `text`, or raise `InvalidWorkflow` with every fault of shape."""
    data, lines = read_yaml(text, file)
    parser = _Parser(file, lines)
    if not isinstance(data, dict):
        parser.fault((), "wrong-type", messages.NOT_A_WORKFLOW)
        raise InvalidWorkflow(parser.problems)
    top = parser.mapping(data, (), TOP_KEYS)
    parser.require(top, (), "name")
    parser.require(top, (), "steps")
    workflow = Workflow(
        name=parser.get(top, (), "name", str),
        description=parser.get(top, (), "description", str),
        title=parser.get(top, (), "title", str),
        key=parser.get(top, (), "key", str),
        internal=parser.get(top, (), "internal", bool),
        needs_model=parser.get(top, (), "needs_model", bool),
        triggers=parser.triggers(top),
        inputs={
            name: parser.input(body, ("inputs", name))
            for name, body in parser.get(top, (), "inputs", dict).items()
        },
        steps=parser.steps(top, ()),
        outputs=parser.computed(top, "outputs"),
        views=parser.computed(top, "views"),
        budget=parser.budget(top),
        text=text,
        file=file,
        lines=lines,
        gives=parser.gives(top),
        results=parser.results(top),
    )
    if parser.problems:
        raise InvalidWorkflow(sorted(parser.problems, key=lambda problem: problem.line))
    return workflow


def _is_blank(paths: str | list[str]) -> bool:
    return not all(path.strip() for path in ([paths] if isinstance(paths, str) else paths))


class _Parser:
    """Each method notes what is wrong and returns a stand-in, so that one pass finds it all."""

    def __init__(self, file: str, lines: Mapping[Where, int]) -> None:
        self._file = file
        self._lines = lines
        self._misspelt: set[Where] = set()
        self.problems: list[Problem] = []

    def fault(self, where: Where, code: str, message: Phrase) -> None:
        self.problems.append(Problem(self._file, line_of(self._lines, where), code, say(message)))

    def mapping(self, value: Json, where: Where, keys: Collection[str]) -> dict[str, Json]:
        if not isinstance(value, dict):
            if value is not None:
                self._misspelt.add(where)
                message = messages.NOT_A_MAPPING.fill(key=where[-1], keys=", ".join(keys))
                self.fault(where, "wrong-type", message)
            return {}
        for key in value:
            if key not in keys:
                self._misspelt.add(where)
                message = messages.UNKNOWN_KEY.fill(key=key, remedy=suggest(key, keys))
                self.fault((*where, key), "unknown-key", message)
        return value

    def require(self, body: dict[str, Json], where: Where, key: str) -> None:
        # A misspelt key is most likely the missing one, and has been reported.
        if body.get(key) in (None, "", {}) and where not in self._misspelt:
            if where:
                self.fault(where, "missing-key", messages.LACKS.fill(owner=where[-1], key=key))
            else:
                self.fault(where, "missing-key", messages.WORKFLOW_LACKS.fill(key=key))

    def get(self, body: dict[str, Json], where: Where, key: str, kind: type) -> Any:
        value = body.get(key)
        if isinstance(value, kind):
            return value
        if value is not None:
            self.fault((*where, key), "wrong-type", messages.MUST_BE[kind].fill(key=key))
        return kind()

    def words(self, body: dict[str, Json], where: Where, key: str) -> tuple[str, ...]:
        words = [body[key]] if isinstance(body.get(key), str) else self.get(body, where, key, list)
        if any(type(word) not in (str, int) for word in words):
            self.fault((*where, key), "wrong-type", messages.NOT_WORDS.fill(key=key))
        return tuple(map(str, words))

    def triggers(self, top: dict[str, Json]) -> Triggers:
        if not isinstance(top.get("triggers"), dict):
            return Triggers(self.words(top, (), "triggers"))
        where = ("triggers",)
        keys = (*TRIGGER_KEYS, *TRIGGER_INPUTS, "watch", "lands", "values")
        body = self.mapping(top["triggers"], where, keys)
        inputs = top["inputs"] if isinstance(top.get("inputs"), dict) else {}
        stated: dict[str, Any] = {key: self.words(body, where, key) for key in TRIGGER_KEYS}
        stated |= {key: self.get(body, where, key, str) for key in TRIGGER_INPUTS}
        triggers = Triggers(
            **stated,
            watch=self.get(body, where, "watch", bool),
            lands="lands" not in body or self.get(body, where, "lands", bool),
            values=self._trigger_values(self.get(body, where, "values", dict), inputs),
        )
        for index, kind in enumerate(triggers.kinds):
            if kind not in FILE_KINDS and not re.fullmatch(r"\.[a-z0-9]+", kind):
                known = messages.KNOWN_KINDS.fill(kinds=", ".join(FILE_KINDS))
                remedy = suggest(kind, FILE_KINDS, known)
                message = messages.UNKNOWN_KIND.fill(kind=kind, remedy=remedy)
                self.fault(("triggers", "kinds", index), "wrong-trigger", message)
        for key in ("patterns", "unsupported"):
            for index, pattern in enumerate(stated[key]):
                self._pattern(pattern, (*where, key, index), inputs)
        for key in (*TRIGGER_INPUTS, "lists"):
            for name in self.words(body, where, key):
                if name and name not in inputs:
                    message = messages.UNKNOWN_TAKER.fill(
                        name=name, key=key, remedy=suggest(name, inputs)
                    )
                    self.fault((*where, key), "wrong-trigger", message)
        return triggers

    def _trigger_values(
        self, body: dict[str, Json], inputs: Collection[str]
    ) -> tuple[tuple[str, str, str], ...]:
        where, found = ("triggers", "values"), []
        for name in self.mapping(body, where, inputs):
            for value in (values := self.get(body, where, name, dict)):
                for pattern in self.words(values, (*where, name), value):
                    self._pattern(pattern, (*where, name, value), ())
                    found.append((name, str(value), pattern))
        return tuple(found)

    def _pattern(self, pattern: str, where: Where, inputs: Collection[str]) -> None:
        try:
            groups = re.compile(pattern).groupindex
        except (re.error, ValueError, OverflowError, RecursionError) as error:
            self.fault(where, "wrong-trigger", messages.BAD_PATTERN.fill(cause=error))
            return
        for group in groups:
            if group not in inputs:
                message = messages.UNKNOWN_GROUP.fill(group=group, remedy=suggest(group, inputs))
                self.fault(where, "wrong-trigger", message)

    def input(self, value: Json, where: Where) -> Input:
        body = self.mapping(value, where, INPUT_KEYS)
        kind: Any = self.get(body, where, "type", str) or "text"
        default = body.get("default")
        if kind not in FITS:
            message = messages.UNKNOWN_TYPE.fill(kind=kind, remedy=suggest(kind, FITS))
            self.fault((*where, "type"), "wrong-input", message)
        elif default is not None and not FITS[kind](default):
            message = messages.WRONG_DEFAULT.fill(name=where[-1], kind=kind)
            self.fault((*where, "default"), "wrong-input", message)
        elif kind in _PLACES and default is not None and _is_blank(default):
            message = messages.EMPTY_DEFAULT.fill(name=where[-1])
            self.fault((*where, "default"), "wrong-input", message)
        stated = "required" in body
        return Input(
            type=kind,
            ask=self.get(body, where, "ask", str),
            default=default,
            setting=self.get(body, where, "setting", str),
            infer=self._one_computed(body["infer"], (*where, "infer")) if "infer" in body else None,
            required=self.get(body, where, "required", bool) if stated else "default" not in body,
            description=self.get(body, where, "description", str),
        )

    def steps(self, body: dict[str, Json], where: Where) -> dict[str, Step]:
        return {
            name: self._step(name, value, (*where, "steps", name))
            for name, value in self.get(body, where, "steps", dict).items()
        }

    def _step(self, name: str, value: Json, where: Where) -> Step:
        if name in _RESERVED:
            self.fault(where, "bad-name", messages.RESERVED.fill(name=name))
        elif not _NAME.fullmatch(name):
            self.fault(where, "bad-name", messages.BAD_NAME.fill(name=name))
        body = self.mapping(value, where, STEP_KEYS)
        self._one_kind(body, where)
        self._computable(body, where, "when", bool)
        self._computable(body, where, "each", list)
        if not is_template(body.get("limit")):
            self._count(body, where, "limit", 1)
        on_reject = self._option(body, where, "on_reject", "back_to")
        most = self._count(on_reject, (*where, "on_reject"), "max", _DEFAULT_MAX_SENT_BACK)
        timed = "timeout_seconds" in body
        return Step(
            name=name,
            where=where,
            uses=self.get(body, where, "uses", str) or None,
            arguments=self.get(body, where, "with", dict),
            needs=self.words(body, where, "needs"),
            when=body.get("when", True),
            each=body.get("each"),
            limit=body.get("limit"),
            steps=self.steps(body, where),
            back_to=self.get(on_reject, (*where, "on_reject"), "back_to", str) or None,
            max_sent_back=most if on_reject else 0,
            retry=self._retry(body, where) if "retry" in body else Retry(),
            timeout_seconds=self._amount(body, where, "timeout_seconds") if timed else None,
            repeat=self._repeat(body, where) if "repeat" in body else None,
            workflow=self.get(body, where, "workflow", str) or None,
            owner=self.get(body, where, "owner", str),
            proposes=self.words(body, where, "proposes"),
            join=self._join(body, where) if "join" in body else "",
        )

    def _join(self, body: dict[str, Json], where: Where) -> str:
        if body["join"] not in JOINS:
            self.fault((*where, "join"), "wrong-type", messages.BAD_JOIN)
        elif not body.get("needs") and where not in self._misspelt:
            self.fault((*where, "join"), "missing-key", messages.JOIN_WITHOUT_NEEDS)
        return str(body["join"])

    def _computable(self, body: dict[str, Json], where: Where, key: str, kind: type) -> None:
        if key in body and not (isinstance(body[key], kind) or is_template(body[key])):
            self.fault((*where, key), "wrong-type", messages.MUST_BE_COMPUTABLE[kind].fill(key=key))

    def _option(
        self, body: dict[str, Json], where: Where, key: str, *needed: str
    ) -> dict[str, Json]:
        if key not in body:
            return {}
        option = self.mapping(body[key], (*where, key), OPTION_KEYS[key])
        for part in needed:
            self.require(option, (*where, key), part)
        return option

    def _retry(self, step: dict[str, Json], outer: Where) -> Retry:
        body, where = self._option(step, outer, "retry", "max"), (*outer, "retry")
        delay = self._amount({"delay_seconds": 1, **body}, where, "delay_seconds", zero=True)
        return Retry(self._count(body, where, "max", 1), delay)

    def _repeat(self, step: dict[str, Json], outer: Where) -> Repeat:
        body, where = self._option(step, outer, "repeat", "until", "max"), (*outer, "repeat")
        self._computable(body, where, "until", bool)
        at_max = body.get("at_max", "fail")
        if at_max not in ("fail", "continue"):
            self.fault((*where, "at_max"), "wrong-type", messages.BAD_AT_MAX)
        return Repeat(body.get("until"), self._count(body, where, "max", 1), at_max == "fail")

    def _one_kind(self, body: dict[str, Json], where: Where) -> None:
        kind = next(
            (key for key in STEP_KINDS if key in body), "each" if "steps" in body else "uses"
        )
        own = (kind, *STEP_KINDS[kind], *COMMON_KEYS)
        if misplaced := next((key for key in body if key in STEP_KEYS and key not in own), None):
            owners = [repr(other) for other, keys in STEP_KINDS.items() if misplaced in keys]
            if "steps" in own:
                remedy = messages.MOVE_INSIDE
            elif owners:
                remedy = messages.GOES_WITH.fill(kinds=joined(owners, messages.OR))
            else:
                remedy = messages.KEEP_ONE
            message = messages.MISPLACED.fill(key=misplaced, kind=kind, remedy=remedy)
            self.fault((*where, misplaced), "unknown-key", message)
            return
        if kind != "repeat":
            self.require(body, where, kind)
        if "steps" in own:
            self.require(body, where, "steps")

    def _count(self, body: dict[str, Json], where: Where, key: str, default: int) -> int:
        value = body.get(key, default)
        if type(value) is int and value >= 1:
            return value
        self.fault((*where, key), "wrong-type", messages.NOT_A_COUNT.fill(key=key))
        return default

    def _amount(self, body: dict[str, Json], where: Where, key: str, zero: bool = False) -> float:
        value = body[key]
        if type(value) in (int, float) and value >= 0 and (value or zero):
            return cast("float", value)
        message = messages.NOT_ZERO_OR_MORE if zero else messages.NOT_ABOVE_ZERO
        self.fault((*where, key), "wrong-type", message.fill(key=key))
        return 1

    def budget(self, top: dict[str, Json]) -> dict[str, float]:
        body = self.mapping(top.get("budget"), ("budget",), BUDGET_KEYS)
        return {
            key: self._count(body, ("budget",), key, 1)
            if key in ("calls", "tokens")
            else self._amount(body, ("budget",), key)
            for key in BUDGET_KEYS
            if key in body
        }

    def gives(self, top: dict[str, Json]) -> dict[str, str]:
        given = self.get(top, (), "gives", dict)
        return {name: self.get(given, ("gives",), name, str) for name in given}

    def results(self, top: dict[str, Json]) -> tuple[Result, ...]:
        outputs = top["outputs"] if isinstance(top.get("outputs"), dict) else {}
        listed = enumerate(self.get(top, (), "results", list))
        return tuple(self._result(value, ("results", at), outputs) for at, value in listed)

    def _result(self, value: Json, where: Where, outputs: Collection[str]) -> Result:
        body = self.mapping(value, where, RESULT_KEYS) if isinstance(value, dict) else {}
        named = {key: self.get(body, where, key, str) for key in ("output", "when", "unless")}
        result = Result(
            self.get(body, where, "title", str), self.words(body, where, "file"), **named
        )
        if bool(result.files) == bool(result.output) and where not in self._misspelt:
            self.fault(where, "wrong-result", messages.FILE_OR_OUTPUT)
        elif result.files and not result.title and where not in self._misspelt:
            self.fault(where, "wrong-result", messages.UNTITLED_FILE)
        for key, name in named.items():
            if name and name not in outputs:
                message = messages.UNKNOWN_OUTPUT.fill(name=name, remedy=suggest(name, outputs))
                self.fault((*where, key), "wrong-result", message)
        return result

    def computed(self, top: dict[str, Json], section: str) -> dict[str, Computed]:
        entries = self.get(top, (), section, dict).items()
        for name, _ in entries if section == "views" else ():
            if not _FILE_NAME.fullmatch(name):
                self.fault((section, name), "bad-name", messages.BAD_VIEW_NAME.fill(name=name))
        return {name: self._one_computed(value, (section, name)) for name, value in entries}

    def _one_computed(self, value: Json, where: Where) -> Computed:
        if not (isinstance(value, dict) and "uses" in value):
            return Computed(None, value)
        body = self.mapping(value, where, ("uses", "with"))
        self.require(body, where, "uses")
        return Computed(self.get(body, where, "uses", str), self.get(body, where, "with", dict))
