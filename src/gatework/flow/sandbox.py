"""Jinja, confined to JSON values. Imported only when an expression needs it."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

from jinja2 import (
    ChainableUndefined,
    StrictUndefined,
    TemplateSyntaxError,
    Undefined,
    UndefinedError,
    meta,
    nodes,
    pass_context,
)
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment, safe_range

from gatework.flow import sandbox_messages as messages
from gatework.flow.expression_types import BadExpression, KeyPath, Reference
from gatework.flow.workflow import suggest
from gatework.text import sentences
from gatework.types import SPACE, GateworkError, Json, Phrase, joined, say

_LONE = re.compile(r"\s*\{\{-?(.*?)-?\}\}\s*", re.DOTALL)
_LINE_MARK = re.compile(r"^[ \t]*(?:(?:[-*+•>]|#{1,6}|\d{1,3}[.)])[ \t]+|\d{1,3}、)+", re.MULTILINE)
_MOST_BITS, _MOST_REPEATED = 4096, 10_000_000


class _Missing(ChainableUndefined, StrictUndefined):
    """An error wherever it is used, except that `a.b.c | default(...)` reaches its default."""

    __slots__ = ()


class _KeysOnly(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**"})

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if _is_enormous(operator, left, right):
            raise GateworkError(messages.TOO_LARGE.fill(operator=operator))
        return super().call_binop(context, operator, left, right)

    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, LoopContext):
            return super().getattr(obj, attribute)
        return self.getitem(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        try:
            return obj[argument]
        except (TypeError, LookupError):
            hint = messages.NO_KEY.fill(key=argument)
            if isinstance(obj, Mapping) and obj:
                hint = joined([hint, suggest(str(argument), map(str, obj))], SPACE)
            return self.undefined(hint=say(hint))


def _is_enormous(operator: str, left: Any, right: Any) -> bool:
    """One such operation would hold up every run in the process, and no timeout could end it."""
    if operator == "**":
        whole = isinstance(left, int) and isinstance(right, int)
        return whole and (left.bit_length() - 1) * right > _MOST_BITS
    return any(
        isinstance(part, str | list | tuple)
        and isinstance(times, int)
        and len(part) * times > _MOST_REPEATED
        for part, times in ((left, right), (right, left))
    )


@pass_context
def _as_text(_: Context, value: Any) -> Any:
    if isinstance(value, dict | list):
        return json.dumps(_plain(value), ensure_ascii=False)
    return "" if value is None else value


def _sentences(value: Any) -> list[str]:
    """Split text into its sentences, without the marks of lists and headings."""
    if isinstance(text := _plain(value), list):
        return [one for part in text for one in _sentences(part)]
    text = _LINE_MARK.sub("", text)
    found = (text[start:end] for start, end in sentences(text))
    return [one for one in found if any(map(str.isalnum, one))]


@cache
def _environment(partial: bool) -> _KeysOnly:
    environment = _KeysOnly(
        undefined=ChainableUndefined if partial else _Missing,
        keep_trailing_newline=True,
        # Unoptimized, and with a `finalize` that needs the context, a check computes nothing.
        optimized=False,
        finalize=_as_text,
    )
    environment.globals = {"range": safe_range}
    # A view or a step's arguments must come out the same when they are computed again.
    del environment.filters["random"]
    environment.filters["sentences"] = _sentences
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    return environment


@lru_cache(maxsize=1024)
def _compile(template: str, partial: bool) -> Callable[[Mapping[str, Json]], Any]:
    environment = _environment(partial)
    match = _LONE.fullmatch(template)
    if match and sum(kind.endswith("_begin") for _, kind, _ in environment.lex(template)) == 1:
        return environment.compile_expression(match[1], undefined_to_none=False)
    return environment.from_string(template).render


def evaluate(template: str, scope: Mapping[str, Json], *, partial: bool) -> Json:
    try:
        return _plain(_compile(template, partial)(scope))
    except Exception as error:
        # What is not there yet is None, and most operations on None raise a TypeError.
        if partial and isinstance(error, UndefinedError | TypeError):
            return None
        cause = error if isinstance(error, GateworkError) else _sentence(str(error))
        raise BadExpression(messages.FAILED.fill(template=_brief(template), cause=cause)) from error


def _plain(value: Any) -> Json:
    if isinstance(value, Undefined):
        if isinstance(value, _Missing):
            value._fail_with_undefined_error()
        return None
    if value is None or isinstance(value, int) or (type(value) is float and math.isfinite(value)):
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Mapping):
        if any(isinstance(key, tuple | range | Undefined) for key in value):
            raise GateworkError(messages.KEY_NOT_TEXT)
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, Iterable):
        return [_plain(part) for part in value]
    raise GateworkError(messages.NOT_JSON)


def references(template: str) -> tuple[Reference, ...]:
    try:
        return _references(template)
    except TemplateSyntaxError as error:
        cause = _sentence(error.message or "")
    except RecursionError:
        cause = messages.TOO_DEEP
    except (SyntaxError, ValueError) as error:
        cause = _sentence(error.args[0])
    raise _invalid(template, cause)


def _invalid(template: str, cause: Phrase) -> BadExpression:
    return BadExpression(messages.INVALID.fill(template=_brief(template), cause=cause))


def _references(template: str) -> tuple[Reference, ...]:
    environment = _environment(False)
    tree = environment.parse(template)
    # Jinja itself lets an unknown name pass inside a condition, until that branch is taken.
    for used in tree.find_all((nodes.Filter, nodes.Test)):
        known = environment.filters if isinstance(used, nodes.Filter) else environment.tests
        if used.name not in known:
            unknown = messages.NO_FILTER if isinstance(used, nodes.Filter) else messages.NO_TEST
            raise _invalid(template, unknown.fill(name=used.name, remedy=suggest(used.name, known)))
    if any(tree.find_all((nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends))):
        raise _invalid(template, messages.LOADS_TEMPLATES)
    # As `meta.find_undeclared_variables`, which would first compute every constant part.
    tracker = meta.TrackingCodeGenerator(environment)
    tracker.optimizer = None
    tracker.visit(tree)
    if "{%" in template:
        # Python refuses some statements that Jinja accepts.
        _compile(template, False)
    for call in tree.find_all(nodes.Call):
        if isinstance(call.node, nodes.Getattr):
            raise BadExpression(
                messages.CALLS_METHOD.fill(template=_brief(template), method=call.node.attr)
            )
    tested = {
        reference.name
        for test in tree.find_all(nodes.Test)
        if test.name in ("defined", "undefined")
        for reference in _reads(test.node, optional=True)
    }
    return tuple(
        Reference(found.name, found.key, found.optional or found.name in tested)
        for found in _reads(tree, optional=False)
        if found.name in tracker.undeclared_identifiers
    )


def _reads(node: nodes.Node, *, optional: bool) -> Iterator[Reference]:
    if isinstance(node, nodes.Name):
        yield Reference(node.name, "", optional)
    elif isinstance(node, nodes.Getattr) and isinstance(node.node, nodes.Name):
        yield Reference(node.node.name, node.attr, optional)
    else:
        # `a.x | default(b.x)` joins two branches, either of which may be missing.
        optional = optional or (isinstance(node, nodes.Filter) and node.name in ("default", "d"))
        for child in node.iter_child_nodes():
            yield from _reads(child, optional=optional)


def key_paths(template: str) -> tuple[KeyPath, ...]:
    tree = _environment(False).parse(template)
    own = {name.name for name in tree.find_all(nodes.Name) if name.ctx != "load"}
    printed = [one for part in tree.body if isinstance(part, nodes.Output) for one in part.nodes]
    found = []
    for last in tree.find_all(nodes.Getattr):
        node: nodes.Node = last
        keys: list[str] = []
        while isinstance(node, nodes.Getattr):
            keys.insert(0, node.attr)
            node = node.node
        if isinstance(node, nodes.Name) and node.name not in own:
            found.append(KeyPath((node.name, *keys), any(last is one for one in printed)))
    return tuple(found)


def _brief(template: str) -> str:
    text = " ".join(template.split())
    return text if len(text) <= 80 else f"{text[:77]}..."


def _sentence(text: str) -> Phrase:
    """End what Jinja or Python said with a full stop, unless it has one."""
    ended = text.endswith((".", "?", "。", "？"))
    return Phrase(text, text) if ended else Phrase(f"{text}.", f"{text}。")
