"""What the user is told of the parts of a request that nothing will act on."""

from collections.abc import Iterable

from gatework.flow import Workflow
from gatework.router import Reading
from gatework.system.programs import as_typed
from gatework.types import SPACE, Phrase, Refused, joined

_QUOTED = Phrase("“{words}”", "“{words}”")
_COMMA = Phrase(", ", "、")
_UNUSED = Phrase("Nothing will act on: {parts}.", "以下内容不会被处理：{parts}。")
_NO_INPUT = Phrase(
    "{name} has no input for {stray}. Leave that out, or write KEY=VALUE with one of: {keys}.",
    "{name} 没有可以接收 {stray} 的输入。请去掉它，或写成 KEY=VALUE，KEY 可选：{keys}。",
)
_WEIGHTY = Phrase(
    "{name} cannot act on {parts}, which could change the result. Say it another way, or write "
    "KEY=VALUE with one of: {keys}.",
    "{name} 无法处理{parts}，而这可能影响结果。请换一种说法，或写成 KEY=VALUE，KEY 可选：{keys}。",
)
_GO_ON = Phrase(
    "Nothing was started. To go on without it, run: {command}",
    "没有启动任何内容。如需忽略它并继续，请运行：{command}",
)
_GIVE_TIME = Phrase(
    'Nothing was started. Add {input}="tomorrow 9am" or another time to the request, or '
    "{input}=now for no delay.",
    "没有启动任何内容。请在请求中加上 {input}=明天上午9点 这样的时间；"
    "如不需要延后，请加上 {input}=now。",
)


def notice(unused: Iterable[str]) -> Phrase:
    return _UNUSED.fill(parts=_listed(unused))


def do_with_yes(request: str, chosen: str | None) -> str:
    return as_typed(
        ["gatework", "do", request, *(["--workflow", chosen] if chosen else []), "--yes"]
    )


def obstacle(
    workflow: Workflow, reading: Reading, request: str, chosen: str | None
) -> tuple[Phrase, str] | None:
    """Return why the run should not just start, and the code. A yes lifts only `needs-yes`."""
    names = {"name": workflow.name, "keys": ", ".join(workflow.inputs)}
    if pairs := [place.written for place in reading.stray if place.key]:
        return _NO_INPUT.fill(stray=", ".join(pairs), **names), Refused.code
    if time := reading.unclear_time:
        return joined([time.cause(), _GIVE_TIME.fill(input=time.input)], SPACE), "needs-input"
    if not reading.weighty:
        return None
    if reading.weighty == [place.written for place in reading.stray]:
        cause = _NO_INPUT.fill(stray=", ".join(reading.weighty), **names)
    else:
        cause = _WEIGHTY.fill(parts=_listed(reading.weighty), **names)
    return joined([cause, _GO_ON.fill(command=do_with_yes(request, chosen))], SPACE), "needs-yes"


def _listed(parts: Iterable[str]) -> Phrase:
    return joined((_QUOTED.fill(words=words) for words in parts), _COMMA)
