"""Who may approve, and through which face."""

from gatework.effects import Decider
from gatework.plugins.run_settings import RunSettings
from gatework.runtime.home import Home
from gatework.runtime.start.gate import may_approve
from gatework.types import Phrase, Refused

_NOT_REVIEWER = Phrase(
    "Only {names} may approve this, and you are {person}. Ask them to `gatework review {run}`.",
    "只有 {names} 可以批准，而你是 {person}。请对方运行 `gatework review {run}`。",
)
_NOT_IN_PERSON = Phrase(
    "The setting relayed_approval is false, so only the user can approve, at a terminal or in "
    "the console: `gatework review {run}`.",
    "relayed_approval 设置为 false，因此只能由用户本人在终端或控制台中批准：`gatework review "
    "{run}`。",
)
_NEEDS_RELAYED = Phrase(
    "Approving is the user's decision. Show them `gatework review {run} --full`, and if they "
    'agree, add --relayed "their own words". (A command in a pipe counts as an agent\'s.)',
    "是否批准应由用户决定。请向用户展示 `gatework review {run} --full`，对方同意后加上 "
    '--relayed "用户的原话"。（经过管道的命令会被视为智能体发出的。）',
)


def check_approver(home: Home, by: Decider, run: str) -> None:
    """A host holds the user's shell, so it must say on whose word it approves."""
    start = home.starts.get(run)
    if start and not may_approve(by.person, start.reviewers):
        names = ", ".join(start.reviewers)
        message = _NOT_REVIEWER.fill(names=names, person=by.person, run=run)
        raise Refused(message, code="not-reviewer")
    in_person = by.terminal or by.face == "console"
    if not home.settings.relayed_approval and (by.relayed or not in_person):
        raise Refused(_NOT_IN_PERSON.fill(run=run), code="not-in-person")
    # An MCP client asks the user itself, past its model.
    if in_person or by.face == "mcp" or by.relayed.strip():
        return
    # What is restored may have outlived its run.
    record = home.runs.get(run)
    model = RunSettings.from_json(record.settings).model.name if record else home.settings.model
    if model == "host":
        raise Refused(_NEEDS_RELAYED.fill(run=run), code="needs-relayed")
