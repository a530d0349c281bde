"""JSON values, and ids made from them."""

import hashlib
import json
from typing import Any, TypeAlias

# Shapes are checked where values enter (plugin arguments, model answers), not by the type checker.
Json: TypeAlias = Any


def derive_id(*parts: Json, length: int = 12) -> str:
    """Return an id that is the same for the same parts, in any process."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:length]
