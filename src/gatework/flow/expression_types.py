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
