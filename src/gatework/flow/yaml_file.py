"""A workflow file's YAML."""

from gatework.flow.workflow import InvalidWorkflow, Where
from gatework.types import Json, Problem, say


def read_yaml(text: str, file: str) -> tuple[Json, dict[Where, int]]:
    """Return the file's value and the line of each part, or raise `InvalidWorkflow`."""
    from gatework.store import yaml_text

    try:
        return yaml_text.read(text)
    except yaml_text.BadYaml as error:
        raise InvalidWorkflow([Problem(file, error.line, "bad-yaml", say(error))]) from None
