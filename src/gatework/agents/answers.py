"""Finds the answer in what a model wrote, and checks it."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from gatework.agents.messages import Response
from gatework.agents.schemas import complaints, faults
from gatework.types import Json, Phrase, joined

_LANDMARK = re.compile(r"<think>.*?(?:</think>|\Z)|</think>|\{", re.DOTALL)
# Each costs a pass over the text so far, as the decoder works out its line number.
_MOST_FALSE_STARTS = 1000
# A model is sent the English of these, and its answers are cached by what it was sent.
_UNFINISHED = {
    "length": Phrase(
        "it was cut off at the length limit, so it must be shorter",
        "回答达到长度上限而被截断，需要写得更短",
    ),
    "filtered": Phrase("the provider's content filter stopped it", "回答被服务商的内容过滤拦截"),
    "cut": Phrase("the server dropped part of the prompt", "服务器丢弃了部分提示词"),
    "late": Phrase("it did not come in time", "没有在时限内完成"),
}
EMPTY = Phrase("it is empty", "内容为空")
_NO_OBJECT = Phrase("it holds no JSON object", "其中没有 JSON 对象")
_NOT_JSON = Phrase("it is not valid JSON", "不是有效的 JSON")
_NOT_JSON_NEAR = Phrase(
    "it is not valid JSON ({cause}, near {near!r})",
    "不是有效的 JSON（{cause}，位于 {near!r} 附近）",
)


# English only: the one caller that shows this error shows it to a model.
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
    fault: Phrase | None = None


def read_answer(
    response: Response, schema: dict[str, Json], validate: Callable[[Json], object] | None = None
) -> ParsedAnswer:
    """Take the last valid JSON object outside the model's thinking. Unfinished is never valid.

    With an empty schema, the answer is the text. `validate` is asked once the schema is met.
    """
    if response.finish != "stop":
        return ParsedAnswer(fault=_UNFINISHED[response.finish])
    if not schema:
        text = response.text.strip()
        return ParsedAnswer(text) if text else ParsedAnswer(fault=EMPTY)
    longest, fault = 0, _NO_OBJECT
    for chars, found in reversed(_objects(response.text)):
        wrong = found.fault or joined(faults(found.output, schema))
        if validate and not wrong.en:
            wrong = joined(complaints(found.output, validate))
        if not wrong.en:
            return found
        if chars > longest:
            longest, fault = chars, wrong
    return ParsedAnswer(fault=fault)


def _objects(text: str) -> list[tuple[int, ParsedAnswer]]:
    """Return each attempt at an object, with its length. Tags inside its strings are only text."""
    found: list[tuple[int, ParsedAnswer]] = []
    position = false_starts = 0
    hopeless = [(len(text), ParsedAnswer(fault=_NOT_JSON))]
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
                reading = ParsedAnswer(fault=_NOT_JSON_NEAR.fill(cause=error.msg, near=near))
            except (ValueError, RecursionError):
                return hopeless
            found.append((position - start, reading))
    return found
