"""A real chat-completions server on loopback, whose answers a test scripts."""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from gatework.text import estimate_tokens

_FIELD = re.compile(r"^([^\n]+):\n(`{3,})(text|json)\n(.*?)\n\2$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Reply:
    """With status 200, `body` is the model's answer; otherwise, or if `raw`, the whole HTTP body.

    A text `body` with an error status is wrapped as the error's message. `usage` is counted from
    the request unless given; `{}` leaves it out. `reasoning` is sent as `reasoning_content`.
    """

    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)
    finish_reason: str = "stop"
    usage: dict | None = None
    raw: bool = False
    calls: tuple = ()
    reasoning: str = ""


def calls(*wanted, text="", reasoning=""):
    """A reply that calls tools, each `(name, arguments)`. Text arguments are sent as written."""
    return Reply(body=text, calls=wanted, reasoning=reasoning, finish_reason="tool_calls")


class Request(dict):
    """A request's parsed body, with its `path` and its `headers` (named in lower case)."""

    def __init__(self, body, path, headers):
        super().__init__(body)
        self.path = path
        self.headers = headers

    @property
    def body(self):
        return dict(self)

    @property
    def system(self):
        return "\n".join(self._said("system", "developer"))

    @property
    def user(self):
        """The first user message, which holds the input."""
        return self._said("user")[0]

    @property
    def schema(self):
        """The answer's schema: from `response_format`, else from the prompt's last line."""
        sent = self.get("response_format", {}).get("json_schema")
        return sent["schema"] if sent else json.loads(self.system.rsplit("\n", 1)[-1])

    @property
    def fields(self):
        return {
            name: text if kind == "text" else json.loads(text)
            for name, _, kind, text in _FIELD.findall(self.user)
        }

    @property
    def tools(self):
        """The names of the tools on offer."""
        return [tool["function"]["name"] for tool in self.get("tools", ())]

    @property
    def results(self):
        """The texts of the tool messages so far."""
        return self._said("tool")

    def field(self, name):
        return self.fields[name]

    def _said(self, *roles):
        return [message["content"] for message in self["messages"] if message["role"] in roles]


class ChatServer:
    """`respond(request)` returns a dict (the JSON answer), a str (raw content) or a `Reply`.

    An exception in `respond` is raised again when the `with` block ends. A GET is answered by
    `respond.get(path)`.
    """

    def __init__(self, respond):
        self.respond = respond
        self.requests = []
        self._errors = []

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.chat = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.origin}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        if self._errors:
            raise self._errors[0]

    def reply_to(self, request):
        self.requests.append(request)
        try:
            reply = self.respond(request)
        except Exception as error:
            self._errors.append(error)
            return Reply(401, f"the test's script failed: {error!r}")
        return reply if isinstance(reply, Reply) else Reply(body=reply)


def in_turn(*replies):
    """Return a `respond` that gives these replies in order, and fails on one call more."""
    left = list(replies)

    def respond(_):
        assert left, "an unexpected call"
        return left.pop(0)

    return respond


def events(*items):
    """Return the body of a server-sent stream. An item's `type` names its event."""
    return "".join(
        (f"event: {item['type']}\n" if isinstance(item, dict) and "type" in item else "")
        + f"data: {_text(item)}\n\n"
        for item in items
    )


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(body, self.path, {k.lower(): v for k, v in self.headers.items()})
        reply = self.server.chat.reply_to(request)
        answer, kind = _payload(request, reply), "application/json"
        if request.get("stream") and reply.status == 200 and not reply.raw:
            answer, kind = events(*_chunks(answer), "[DONE]"), "text/event-stream"
        payload = _text(answer).encode()
        headers = {"Content-Type": kind, "Content-Length": len(payload)}
        try:
            self.send_response(reply.status)
            for name, value in (headers | reply.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(payload)
        except ConnectionError:
            pass  # The client was cancelled or killed, as some tests intend.

    def do_GET(self):
        get = getattr(self.server.chat.respond, "get", None)
        payload = _text(get(self.path) if get else "Not found").encode()
        self.send_response(200 if get else 404)
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass


def _text(value):
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _payload(request, reply):
    if reply.raw:
        return reply.body
    if reply.status != 200:
        return {"error": {"message": reply.body}} if isinstance(reply.body, str) else reply.body
    message = {"role": "assistant", "content": _text(reply.body)}
    if reply.reasoning:
        message["reasoning_content"] = reply.reasoning
    if reply.calls:
        message["content"] = message["content"] or None
        message["tool_calls"] = [
            {
                "id": f"call_{len(request['messages'])}_{index}",
                "type": "function",
                "function": {"name": name, "arguments": _text(arguments)},
            }
            for index, (name, arguments) in enumerate(reply.calls)
        ]
    usage = reply.usage
    if usage is None:
        usage = {
            "prompt_tokens": sum(map(_tokens, request["messages"])),
            "completion_tokens": _tokens(message),
        }
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
        **({"usage": {"total_tokens": sum(usage.values()), **usage}} if usage else {}),
    }


def _tokens(message):
    parts = (message.get("content"), message.get("tool_calls"))
    return sum(estimate_tokens(_text(part)) for part in parts if part)


def _chunks(completion):
    [choice] = completion["choices"]
    message = choice["message"]
    deltas = [{"role": "assistant"}]
    for name in ("reasoning_content", "content"):
        deltas += [{name: piece} for piece in _pieces(message.get(name))]
    for index, call in enumerate(message.get("tool_calls", ())):
        name, arguments = call["function"]["name"], call["function"]["arguments"]
        parts = [call | {"function": {"name": name, "arguments": ""}}]
        parts += [{"function": {"arguments": piece}} for piece in _pieces(arguments)]
        deltas += [{"tool_calls": [{"index": index, **part}]} for part in parts]
    head = {name: completion[name] for name in ("id", "created", "model")}
    head["object"] = "chat.completion.chunk"
    for delta in deltas:
        yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield head | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    if "usage" in completion:
        yield head | {"choices": [], "usage": completion["usage"]}


def _pieces(text):
    """Short enough to split any tag."""
    return re.findall(".{1,5}", text or "", re.DOTALL)
