"""The Pydantic model that a card names as its `output`, found in its skill's `plugins.py`."""

import difflib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from gatework.agents import Card, InvalidCard
from gatework.agents.schemas import schema_fault
from gatework.plugins.registry.skills import Skill
from gatework.types import Json, Phrase, Problem, Refused, say

if TYPE_CHECKING:
    from pydantic import BaseModel

_NO_PLUGINS = Phrase(
    "`output` names the model {name}, but {folder} has no plugins.py. "
    "Define the model there, or write `output` as a JSON Schema.",
    "`output` 指定了模型 {name}，但 {folder} 中没有 plugins.py。"
    "请在其中定义该模型，或把 `output` 写成 JSON Schema。",
)
_NO_MODEL = Phrase(
    "`output` names the model {name}, but the skill's plugins.py has none of that name. "
    "Define it there, or import it there.",
    "`output` 指定了模型 {name}，但该技能的 plugins.py 中没有这个名称。请在其中定义或导入它。",
)
_NEAR = Phrase("{fault} Did you mean {near}?", "{fault}你是想写 {near} 吗？")
_NOT_A_MODEL = Phrase(
    "`output` names {name}, which is not a Pydantic model. Make it a subclass of `BaseModel`.",
    "`output` 指定的 {name} 不是 Pydantic 模型。请让它继承 `BaseModel`。",
)
_NO_SCHEMA = Phrase(
    "The model {name} gives no usable JSON Schema: {fault}. "
    "Give it named fields, of types that JSON can hold.",
    "模型 {name} 无法生成可用的 JSON Schema：{fault}。"
    "请为它定义具名字段，并使用 JSON 能表示的类型。",
)


def with_output_model(card: Card) -> Card:
    """Return the card with the model that it names and that model's schema, or raise."""
    if not card.output_name or card.output_model:
        return card
    try:
        model = _model(card.output_name, Skill.around(Path(card.file)))
        return replace(card, output=_schema(model), output_model=model)
    except Refused as error:
        line = card.lines.get("output", 1)
        raise InvalidCard([Problem(card.file, line, "bad-output-model", say(error))]) from error


def _model(name: str, skill: Skill) -> "type[BaseModel]":
    from pydantic import BaseModel

    if (module := skill.module()) is None:
        raise Refused(_NO_PLUGINS.fill(name=name, folder=skill.folder))
    models = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, BaseModel) and value is not BaseModel
    }
    if name in models:
        return models[name]
    if name in vars(module):
        raise Refused(_NOT_A_MODEL.fill(name=name))
    fault = _NO_MODEL.fill(name=name)
    near = difflib.get_close_matches(name, models, n=1)
    raise Refused(_NEAR.fill(fault=fault, near=near[0]) if near else fault)


@lru_cache(maxsize=64)
def _schema(model: "type[BaseModel]") -> dict[str, Json]:
    from pydantic import PydanticUserError
    from pydantic.json_schema import GenerateJsonSchema

    class Untitled(GenerateJsonSchema):
        """A field's title only repeats its name, and every call would pay for it."""

        def field_title_should_be_set(self, schema: object) -> bool:
            return False

    try:
        schema = model.model_json_schema(schema_generator=Untitled)
    except PydanticUserError as error:
        cause = error.message.partition("\n")[0].rstrip(".")
        raise Refused(_NO_SCHEMA.fill(name=model.__name__, fault=cause)) from error
    # A model that holds itself is given as a mere reference, and providers want an object.
    if reference := schema.pop("$ref", ""):
        schema |= schema["$defs"][reference.rpartition("/")[2]]
    if fault := schema_fault(schema):
        raise Refused(_NO_SCHEMA.fill(name=model.__name__, fault=fault))
    return schema
