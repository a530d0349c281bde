"""The shape of a workflow file as JSON Schema, for editors. `check` knows more."""

from gatework.flow.parse import COMMON_KEYS, JOINS, STEP_KINDS, TRIGGER_INPUTS, TRIGGER_KEYS
from gatework.flow.workflow import FITS
from gatework.types import Json


# English only: these are the descriptions of a JSON Schema.
def json_schema() -> dict[str, Json]:
    text, count = {"type": "string"}, {"type": "integer", "minimum": 1}
    amount = {"type": "number", "exclusiveMinimum": 0}
    expression = {"type": "string", "pattern": r"\{[{%]"}
    condition = {"anyOf": [{"type": "boolean"}, expression]}
    words = {"type": ["string", "array"], "items": {"type": ["string", "integer"]}}
    arguments = {"type": ["object", "null"]}
    steps = _named({"$ref": "#/definitions/step"}) | {"minProperties": 1}
    computed = _named(
        {
            "if": {"type": "object", "required": ["uses"]},
            "then": _keys({"uses": text, "with": arguments}),
        }
    )
    retry = {"max": count, "delay_seconds": {"type": "number", "minimum": 0}}
    repeat = {"until": condition, "max": count, "at_max": {"enum": ["fail", "continue"]}}
    step = {
        "uses": _says(text, "The plugin to call."),
        "workflow": _says(text, "The workflow to call, by name or file."),
        "with": _says(arguments, "The plugin's arguments, or the workflow's inputs."),
        "needs": _says(words, "Steps to wait for, besides those that expressions name."),
        "join": _says({"enum": list(JOINS)}, "Whether any or all of needs must succeed."),
        "when": _says(condition, "The step is skipped if this is false."),
        "each": _says({"anyOf": [{"type": "array"}, expression]}, "Runs steps for every item."),
        "limit": _says({"anyOf": [count, expression]}, "How many items run at once."),
        "repeat": _says(_keys(repeat, "until", "max"), "Runs steps in rounds."),
        "steps": steps,
        "on_reject": _says(
            _keys({"back_to": text, "max": count}, "back_to"), "Where a rejection goes back to."
        ),
        "retry": _says(_keys(retry, "max"), "Further attempts after a failure."),
        "timeout_seconds": _says(amount, "How long one attempt may take."),
        "owner": _says(text, "The agent that answers for the step, and the only one it may ask."),
        "proposes": _says(words, "The kinds of effect that the step may propose."),
    }
    kinds = [
        {
            "required": [kind, "steps"] if "steps" in keys else [kind],
            "propertyNames": {"enum": [kind, *keys, *COMMON_KEYS]},
        }
        for kind, keys in STEP_KINDS.items()
    ]
    one_input = {
        "type": {"enum": list(FITS)},
        "ask": _says(text, "The question that asks for it."),
        "default": {},
        "required": {"type": "boolean"},
        "description": text,
        "setting": _says(text, "A setting that beats the default."),
        "infer": _says(computed["additionalProperties"], "How to work it out without asking."),
    }
    result = _keys(
        {
            "title": text,
            "file": _says(words, "Files of the run's folder. * stands for any part of a name."),
            "output": _says(text, "The output to show."),
            "when": _says(text, "An output that must hold something."),
            "unless": _says(text, "An output that must be empty or false."),
        }
    ) | {"oneOf": [{"required": ["file", "title"]}, {"required": ["output"]}]}
    budget = {"calls": count, "tokens": count, "dollars": amount, "seconds": amount}
    top = {
        "name": text,
        "description": text,
        "title": _says(text, "A template for the run's topic."),
        "key": _says(text, "A template that names the target, so that it is not done twice."),
        "internal": _says({"type": "boolean"}, "Whether only other code starts it."),
        "needs_model": _says({"type": "boolean"}, "Whether it is refused offline."),
        "triggers": _says(
            {
                "anyOf": [
                    words,
                    _keys(
                        dict.fromkeys(TRIGGER_KEYS, words)
                        | {key: {"type": "string"} for key in TRIGGER_INPUTS}
                        | {key: {"type": "boolean"} for key in ("watch", "lands")}
                        | {"values": _named({"type": "object", "additionalProperties": words})}
                    ),
                ]
            },
            "What asks for this workflow.",
        ),
        "inputs": _named(_keys(one_input) | {"type": ["object", "null"]}),
        "steps": steps,
        "outputs": _says(computed, "The run's results."),
        "gives": _says(_named(text), "What each output holds, for those who call this workflow."),
        "views": _says(computed, "The files in the run's folder."),
        "results": _says({"type": "array", "items": result}, "What a run's page shows, in order."),
        "budget": _says(_keys(budget), "The most that a run may spend."),
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Gatework workflow",
        **_keys(top, "name", "steps"),
        "definitions": {
            "step": _keys(step) | {"anyOf": kinds, "dependencies": {"join": ["needs"]}}
        },
    }


def _keys(properties: Json, *required: str) -> dict[str, Json]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def _named(each: Json) -> dict[str, Json]:
    return {"type": "object", "additionalProperties": each}


def _says(schema: Json, description: str) -> dict[str, Json]:
    return {"description": description, **schema}
