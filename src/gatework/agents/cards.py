"""Cards: the Markdown files that define agents."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from gatework.agents import cards_messages as messages
from gatework.agents.schemas import schema_fault
from gatework.text import split_front_matter
from gatework.types import Json, Phrase, Problem, Refused, say

if TYPE_CHECKING:
    from pydantic import BaseModel

SECTIONS = ("Knowledge", "Before starting", "Steps", "Discovery", "Troubleshooting")

VERIFIER = "verifier"

_FIELDS = (
    "description",
    "input",
    "output",
    "tools",
    "knowledge",
    "memory",
    "limits",
    "model",
    "in_language",
)
_FENCED = re.compile(r"^(`{3,}+|~{3,}+).*?(?:^\1|\Z)", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r"^## (.+)", re.MULTILINE)


@dataclass(frozen=True)
class Limits:
    """What one answer may take. `output_tokens` bounds each turn; the others, all its turns.

    `input_tokens`, if set, is the most input that steps are told to give it.
    """

    turns: int = 20
    tool_calls: int = 50
    tokens: int = 500_000
    seconds: int = 600
    output_tokens: int = 1024
    input_tokens: int = 0


@dataclass(frozen=True)
class Card:
    """An agent. `body` is its instructions; `input` and `output` are JSON Schemas.

    With an empty `output` it answers in plain text. `lines` has each front-matter key's line.
    `in_language` names the fields of the output that must be in the input's `language`.

    A card may name a Pydantic model instead, `output_name`. Only its skill can give that, so the
    registry fills in `output_model`, and `output` with its schema.
    """

    name: str
    description: str
    body: str
    input: dict[str, Json]
    output: dict[str, Json]
    limits: Limits = field(default_factory=Limits)
    model: str = ""
    file: str = ""
    tools: tuple[str, ...] = ()
    knowledge: tuple[str, ...] = ()
    memory: bool = False
    lines: dict[str, int] = field(default_factory=dict, compare=False)
    in_language: tuple[str, ...] = ()
    output_name: str = ""
    output_model: "type[BaseModel] | None" = None

    @property
    def output_tokens(self) -> int:
        return self.limits.output_tokens

    def typed(self, output: Json) -> Json:
        """Return a valid answer as an instance of `output_model`, or as it is if there is none."""
        if self.output_model is None:
            return output
        # As JSON, so that even a strict model takes a date or a tuple.
        return self.output_model.model_validate_json(json.dumps(output))


class InvalidCard(Refused):
    code = "invalid-card"

    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(map(str, problems)))


def parse_card(text: str, file: str | Path, *, check_schemas: bool = True) -> Card:
    """Return the card, named after its file, or raise `InvalidCard` with every problem in it."""
    file = str(file)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    front, body = split_front_matter(text)
    if front is None:
        raise InvalidCard([Problem(file, 1, "front-matter", say(messages.NO_FRONT_MATTER))])
    fields, lines = _load("\n" * text.count("\n", 0, text.index("---")) + front, file)
    body_line = text.count("\n") - body.count("\n") + 1
    problems = [
        Problem(file, lines.get(name, 1), code, say(message))
        for name, code, message in _field_faults(fields, Path(file).stem, check_schemas)
    ]
    headings = {found.strip() for found in _HEADING.findall(_FENCED.sub("", body))}
    problems += [
        Problem(file, body_line, "missing-section", say(messages.NO_SECTION, name=name))
        for name in SECTIONS
        if name not in headings
    ]
    if problems:
        raise InvalidCard(problems)
    output = fields.get("output", {})
    return Card(
        name=Path(file).stem,
        description=fields["description"].strip(),
        body=body.strip(),
        input=fields.get("input", {"type": "object"}),
        output={} if isinstance(output, str) else output,
        limits=Limits(**fields.get("limits", {})),
        model=fields.get("model", ""),
        file=file,
        tools=tuple(dict.fromkeys(fields.get("tools", ()))),
        knowledge=tuple(fields.get("knowledge", ())),
        memory=fields.get("memory", False),
        lines=lines,
        in_language=tuple(fields.get("in_language", ())),
        output_name=output if isinstance(output, str) else "",
    )


def _load(source: str, file: str) -> tuple[dict[str, Json], dict[str, int]]:
    """Return the fields, and the line of each in the card."""
    from gatework.store import yaml_text

    try:
        fields, lines = yaml_text.read(source)
    except yaml_text.BadYaml as error:
        raise InvalidCard([Problem(file, error.line + 1, "front-matter", say(error))]) from None
    if not isinstance(fields, dict):
        message = say(messages.NOT_A_MAPPING, fields=", ".join(_FIELDS))
        raise InvalidCard([Problem(file, 2, "front-matter", message)])
    return fields, {key: lines[(key,)] + 1 for key in fields}


def _field_faults(
    fields: dict[str, Json], agent: str, check_schemas: bool
) -> Iterator[tuple[str, str, Phrase]]:
    if "description" not in fields:
        yield "description", "missing-field", messages.NO_DESCRIPTION
    for name, value in fields.items():
        if name not in _FIELDS:
            known = ", ".join(_FIELDS)
            yield name, "unknown-field", messages.UNKNOWN_FIELD.fill(name=name, fields=known)
        elif name == "output" and isinstance(value, str):
            if not value.isidentifier():
                yield name, "bad-output-model", messages.NOT_A_CLASS_NAME.fill(value=value)
        elif name in ("input", "output"):
            if check_schemas and (fault := schema_fault(value)):
                yield name, "bad-schema", messages.BAD_SCHEMA.fill(name=name, fault=fault)
        elif agent == VERIFIER and name in ("tools", "knowledge", "memory") and value:
            yield name, "bad-field", messages.NOT_FOR_VERIFIER.fill(name=name)
        elif wanted := _wanted(name, value):
            yield name, "bad-field", wanted


def _wanted(name: str, value: Json) -> Phrase | None:
    """Say what the field must be, unless it is so."""
    if name in ("tools", "knowledge", "in_language"):
        fits = isinstance(value, list) and all(map(_is_text, value))
        return None if fits else messages.NOT_NAMES.fill(name=name)
    if name == "memory":
        return None if isinstance(value, bool) else messages.NOT_BOOLEAN.fill(name=name)
    if name == "limits":
        known = ", ".join(asdict(Limits()))
        return None if _are_limits(value) else messages.NOT_LIMITS.fill(known=known)
    return None if _is_text(value) else messages.NOT_TEXT.fill(name=name)


def _is_text(value: Json) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _are_limits(value: Json) -> bool:
    return isinstance(value, dict) and all(
        key in asdict(Limits()) and type(limit) is int and limit > 0 for key, limit in value.items()
    )
