"""Asking the library, and the page of an answer."""

import asyncio
import secrets

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from gatework.api.library_answers import Answer, answer_of, answering_workflow
from gatework.api.runs.start import start_once
from gatework.api.search import MOST_CHARS
from gatework.router.plain_questions import is_plain_question
from gatework.runtime.start.starter import Exists
from gatework.text.verdicts import VERDICTS
from gatework.types import Json, Phrase, Refused, spoken_language
from gatework.types.delays import hearing_delays
from gatework.web.api.request_bodies import Body
from gatework.web.errors import JsonReply
from gatework.web.pages.library_markdown import note_address
from gatework.web.pages.library_searches import searches_of
from gatework.web.render import render
from gatework.web.request_context import Console, Visit

router = APIRouter()

_EMPTY = Phrase("The question is empty. Write one.", "问题是空的。请输入一个问题。")
_CANNOT = Phrase(
    "This answer cannot be followed up or saved now. Ask anew in the Library.",
    "这个回答现在不能追问或保存。请在“资料库”页重新提问。",
)
# Why each question that is being answered is slow, by its run.
_delays: dict[str, str] = {}


class Question(Body):
    """`follows` or `saves` names an answer. With `if_question`, mere words ask nothing."""

    question: str = ""
    follows: str = ""
    saves: str = ""
    if_question: bool = False


@router.post("/library/ask")
async def ask(console: Console, body: Question) -> JsonReply:
    question, home = body.question.strip(), console.home
    if body.if_question and not _is_question(question):
        return JsonReply({"run": None})
    if not (question or body.saves):
        raise Refused(_EMPTY)
    name, workflow = await asyncio.to_thread(answering_workflow, home)
    given: dict[str, Json] = {workflow.triggers.question: question}
    if body.follows or body.saves:
        earlier = await answer_of(home, body.saves or body.follows)
        if not (earlier.can_save if body.saves else earlier.can_follow):
            raise Refused(_CANNOT)
        given = earlier.saving() if body.saves else earlier.follow_up(question)
    inputs = await asyncio.to_thread(console.places.inputs, workflow, given)
    # Saving twice proposes once.
    key = f"save {body.saves} {spoken_language()}" if body.saves else secrets.token_hex(16)
    try:
        run = await start_once(home, name, inputs, key=key, wait=False, language=spoken_language())
    except Exists as found:
        return JsonReply({"run": found.run})
    console.background(_go_on(console, run.id))
    return JsonReply({"run": run.id})


@router.get("/library/answers/{run}")
async def answer(request: Request, console: Console, run: str) -> HTMLResponse:
    shown = await answer_of(console.home, run)
    return render(
        request,
        "library/answer.html",
        answer=shown,
        run=shown.run,
        # Typing the question began a search, and the run waits for that one's index.
        delay=searches_of(console).delay or _delays.get(shown.run.id, ""),
        remarks=_remarks(shown),
        verdicts=VERDICTS,
        note_address=note_address,
    )


def _is_question(words: str) -> bool:
    return len(words) > MOST_CHARS or words.endswith(("?", "？")) or is_plain_question(words)


async def _go_on(console: Visit, run: str) -> None:
    def hear(delay: str) -> None:
        _delays[run] = delay

    try:
        with hearing_delays(hear):
            await console.gatework.go_on(run)
    finally:
        _delays.pop(run, None)


def _remarks(answer: Answer) -> list[str]:
    """Return the summary's last paragraph, which says what limits the answer.

    What was not read has a list of its own, so the summary's first few of those are left out.
    """
    outputs = answer.run.outputs
    lines = [
        line[spoken_language()] if isinstance(line, dict) else str(line)
        for line in outputs.get("summary") or ()
    ]
    while "" in lines:
        lines = lines[lines.index("") + 1 :]
    unread = [one["source"] for one in outputs.get("unread") or ()]
    naming = [n for n, line in enumerate(lines) if n and any(one in line for one in unread)]
    if naming:
        # If it names only some, the next line counts the others.
        del lines[naming[0] : naming[-1] + 1 + (len(unread) > len(naming))]
    return [*lines, *answer.run.remarks]
