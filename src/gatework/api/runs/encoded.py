"""JSON as the bytes of a response."""

import json
from dataclasses import replace

from pydantic_core import PydanticSerializationError, to_json

from gatework.api.runs.summary import describe, receipt
from gatework.runtime.home import Home
from gatework.types import GateworkError, Json


def encoded(value: Json) -> bytes:
    """A large run is megabytes, which the standard library encodes several times as slowly."""
    try:
        return to_json(value)
    except (PydanticSerializationError, UnicodeEncodeError):
        # A file's name need not be valid Unicode.
        return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")


def as_listed(home: Home, run: str) -> bytes:
    """One run whose outputs cannot be computed must not hide the others."""
    try:
        return encoded(describe(home, home.find_run(run)).as_json())
    except GateworkError as error:
        return encoded(replace(receipt(home, run), error=str(error)).as_json())
