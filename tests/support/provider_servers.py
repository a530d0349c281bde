"""Each provider's ways, as a `respond` for `ChatServer`, with the source of each."""

import json
import threading
import time

from gatework.agents import PROVIDERS
from gatework.text import estimate_tokens

from support import provider_errors as errors
from support.chat_server import Reply


def environment(provider, server):
    known = PROVIDERS[provider]
    native = provider in ("anthropic", "google")
    return {known.keys[0]: "a-key", known.address_variable: server.origin if native else server.url}


class MoonshotEntryTier:
    """One call at a time, and three in a `minute`: platform.kimi.ai/docs/pricing/limits."""

    def __init__(self, respond, minute, call_seconds=0.02):
        self.respond, self.minute, self.call_seconds = respond, minute, call_seconds
        self.refusals, self.taken = 0, []
        self._busy = threading.Lock()

    def __call__(self, request):
        if not self._busy.acquire(blocking=False):
            self.refusals += 1
            return errors.KIMI_CONCURRENCY
        try:
            if sum(time.monotonic() - one < self.minute for one in self.taken) >= 3:
                self.refusals += 1
                return errors.KIMI_RPM
            self.taken.append(time.monotonic())
            time.sleep(self.call_seconds)
            return self.respond(request)
        finally:
            self._busy.release()


class Ollama:
    """It queues calls (docs.ollama.com/faq), drops early messages (its server/prompt.go), cuts a
    last one to the context (its llm/llama_server.go), and lists what is loaded
    (docs.ollama.com/api/ps). `read` has the messages that the model saw in each call.
    """

    def __init__(self, respond, context=4096, *, tells=True, call_seconds=0):
        self.respond, self.context, self.tells = respond, context, tells
        self.call_seconds = call_seconds
        self.read, self.waiting, self.longest_queue = [], [], 0
        self._one_at_a_time = threading.Lock()

    def get(self, path):
        assert path == "/api/ps"
        loaded = {"name": "qwen3:latest", "model": "qwen3:latest", "size": 1}
        loaded |= {"context_length": self.context} if self.tells else {}
        return {"models": [loaded] if self.read else []}

    def __call__(self, request):
        self.waiting.append(request)
        self.longest_queue = max(self.longest_queue, len(self.waiting))
        with self._one_at_a_time:
            time.sleep(self.call_seconds)
            self.waiting.remove(request)
        system, *kept = request["messages"]
        while len(kept) > 1 and _tokens([system, *kept]) > self.context:
            del kept[0]
        self.read.append(kept)
        usage = {"prompt_tokens": min(_tokens([system, *kept]), self.context - 1)}
        reply = self.respond(request)
        reply = reply if isinstance(reply, Reply) else Reply(body=reply)
        return Reply(**vars(reply) | {"usage": usage | {"completion_tokens": 5}})


def _tokens(messages):
    """A real tokenizer is a little thriftier than Gatework's estimate."""
    return sum(int(0.9 * estimate_tokens(one["content"] or "")) + 4 for one in messages)


def anthropic(answer):
    """It gives `answer`, as far as the schema that it is sent allows: decoding is constrained.

    See platform.claude.com/docs/en/build-with-claude/structured-outputs.
    """

    def respond(request):
        schema = request.get("output_config", {}).get("format", {}).get("schema")
        text = json.dumps(_within(answer, schema, schema) if schema else answer)
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"]}
        message |= {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}
        return Reply(raw=True, body=message | {"usage": {"input_tokens": 9, "output_tokens": 3}})

    return respond


def _within(value, schema, root):
    if "$ref" in schema:
        schema = root["$defs"][schema["$ref"].rpartition("/")[2]]
    if isinstance(value, list):
        return [_within(item, schema["items"], root) for item in value]
    if not isinstance(value, dict):
        return value
    assert schema["additionalProperties"] is False
    known = schema["properties"]
    return {key: _within(item, known[key], root) for key, item in value.items() if key in known}


def openai_that_always_reasons(request):
    """Tools work only through the Responses API. It calls the first tool, then quotes its result.

    The shapes are those of `Response` in OpenAI's own client, openai/types/responses.
    """
    if not request.path.endswith("/responses"):
        return errors.OPENAI_NO_TOOLS if request.get("tools") else "Hello."
    results = [
        one["output"] for one in request["input"] if one.get("type") == "function_call_output"
    ]
    thought = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
    if results:
        text = {"type": "output_text", "text": results[-1], "annotations": []}
        item = {"type": "message", "id": "msg_1", "role": "assistant", "content": [text]}
    else:
        item = {"type": "function_call", "id": "fc_1", "call_id": "call_1", "arguments": "{}"}
        item["name"] = request["tools"][0]["name"]
    usage = {"input_tokens": 9, "output_tokens": 3, "total_tokens": 12}
    usage |= {"input_tokens_details": {"cached_tokens": 0}}
    usage |= {"output_tokens_details": {"reasoning_tokens": 1}}
    body = {"id": "resp_1", "object": "response", "created_at": 1, "status": "completed"}
    body |= {"model": request["model"], "usage": usage, "parallel_tool_calls": True, "tools": []}
    return Reply(raw=True, body=body | {"output": [thought, item | {"status": "completed"}]})


def qwen_plus(request):
    """It would write 5,000 words, and heeds only `max_tokens`.

    Alibaba's API reference lists `max_completion_tokens` for Qwen3.5-Plus and later.
    """
    words = min(5000, request.get("max_tokens", 5000))
    return Reply(body="word " * words, finish_reason="length" if words < 5000 else "stop")
