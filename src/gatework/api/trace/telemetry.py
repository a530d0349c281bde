"""Sends a run's spans to an OpenTelemetry collector, named by the standard variables.

Spans are made from the record, so their ids are the same in every process. Those that a collector
has accepted are noted, and the others go when the run next rests.
"""

import asyncio
import json
import logging
import threading
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from gatework.agents import PROVIDERS
from gatework.api.trace.spans import Span, tree_of
from gatework.runtime.home import Home
from gatework.store import Database
from gatework.system.install_command import install_command
from gatework.types import (
    Json,
    Phrase,
    derive_id,
    say,
)

if TYPE_CHECKING:
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import ReadableSpan
    from opentelemetry.sdk.trace.export import SpanExporter

_log = logging.getLogger("gatework")
_BATCH = 512
_BATCH_SECONDS = 2
_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_OPERATIONS = {
    "run": ("invoke_workflow", "gen_ai.workflow.name"),
    "conversation": ("invoke_agent", "gen_ai.agent.name"),
    "turn": ("chat", "gen_ai.request.model"),
    "tool": ("execute_tool", "gen_ai.tool.name"),
}
_NO_EXTRA = Phrase(
    "No spans were sent. To send them: {command}", "没有发送任何 span。如需发送：{command}"
)
_NOT_SENT = Phrase(
    "No spans were sent: {error}. Check the OTEL_* variables.",
    "没有发送任何 span：{error}。请检查 OTEL_* 环境变量。",
)
_NOT_TAKEN = Phrase(
    "The collector took no more spans. Check OTEL_EXPORTER_OTLP_ENDPOINT; "
    "`gatework resume {run}` sends the rest.",
    "收集器不再接收 span。请检查 OTEL_EXPORTER_OTLP_ENDPOINT；"
    "`gatework resume {run}` 会发送其余部分。",
)


def configured(environ: Mapping[str, str]) -> bool:
    named = any(environ.get(f"OTEL_EXPORTER_OTLP_{part}ENDPOINT") for part in ("", "TRACES_"))
    disabled = environ.get("OTEL_SDK_DISABLED", "").lower() == "true"
    return named and not disabled and environ.get("OTEL_TRACES_EXPORTER") != "none"


async def send(home: Home, run: str) -> None:
    """Export a run's new spans, if a collector is named and no other process is doing so."""
    if configured(home.environ):
        with home.db.lock(f"spans-{run}") as held:
            if held:
                await export(home.db, tree_of(home, run), home.environ)


async def export(db: Database, root: Span, environ: Mapping[str, str]) -> None:
    """Send what is new. A collector that is dead or slow costs one warning and a short wait."""
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
    except ImportError:
        _log.warning(say(_NO_EXTRA, command=install_command("otel")))
        return
    rows = db.query("SELECT span FROM exported_spans WHERE run = ?", (root.id,))
    sent = {row["span"] for row in rows}
    paths = list(root.walk())
    # The run's own span goes at its first rest, so each rest leaves a mark of how it stood.
    rest = Span("rest", f"{root.state}#{len(paths)}", "", root.state, root.ended, root.ended)
    paths = [path for path in (*paths, (root, rest)) if path[-1].id not in sent]
    content = environ.get(_CAPTURE, "").lower() in ("true", "span_only", "span_and_event")
    resource = Resource.create()
    if str(resource.attributes["service.name"]).startswith("unknown_service"):
        resource = resource.merge(Resource({"service.name": "gatework"}))
    quiet = logging.getLogger("opentelemetry.exporter")
    if not quiet.handlers:
        quiet.addHandler(logging.NullHandler())
    try:
        exporter = OTLPSpanExporter(timeout=_BATCH_SECONDS / 2)
    except (ValueError, OSError, RuntimeError) as error:
        _log.warning(say(_NOT_SENT, error=error))
        return
    try:
        for start in range(0, len(paths), _BATCH):
            batch = paths[start : start + _BATCH]
            if not await _accepted(
                exporter, [_readable(path, resource, content) for path in batch]
            ):
                _log.warning(say(_NOT_TAKEN, run=root.id))
                return
            with db.transaction():
                for path in batch:
                    db.execute(
                        "INSERT INTO exported_spans (run, span) VALUES (?, ?)"
                        " ON CONFLICT DO NOTHING",
                        (root.id, path[-1].id),
                    )
    finally:
        exporter.shutdown()  # type: ignore[no-untyped-call]


async def _accepted(exporter: "SpanExporter", spans: Sequence["ReadableSpan"]) -> bool:
    # A daemon thread: a name lookup or a trickling reply outlasts the exporter's own time-out.
    results: list[str] = []
    thread = threading.Thread(
        target=lambda: results.append(exporter.export(spans).name), daemon=True
    )
    thread.start()
    await asyncio.to_thread(thread.join, _BATCH_SECONDS)
    return results == ["SUCCESS"]


def _readable(path: Sequence[Span], resource: "Resource", content: bool) -> "ReadableSpan":
    from opentelemetry.sdk.trace import ReadableSpan
    from opentelemetry.sdk.util.instrumentation import InstrumentationScope
    from opentelemetry.trace import SpanContext, SpanKind, Status, StatusCode, TraceFlags

    def context(span: Span) -> SpanContext:
        trace, own = derive_id(path[0].id, length=32), derive_id(path[0].id, span.id, length=16)
        return SpanContext(int(trace, 16), int(own, 16), False, TraceFlags(TraceFlags.SAMPLED))

    span = path[-1]
    name, attributes = _describe(path)
    return ReadableSpan(
        name,
        context(span),
        context(path[-2]) if path[1:] else None,
        resource,
        attributes | (_content(span) if content else {}),
        kind=SpanKind.CLIENT if span.kind == "turn" else SpanKind.INTERNAL,
        status=Status(StatusCode.ERROR if span.state == "failed" else StatusCode.UNSET),
        start_time=int(span.started * 1e9),
        end_time=int(span.ended * 1e9),
        instrumentation_scope=InstrumentationScope("gatework"),
    )


def _describe(path: Sequence[Span]) -> tuple[str, dict[str, Json]]:
    span = path[-1]
    attributes: dict[str, Json] = {"gatework.run": path[0].id, "gatework.state": span.state}
    if span.state == "failed":
        attributes["error.type"] = "_OTHER"
    if span.kind not in _OPERATIONS:
        attributes[f"gatework.{span.kind}"] = span.id
        return f"step {span.name}" if span.kind == "step" else span.kind, attributes
    operation, key = _OPERATIONS[span.kind]
    name = span.name
    if conversations := [one.id for one in path if one.kind == "conversation"]:
        attributes["gen_ai.conversation.id"] = conversations[-1]
    if "model" in span.facts:
        # A label may end in a server's address or a script's path.
        label = span.facts["model"].partition(" ")[0]
        provider, _, model = label.partition(":")
        known = provider in PROVIDERS
        attributes["gen_ai.provider.name"] = provider if known else "_OTHER"
        attributes["gen_ai.request.model"] = model if known and model else label
    if span.kind == "turn":
        name = attributes[key]
        attributes["gatework.cached"] = bool(span.facts["cached_calls"])
        attributes |= {
            f"gen_ai.usage.{n}": span.facts[n] for n in ("input_tokens", "output_tokens")
        }
    return f"{operation} {name}", attributes | {"gen_ai.operation.name": operation, key: name}


def _content(span: Span) -> dict[str, str]:
    said = span.content
    if span.kind == "tool":
        said = {f"gen_ai.tool.call.{name}": value for name, value in said.items()}
    elif span.kind == "turn":
        reason = "tool_call" if said["calls"] else "stop"
        answer = _message("assistant", said["text"], said["calls"]) | {"finish_reason": reason}
        said = {
            "gen_ai.system_instructions": [{"type": "text", "content": said["request"].system}],
            "gen_ai.input.messages": [
                _message(one.role, one.text, [*map(vars, one.calls)], one.call_id)
                for one in said["request"].messages
            ],
            "gen_ai.output.messages": [answer],
        }
    else:
        said = {f"gatework.{name}": value for name, value in said.items() if value}
    return {name: _text(value) for name, value in said.items()}


def _message(role: str, text: str, calls: list[Json], answers: str = "") -> dict[str, Json]:
    parts = [{"type": "text", "content": text}] if text else []
    if answers:
        parts = [{"type": "tool_call_response", "id": answers, "response": text}]
    return {"role": role, "parts": parts + [{"type": "tool_call", **call} for call in calls]}


def _text(value: Json) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode()
