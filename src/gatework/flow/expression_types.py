"""What `expressions` and its Jinja `sandbox` share."""

from dataclasses import dataclass

from gatework.types import GateworkError


class BadExpression(GateworkError):
    code = "bad-expression"


@dataclass(frozen=True)
class Reference:
    """A name that an expression reads, and the key that it takes from it ("" if none)."""

    name: str
    key: str = ""
    optional: bool = False


@dataclass(frozen=True)
class KeyPath:
    """A name and all the keys that follow it. With `always`, none may be lacking."""

    keys: tuple[str, ...]
    always: bool
