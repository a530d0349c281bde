"""Finds the answer in what a model wrote, and checks it."""

import json
import math
import re
from dataclasses import dataclass

from gatework.agents.messages import Response
from gatework.agents.schemas import faults
from gatework.types import Json

_LANDMARK = re.compile(r"<think>.*?(?:</think>|\Z)|</think>|\{", re.DOTALL)
# Each costs a pass over the text so far, as the decoder works out its line number.
_MOST_FALSE_STARTS = 1000
_UNFINISHED = {
    "length": "it was cut off at the length limit, so it must be shorter",
    "filtered": "the provider's content filter stopped it",
    "cut": "the server dropped part of the prompt",
}


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a JSON number")
    return number


# Not strict: models put real line breaks in quotes.
DECODER = json.JSONDecoder(strict=False, parse_float=_finite, parse_constant=_finite)


@dataclass(frozen=True)
class ParsedAnswer:
    """A valid `output`, or the `fault` that says what to mend."""

    output: Json = None
    fault: str = ""


def read_answer(response: Response, schema: dict[str, Json]) -> ParsedAnswer:
    """Take the last valid JSON object outside the model's thinking. Unfinished is never valid.

    With an empty schema, the answer is the text.
    """
    if response.finish != "stop":
        return ParsedAnswer(fault=_UNFINISHED[response.finish])
    if not schema:
        text = response.text.strip()
        return ParsedAnswer(text) if text else ParsedAnswer(fault="it is empty")
    longest, fault = 0, "it holds no JSON object"
    for chars, found in reversed(_objects(response.text)):
        wrong = found.fault or "; ".join(faults(found.output, schema))
        if not wrong:
            return found
        if chars > longest:
            longest, fault = chars, wrong
    return ParsedAnswer(fault=fault)


def _objects(text: str) -> list[tuple[int, ParsedAnswer]]:
    """Return each attempt at an object, with its length. Tags inside its strings are only text."""
    found: list[tuple[int, ParsedAnswer]] = []
    position = false_starts = 0
    hopeless = [(len(text), ParsedAnswer(fault="it is not valid JSON"))]
    while landmark := _LANDMARK.search(text, position):
        start, position = landmark.span()
        if landmark[0] == "</think>":
            # Some chat templates put the opening tag in the prompt.
            found.clear()
        elif landmark[0] == "{":
            try:
                value, position = DECODER.raw_decode(text, start)
                reading = ParsedAnswer(value)
            except json.JSONDecodeError as error:
                if (false_starts := false_starts + 1) > _MOST_FALSE_STARTS:
                    return hopeless
                position = max(position, error.pos)
                near = text[max(start, position - 20) : position + 20]
                reading = ParsedAnswer(fault=f"it is not valid JSON ({error.msg}, near {near!r})")
            except (ValueError, RecursionError):
                return hopeless
            found.append((position - start, reading))
    return found
