"""What requests hold."""

import json
import re
from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field, model_validator

from gatework.types import Language, Phrase, say

Limit = Annotated[int, Query(ge=1, le=1000)]
Wait = Annotated[bool, Query(description="Answer only when the run waits again or ends.")]

_NO_TEXT = re.compile(r"[\ud800-\udfff]|(?<!\\)(?:\\\\)*\\u0000")
_REMOVE = Phrase("remove the NUL or the half of a surrogate pair", "请去掉 NUL 字符或残缺的代理对")


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _is_text(cls, value: Any) -> Any:
        if isinstance(value, dict) and _NO_TEXT.search(
            json.dumps(value, ensure_ascii=False, allow_nan=False)
        ):
            raise ValueError(say(_REMOVE))
        return value


class Start(Body):
    workflow: str = Field(description="The name of an installed workflow.", examples=["notes"])
    inputs: dict[str, Any] = {}
    ask: bool = Field(False, description="Missing inputs become questions.")
    again: bool = Field(False, description="Do the work anew, even if it was done before.")
    language: Language | None = Field(None, description="What the result is to be written in.")
    request: str = Field("", max_length=2000, description="The user's words, kept with the run.")


class Capture(BaseModel):
    """Real pages hold NULs and halves of surrogate pairs, so here those are dropped."""

    model_config = ConfigDict(extra="forbid")

    url: str = Field(description="Where the page was open. It is never fetched.")
    title: str = ""
    html: str
    highlights: list[str] = Field([], max_length=1000, description="What the user selected.")
    comment: str | None = Field(None, description="About the last highlight, or else the page.")


class Shown(Body):
    digest: str = Field("", description="The wait's digest. If given, any other change is refused.")


class Approval(Shown):
    keep: list[str] = Field([], description="Keys of the wait's options to add.")
    relayed: str = Field("", description="The user's own words, if an agent passes them on.")


class Rejection(Shown):
    why: str = Field("", description="With a reason, the proposal is made again.")


class Edit(Shown):
    edit: dict[str, Any] = Field(description="`points` and `category`, or `text`.")


class Outcome(Body):
    happened: bool


class Answer(Body):
    text: str


class Words(Body):
    request: str
    workflow: str | None = Field(None, description="Chooses the workflow, in the router's place.")
    files: list[str] = Field([], max_length=2000, description="Uploads, which it may name.")


class Message(Body):
    agent: str
    text: str
    conversation: str | None = None
