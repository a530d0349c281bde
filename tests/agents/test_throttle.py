import asyncio
import threading
import time

import pytest

from gatework.agents import Agents, Caller, ModelChoice
from gatework.types import GateworkError, Halt
from gatework.types.delays import hearing_delays

from support import provider_errors as errors
from support import provider_servers as servers
from support.chat_server import ChatServer, Reply

pytestmark = pytest.mark.anyio
RED = {"colour": "red"}


def ask_many(agents, card, model, count):
    how = {"model": model, "caller": Caller("r", "s")}
    asks = (agents.ask(card, {"text": f"Door {n}."}, **how) for n in range(count))
    return asyncio.gather(*asks, return_exceptions=True)


async def test_the_entry_tier_loses_nothing_and_is_not_hammered(agents, environ, card, hurried):
    tier, said = servers.MoonshotEntryTier(lambda _: RED, minute=60 * hurried), []
    with ChatServer(tier) as server, hearing_delays(said.append):
        environ.update(servers.environment("moonshot", server))
        replies = await ask_many(agents, card, ModelChoice("moonshot"), 15)
    assert [reply.output for reply in replies] == [RED] * 15
    assert tier.refusals < 30
    assert any("rate limit" in line for line in said) and said[-1] == ""


class Counting:
    """Takes `most` calls at once. `seen` has how many were under way as each was taken."""

    def __init__(self, most):
        self.most, self.now, self.seen, self.refusals = most, 0, [], 0
        self._lock = threading.Lock()

    def __call__(self, _):
        with self._lock:
            if self.now >= self.most:
                self.refusals += 1
                return errors.KIMI_CONCURRENCY
            self.now += 1
            self.seen.append(self.now)
        time.sleep(0.15)
        with self._lock:
            self.now -= 1
        return RED


async def test_calls_narrow_to_a_limit_and_widen_once_it_is_lifted(agents, card, hurried):
    counting = Counting(1)
    with ChatServer(counting) as server:
        first = await ask_many(agents, card, ModelChoice("one", server.url), 14)
        counting.most, refusals = 99, counting.refusals
        later = await ask_many(agents, card, ModelChoice("two", server.url), 50)
    assert [reply.output for reply in (*first, *later)] == [RED] * 64
    assert refusals <= 14 and max(counting.seen[14:]) > 2


@pytest.mark.parametrize(("headers", "calls"), [({}, 8), ({"Retry-After": "3600"}, 1)])
async def test_a_limit_that_does_not_pass_stops_the_run(ask, hurried, headers, calls):
    with ChatServer(lambda _: Reply(429, "Slow down", headers)) as server:
        with pytest.raises(Halt, match=r"Slow down.*Try again later"):
            await ask(server)
        assert len(server.requests) == calls


@pytest.mark.parametrize(("parallel", "longest"), [("", 1), ("3", 3)])
async def test_ollama_is_sent_what_it_serves_at_once(agents, environ, card, parallel, longest):
    ollama, said = servers.Ollama(lambda _: RED, call_seconds=0.6), []
    with ChatServer(ollama) as server, hearing_delays(said.append):
        environ.update(servers.environment("ollama", server), OLLAMA_NUM_PARALLEL=parallel)
        await ask_many(agents, card, ModelChoice("ollama"), 4)
    assert ollama.longest_queue == longest
    assert any("at a time" in line for line in said)


async def test_calls_in_a_servers_own_queue_do_not_share_a_deadline(db, card):
    agents = Agents(db, {}, model_timeout_seconds=2.5)
    with ChatServer(servers.Ollama(lambda _: RED, call_seconds=0.5)) as server:
        replies = await ask_many(agents, card, ModelChoice("tiny", server.url), 8)
    assert [reply.output for reply in replies] == [RED] * 8


@pytest.mark.parametrize("drips", [False, True])
async def test_a_call_that_never_ends_has_a_deadline_and_a_second_stops_the_run(db, card, drips):
    async def stall(reader, writer):
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n" * drips)
        while not reader.at_eof():
            writer.write(b" " * drips)
            await asyncio.wait([asyncio.ensure_future(asyncio.sleep(0.05))])
            if writer.is_closing():
                return

    agents, said = Agents(db, {}, concurrency=1, model_timeout_seconds=1), []
    server = await asyncio.start_server(stall, "127.0.0.1", 0)
    model = ModelChoice("tiny", f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1")
    with hearing_delays(said.append):
        ended = await ask_many(agents, card, model, 5)
    server.close()
    assert [type(error) for error in ended] == [GateworkError, *[Halt] * 4]
    assert "within 1 s" in str(ended[0]) and "model_timeout_seconds" in str(ended[0])
    assert said == [f"Waiting for {model.label} to answer, for up to 1 s.", ""] * 2
