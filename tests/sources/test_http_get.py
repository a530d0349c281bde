import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gatework import GateworkError
from gatework.sources.http_get import Fetcher, servers_in
from gatework.types import speaking

pytestmark = pytest.mark.anyio


class Feeds(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        path, _, to = self.path.partition("?")
        status = {"/feed": 200, "/moved": 302, "/loop": 302}.get(path, 404)
        self.send_response(304 if self.headers["If-None-Match"] == '"1"' else status)
        self.send_header("Location", to or "/loop")
        self.send_header("Content-Type", "application/RSS+xml; charset=utf-8")
        if not self.headers["If-None-Match"]:
            self.send_header("ETag", '"1"')
        self.end_headers()
        if not self.headers["If-None-Match"]:
            self.wfile.write(b"<rss/>")

    def log_message(self, *_):
        pass


@pytest.fixture
def start():
    with ExitStack() as stack:

        def start():
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Feeds))
            server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield start


async def test_a_server_in_the_settings_is_fetched_and_then_asked_whether_it_changed(start):
    url = start().url
    fetcher = Fetcher(servers_in({"feeds": [f"{url}/moved", "notes.xml", 3]}))

    got = await fetcher.get(f"{url}/moved?/feed")
    assert (got.content, got.media_type, got.url) == (
        b"<rss/>",
        "application/rss+xml",
        f"{url}/feed",
    )
    again = await fetcher.get(got.url, etag=got.etag)
    assert (again.status, again.content, again.etag) == (304, b"", '"1"')


async def test_a_private_server_that_nobody_named_gets_no_request(start):
    named, other = start(), start()
    for url in (f"{other.url}/feed", f"{named.url}/moved?{other.url}/feed"):
        with pytest.raises(GateworkError) as refusal:
            await Fetcher(servers_in(named.url)).get(url)
        assert refusal.value.code == "private"
    assert other.asked == []


@pytest.mark.parametrize(
    ("path", "code"),
    [("/gone", "bad-status"), ("/loop", "redirects"), ("/feed", "too-large")],
)
async def test_a_failure_says_why_in_the_users_language(start, path, code):
    with speaking("zh"), pytest.raises(GateworkError, match="请") as failure:
        await Fetcher(allow_private=True, most_bytes=3).get(start().url + path)
    assert failure.value.code == code


@pytest.mark.parametrize("named", [True, False])
def test_a_step_reaches_a_private_server_that_its_skills_settings_name(
    start, opened, tmp_path, named
):
    url, skill = f"{start().url}/feed", tmp_path / "home" / "skills" / "desk"
    (skill / "workflows").mkdir(parents=True)
    files = {
        "plugins.py": "from gatework import plugin\n@plugin('desk.get')\n"
        f"async def get(ctx): return (await ctx.fetch({url!r})).status",
        "workflows/get.yaml": "name: get\nsteps: {get: {uses: desk.get}}",
        "../../gatework.toml": f"[skills.{'desk' if named else 'other'}]\nfeeds = [{url!r}]",
    }
    for name, text in files.items():
        (skill / name).write_text(text, encoding="utf-8")

    assert [one.code for one in opened().run("get").failures] == ([] if named else ["private"])
