"""Secrets: named in a workflow, read from the environment when used, and masked in what returns."""

import json
from base64 import b64encode
from collections.abc import Mapping
from typing import TypeAlias
from urllib.parse import quote, quote_plus

from gatework.plugins.effect_kinds.recorded_call import NotDone
from gatework.types import Json, Phrase, Refused

# Each value is text, or `{"secret": NAME}` with an optional `"prefix"`.
Fields: TypeAlias = Mapping[str, Json]
_NEITHER = Phrase(
    "{name} is neither text nor a secret. Write {{secret: NAME}}, or text.",
    "{name} 既不是文本也不是密钥。请写成 {{secret: NAME}} 或文本。",
)
_NOT_WRITTEN = Phrase(
    "The secret for {name} is named by an expression. Write it out in the step.",
    "{name} 所用密钥的名称来自表达式。请在步骤中直接写出。",
)
NOT_SET = Phrase(
    "The secret {name} is not set. Set that environment variable.",
    "密钥 {name} 未设置。请设置该环境变量。",
)


def checked(fields: Fields, written: list[Json]) -> dict[str, Json]:
    """Return `fields` as text and secrets. Only the workflow's own text may name a secret."""
    for name, value in fields.items():
        if isinstance(value, str | int | float):
            continue
        if not (
            isinstance(value, dict)
            and value.keys() - {"prefix"} == {"secret"}
            and all(isinstance(part, str) for part in value.values())
        ):
            raise Refused(_NEITHER.fill(name=name))
        if not any(isinstance(one, dict) and one.get(name) == value for one in written):
            raise Refused(_NOT_WRITTEN.fill(name=name), code="not-written")
    return {name: one if isinstance(one, dict) else str(one) for name, one in fields.items()}


def names_in(fields: Fields) -> set[str]:
    return {value["secret"] for value in fields.values() if isinstance(value, dict)}


def shown(fields: Fields) -> dict[str, str]:
    return _filled(fields, {name: _placeholder(name) for name in names_in(fields)})


class Secrets:
    """The values behind `fields`. Keep one no longer than the call that needs it."""

    def __init__(self, fields: Fields, environ: Mapping[str, str]) -> None:
        values = {name: environ.get(name, "").strip() for name in sorted(names_in(fields))}
        for name, value in values.items():
            if not value:
                raise NotDone(NOT_SET.fill(name=name))
        self.revealed = _filled(fields, values)
        forms = {form: name for name, value in values.items() for form in _forms(value)}
        self._forms = sorted(forms.items(), key=lambda pair: -len(pair[0]))

    def mask(self, text: str, *, cut: bool = False) -> str:
        """Put placeholders for the values. Text that was `cut` may end in part of one."""
        for form, name in self._forms:
            text = text.replace(form, _placeholder(name))
        return text[: -len(self._forms[0][0])] if cut and self._forms else text

    def mask_json(self, value: Json) -> Json:
        if isinstance(value, dict):
            return {self.mask(key): self.mask_json(part) for key, part in value.items()}
        if isinstance(value, list):
            return [self.mask_json(part) for part in value]
        return self.mask(value) if isinstance(value, str) else value


def _forms(value: str) -> set[str]:
    raw, escaped = value.encode(errors="replace"), json.dumps(value)[1:-1]
    in_links = {quote(raw), quote(raw, safe=""), quote_plus(raw)}
    in_text = {value, value.replace("\n", "\r\n"), repr(value)[1:-1]}
    in_json = {escaped, escaped.replace("/", "\\/")}
    return {*in_text, *in_json, *in_links, b64encode(raw).decode().rstrip("=")}


def _placeholder(name: str) -> str:
    return f"[secret {name}]"


def _filled(fields: Fields, values: Mapping[str, str]) -> dict[str, str]:
    return {
        name: one.get("prefix", "") + values[one["secret"]] if isinstance(one, dict) else one
        for name, one in fields.items()
    }
