"""Reading the command line: help, wrong usage, and flags that take several values."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from gatework.cli import help
from gatework.cli.language import choose_language
from gatework.cli.output import Output
from gatework.cli.usage_errors import in_both_languages
from gatework.types import Language, Phrase

_WORDS = "gatework.words"
_USAGE = Phrase(
    "{fault}\nUsage: {usage}   (more: {name} --help)",
    "{fault}\n用法：{usage}   （详见：{name} --help）",
)


class _Helping:
    def get_help(self, ctx: Any) -> str:
        help.show(ctx.command_path, self, _language(ctx))
        return ""


class Command(_Helping, TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _refusing(ctx):
            return super().parse_args(ctx, args)


class Group(_Helping, TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.meta.setdefault(_WORDS, list(args))
        with _refusing(ctx):
            return super().parse_args(ctx, args or ([] if ctx.resilient_parsing else ["--help"]))

    def invoke(self, ctx: Any) -> Any:
        with _refusing(ctx):
            return super().invoke(ctx)


def spreading(flag: str) -> type[Command]:
    """Return a parser that reads `FLAG a b` as `FLAG a FLAG b`. A lone dash is a value."""

    class Spreading(Command):
        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            spread: list[str] = []
            listing = False
            for word in args:
                if word.startswith("-") and word != "-":
                    listing = word.partition("=")[0] == flag
                elif listing and spread[-1] != flag:
                    spread.append(flag)
                spread.append(word)
            return super().parse_args(ctx, spread)

    return Spreading


@contextmanager
def _refusing(ctx: Any) -> Iterator[None]:
    """End wrong usage as any other refusal ends, so with JSON if that was asked for."""
    try:
        yield
    except typer.TyperException as error:
        name, language = ctx.command_path, _language(ctx)
        usage = help.usage(name, ctx.command)
        message = _USAGE.fill(
            fault=in_both_languages(error.format_message()), usage=usage, name=name
        )
        Output("--json" in ctx.meta[_WORDS], language, None).error("usage", message)
        raise typer.Exit(2) from None


def _language(ctx: Any) -> Language:
    """Help and wrong usage come before the flags are parsed, so they are looked for by hand."""
    words = [part for word in ctx.meta[_WORDS] for part in word.split("=", 1)]
    following = dict(pairwise(words))
    return choose_language(following.get("--lang"), following.get("--home"))
