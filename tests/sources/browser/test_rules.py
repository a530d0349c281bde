"""Decisions that need no browser. Nothing here connects anywhere."""

import asyncio
import json

import pytest

from gatework.sources.browser import captions, failures, host_delays
from gatework.sources.failures import NotRead
from gatework.system import addresses

PUBLIC = "93.184.216.34"


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "127.1", "2130706433", "0x7f.0.0.1", "0177.0.0.1", "0", "１２７。0。0。1"),
        *("%31%32%37.0.0.1", "10.0.0.8:8080", "192.168.1.1.", "169.254.1.1", "100.64.0.1"),
        *("[::1]", "[::]", "[::ffff:10.0.0.1]", "[fe80::1]", "[fd00::1]", "[64:ff9b::a00:1]"),
        *("LOCALHOST.", "app.localhost", "printer.local", "intranet", "198.18.0.5"),
        *("example.com@127.0.0.1", "127.0.0.1\\@example.com"),
    ],
)
def test_every_spelling_of_a_private_host_is_private(host):
    assert addresses.is_private(f"http://{host}/a", lambda _: [PUBLIC])


@pytest.mark.parametrize(
    ("answers", "private"),
    [
        ([PUBLIC], False),
        ([], False),
        (["198.18.0.7", "fdfe:dcba:9876::7"], False),
        (["198.18.0.7", "10.0.0.1"], True),
        ([PUBLIC, "127.0.0.1"], True),
        (["fd00::1"], True),
    ],
)
def test_a_name_is_as_private_as_what_it_resolves_to(answers, private):
    assert addresses.is_private("https://example.com/", lambda _: answers) is private


def test_a_public_number_is_public():
    assert not addresses.is_private(f"http://{PUBLIC}/", lambda _: ["127.0.0.1"])


@pytest.mark.parametrize(
    "body",
    [
        "WEBVTT\n\n00:01.500 --> 00:03.000\nIt's tea\n",
        "1\n00:00:01,500 --> 00:00:03,000\nIt's tea\n",
        json.dumps(
            {"events": [{"tStartMs": 0}, {"tStartMs": 1500, "segs": [{"utf8": "It's tea"}]}]}
        ),
        json.dumps({"body": [{"from": 1.5, "to": 3, "content": "It's tea"}]}),
        '<transcript><text start="1.5">It&amp;#39;s tea</text></transcript>',
        '<timedtext><body><p t="1500"><s>It\'s</s><s> tea</s></p></body></timedtext>',
    ],
)
def test_captions_are_found_among_other_responses(body):
    others = ['{"code": 0}', "<p>", "ok", "WEBVTT\n\n00:00.000 --> 00:05.000\na.jpg#xywh=0,0,9,9\n"]

    assert captions.first_track([*others, body]) == [(1.5, "It's tea")]


@pytest.mark.anyio
async def test_two_walls_in_a_row_pause_a_host_until_a_higher_attempt(monkeypatch):
    monkeypatch.setattr(host_delays, "REST_SECONDS", 0)
    host, visited = host_delays.Host(), []

    async def one(kind, attempt):
        async def read():
            visited.append(kind)
            await asyncio.sleep(0)
            if kind == "wall":
                raise failures.Walled("HTTP 403")
            return kind

        try:
            return await host.visit("https://example.com/a", attempt, read)
        except NotRead as failure:
            return failure.code

    async def queue(kinds, attempt=0):
        return " ".join(await asyncio.gather(*(one(kind, attempt) for kind in kinds.split())))

    assert await queue("wall ok wall wall ok") == "blocked ok paused paused paused"
    assert await queue("ok") == "paused"
    assert len(visited) == 4
    assert await queue("wall wall", attempt=1) == "paused paused"
    assert await queue("ok", attempt=1) == "paused"
    assert await queue("ok wall", attempt=2) == "ok blocked"


def test_a_caption_without_a_real_time_is_dropped():
    body = '{"body": [{"from": NaN, "content": "Never"}, {"from": 2, "content": "Tea"}]}'

    assert captions.first_track([body]) == [(2, "Tea")]
