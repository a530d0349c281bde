"""Stores conversations, their turns, tool calls and unanswered calls, and the answer cache."""

from dataclasses import asdict, replace

from gatework.agents.conversations import (
    ConversationRecord,
    ToolRecord,
    TurnRecord,
    TurnRef,
    UnansweredCall,
    Usage,
)
from gatework.agents.messages import Attached, Message, Request, Response, ToolCall, ToolSpec
from gatework.agents.tools import ToolResult, ToolUse
from gatework.store import Database, Row, Values
from gatework.types import Draft, GateworkError, Json, Phrase

_TAKEN = Phrase(
    "Another process has just continued the conversation {id}. Ask again.",
    "另一个进程刚刚继续了对话 {id}。请重新提问。",
)


class Records:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._values = Values(db)

    def conversations(self, run: str, step: str | None = None) -> list[ConversationRecord]:
        where, given = ("run = ?", [run]) if step is None else ("run = ? AND step = ?", [run, step])
        rows = self._db.query(
            f"SELECT * FROM conversations WHERE {where} ORDER BY created, id", given
        )
        return [self._conversation(row) for row in rows]

    def conversation(self, identity: str) -> ConversationRecord | None:
        row = self._db.one("SELECT * FROM conversations WHERE id = ?", (identity,))
        return self._conversation(row) if row else None

    def turns(self, conversation: str) -> list[TurnRecord]:
        rows = self._db.query(
            "SELECT * FROM turns WHERE conversation = ? ORDER BY number", (conversation,)
        )
        return [self._turn(row) for row in rows]

    def cached(self, request_hash: str) -> tuple[Response, int] | None:
        """Return the response, at no cost, and the tokens that it counts for."""
        # In one transaction, so that pruning cannot come between the row and its blobs.
        with self._db.transaction():
            query = "SELECT * FROM cached_answers WHERE request_hash = ?"
            if (row := self._db.one(query, (request_hash,))) is None:
                return None
            response = _response(self._values.load(row["response"]))
        free = replace(response, input_tokens=0, output_tokens=0, duration_ms=0)
        return free, row["counted_tokens"]

    def add_turn(self, turn_ref: TurnRef, turn: TurnRecord, *, cache: bool) -> None:
        """Record a turn. With `cache`, its response enters the cache in the same transaction."""
        caller, dump = turn_ref.caller, self._values.dump
        with self._db.transaction():
            self._db.execute(
                "INSERT INTO conversations (id, run, step, name, agent, parent, parent_turn, "
                "created) VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                (
                    *(turn_ref.conversation, caller.run, caller.step, caller.name, turn_ref.agent),
                    *(caller.parent, caller.parent_turn, turn.created),
                ),
            )
            response = dump(asdict(turn.response))
            added = self._db.execute(
                "INSERT INTO turns (conversation, number, question, words, model, request_hash, "
                "request, response, outcome, cached, input_tokens, output_tokens, counted_tokens, "
                "created) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                (
                    *(
                        turn_ref.conversation,
                        turn.number,
                        turn.question,
                        dump(turn.words),
                        turn.model,
                    ),
                    *(turn.request_hash, dump(asdict(turn.request)), response, turn.outcome),
                    *(int(turn.cached), turn.input_tokens, turn.output_tokens),
                    *(turn.counted_tokens, turn.created),
                ),
            )
            if not added:
                raise _taken(turn_ref.conversation)
            self._forget_open_call(turn_ref.conversation, turn.number)
            if cache:
                self._db.execute(
                    "INSERT INTO cached_answers (request_hash, response, counted_tokens, created) "
                    "VALUES (?, ?, ?, ?) ON CONFLICT (request_hash) DO UPDATE SET "
                    "response = excluded.response, counted_tokens = excluded.counted_tokens, "
                    "created = excluded.created",
                    (turn.request_hash, response, turn.counted_tokens, turn.created),
                )

    def add_call(self, use: ToolUse, call: ToolRecord) -> None:
        with self._db.transaction():
            result = self._values.dump(asdict(call.result))
            if not self._db.execute(
                "INSERT INTO tool_calls (conversation, turn, position, result, duration_ms, "
                "created) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                (use.conversation, use.turn, use.index, result, call.duration_ms, call.created),
            ):
                raise _taken(use.conversation)

    def keep_unanswered(self, call: UnansweredCall, request: Request) -> None:
        """Record how a call stands, in the place of how it stood while under way."""
        with self._db.transaction():
            self._forget_open_call(call.conversation, call.turn)
            self._db.execute(
                "INSERT INTO unanswered_calls (conversation, turn, run, step, agent, model, "
                "request, reason, started, ended) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
                "ON CONFLICT DO NOTHING",
                (
                    *(call.conversation, call.turn, call.run, call.step, call.agent, call.model),
                    *(self._values.dump(asdict(one)) for one in (request, call.reason)),
                    *(call.started, call.ended),
                ),
            )

    def unanswered(self, run: str) -> list[UnansweredCall]:
        """Return the run's calls that are slow or brought no answer, oldest first."""
        rows = self._db.query(
            "SELECT conversation, turn, run, step, agent, model, reason, started, ended "
            "FROM unanswered_calls WHERE run = ? ORDER BY started",
            (run,),
        )
        for row in rows:
            row["reason"] = Phrase(**self._values.load(row["reason"]))
        return [UnansweredCall(**row) for row in rows]

    def unanswered_request(self, call: UnansweredCall) -> Request | None:
        """Return what such a call asked, unless it has been answered meanwhile."""
        row = self._db.one(
            "SELECT request FROM unanswered_calls "
            "WHERE conversation = ? AND turn = ? AND started = ?",
            (call.conversation, call.turn, call.started),
        )
        return _request(self._values.load(row["request"])) if row else None

    def usage(self, run: str) -> Usage:
        (row,) = self._db.query(
            "SELECT SUM(1 - cached) AS model_calls, SUM(cached) AS cached_calls, "
            "SUM(input_tokens) AS input_tokens, SUM(output_tokens) AS output_tokens "
            "FROM turns JOIN conversations ON conversations.id = turns.conversation WHERE run = ?",
            (run,),
        )
        return Usage(**{name: total or 0 for name, total in row.items()})

    def _forget_open_call(self, conversation: str, turn: int) -> None:
        self._db.execute(
            "DELETE FROM unanswered_calls WHERE conversation = ? AND turn = ? AND ended = 0",
            (conversation, turn),
        )

    def _conversation(self, row: Row) -> ConversationRecord:
        turns = tuple(self.turns(row["id"]))
        del row["name"]
        return ConversationRecord(**row, model=turns[-1].model, turns=turns)

    def _turn(self, row: Row) -> TurnRecord:
        load = self._values.load
        response = _response(load(row["response"]))
        finished = self._db.query(
            "SELECT * FROM tool_calls WHERE conversation = ? AND turn = ? ORDER BY position",
            (row["conversation"], row["number"]),
        )
        calls = tuple(
            ToolRecord(
                turn=row["number"],
                name=call.name,
                arguments=call.arguments,
                result=_result(load(done["result"])),
                duration_ms=done["duration_ms"],
                created=done["created"],
            )
            for call, done in zip(response.calls, finished, strict=False)
        )
        return TurnRecord(
            number=row["number"],
            question=row["question"],
            words=load(row["words"]),
            model=row["model"],
            request_hash=row["request_hash"],
            request=_request(load(row["request"])),
            response=response,
            outcome=row["outcome"],
            cached=bool(row["cached"]),
            counted_tokens=row["counted_tokens"],
            created=row["created"],
            calls=calls,
        )


def _taken(conversation: str) -> GateworkError:
    return GateworkError(_TAKEN.fill(id=conversation), code="busy")


def _with_calls(fields: dict[str, Json]) -> dict[str, Json]:
    return fields | {"calls": tuple(ToolCall(**call) for call in fields["calls"])}


def _response(fields: Json) -> Response:
    return Response(**_with_calls(fields))


def _message(fields: Json) -> Message:
    pictures = tuple(Attached(**picture) for picture in fields.get("pictures", ()))
    known: Json = _with_calls(fields) | {"pictures": pictures}
    return Message(**known)


def _request(fields: Json) -> Request:
    messages = tuple(_message(message) for message in fields["messages"])
    tools = tuple(ToolSpec(**tool) for tool in fields["tools"])
    return Request(**fields | {"messages": messages, "tools": tools})


def _result(fields: Json) -> ToolResult:
    drafts = (Draft(**draft | {"remarks": tuple(draft["remarks"])}) for draft in fields["drafts"])
    return ToolResult(**fields | {"drafts": tuple(drafts)})
