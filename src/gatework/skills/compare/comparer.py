"""Asking the comparer. Nothing that it says is believed here."""

from dataclasses import dataclass, field
from os.path import realpath
from pathlib import Path
from typing import Any

from gatework import LANGUAGE_NAMES, Context, Document, GateworkError, Halt, Phrase, plugin
from gatework.text import estimate_tokens, notation

from .findings import Change, Unread
from .rule_diff import Pair, RuleDiff, pair_up, read

AGENT = "comparer"
# The rest of the context is for what the agent chooses to read.
_SHARE_OF_BUDGET = 0.4
# Not in the card: a changed card would make every waiting run ask again.
# English only: it goes to a model.
_STRUCK = "Words between ~~ are struck out: that version no longer says them."
# English only: it goes to a model.
_REPOINTED = (
    "Code reports this cross-reference itself, so list it neither as changed nor as shared: "
)
# English only: it goes to a model.
_RENUMBERED = "Cross-references that only follow renumbered clauses are no changes. Leave them out."
_STOPPED = Phrase(
    "The agent did not finish, so explanations may be missing; "
    "every changed passage that code found is still listed. {why}",
    "智能体未能完成，说明可能不全；代码找到的变化仍全部列出。{why}",
)


@dataclass(frozen=True)
class Statement:
    """What the agent says. `kind` is a kind of change, "shared" or "answer"."""

    kind: str
    summary: str
    old_quote: str
    new_quote: str


@dataclass(frozen=True)
class Account:
    """The agent's statements, and the `pairs` of files that it read beyond the floor's."""

    model: str = ""
    statements: list[Statement] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    warnings: list[Phrase] = field(default_factory=list)


@plugin("compare.explain")
async def explain(ctx: Context, floor: RuleDiff) -> Account:
    """Have the agent explain the changes. If it fails, only its explanations are lost."""
    so_far = floor.comparison
    if ctx.offline or not floor.pairs or not (so_far.changes or so_far.question):
        return Account()
    locations = {"old": so_far.old_location, "new": so_far.new_location}
    files = {side: Path(one) for side, one in locations.items() if "://" not in one}
    grants = {side: path.parent for side, path in files.items()}
    budget = int(ctx.input_budget(AGENT) * _SHARE_OF_BUDGET)
    input = {
        "language": LANGUAGE_NAMES[so_far.language],
        **({"question": so_far.question} if so_far.question else {}),
        **{side: f"{side}/{path.name}" for side, path in files.items()},
        "changes": listing(floor.pairs[0].changes, budget),
    }
    if so_far.renumbered:
        input["changes"] += f"\n\n{_RENUMBERED}"
    try:
        answer = await ctx.converse(AGENT, input, grants=grants)
    except Halt:
        raise
    except GateworkError as error:
        return Account(ctx.model, warnings=[_STOPPED.fill(why=error)])
    # A guessed name, or a stray file that a search met, is no gap: the floor lists those.
    unread = [
        Unread(one.source.location, one.reason.say(so_far.language))
        for one in answer.unread
        if one.reason and one.code == "outside-grant"
    ]
    return Account(
        ctx.model,
        _statements(answer.output or {}, asked=bool(so_far.question)),
        await _further_pairs(ctx, floor, answer.read, grants),
        unread,
        [_STOPPED.fill(why=answer.missing)] if answer.missing else [],
    )


# English only: it goes to a model.
def listing(changes: list[Change], max_tokens: int) -> str:
    """Number as many changes as fit, in their order, and say how many did not."""
    entries: list[str] = []
    for change in changes:
        sides = (("old", change.old_quote), ("new", change.new_quote))
        lines = [f"{side}: {quote}" for side, quote in sides if quote]
        lines += [_REPOINTED + change.summary] * change.repointed
        entry = "\n".join([f"{len(entries) + 1}. {change.kind}", *lines])
        if (cost := estimate_tokens(entry)) <= max_tokens:
            entries.append(entry)
            max_tokens -= cost
    if left := len(changes) - len(entries):
        entries.append(f"{left} more did not fit here.")
    if any(map(notation.struck, entries)):
        entries.append(_STRUCK)
    return "\n\n".join(entries) or "None in these two files."


def _statements(output: dict[str, Any], *, asked: bool) -> list[Statement]:
    said = list(output.get("changes", ()))
    said += [
        {**one, "kind": "shared", "old_quote": one["quote"], "new_quote": one["quote"]}
        for one in output.get("shared", ())
    ]
    if asked and output.get("answer"):
        said.append({**output["answer"], "kind": "answer"})
    keys = ("kind", "summary", "old_quote", "new_quote")
    statements = (Statement(*((one.get(key) or "").strip() for key in keys)) for one in said)
    return list(dict.fromkeys(statements))


async def _further_pairs(
    ctx: Context, floor: RuleDiff, documents: tuple[Document, ...], grants: dict[str, Path]
) -> list[Pair]:
    """Pair the other files that the agent read, where each version's folder has its own copy."""
    folders = list(dict.fromkeys(folder.resolve() for folder in grants.values()))
    if not folders[1:]:
        return []
    known = {Path(one.location).resolve() for pair in floor.pairs for one in (pair.old, pair.new)}
    paths = {Path(document.location).resolve() for document in documents} - known
    names = {p.relative_to(one) for p in paths for one in folders if p.is_relative_to(one)}
    pairs = []
    for name in sorted(names):
        # Unlike `Path.resolve`, this does not raise at a loop of links.
        if all(Path(realpath(folder / name)).is_relative_to(folder) for folder in folders):
            old, new = [(await read(ctx, str(folder / name))).document for folder in folders]
            if old and new:
                pairs.append(await pair_up(old, new, floor.comparison.language))
    return pairs
