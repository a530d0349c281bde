import os
import select
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

import pytest
import trustme

from gatework import Gatework, GateworkError
from gatework.plugins.effect_kinds.http import HttpEffect
from gatework.plugins.effect_kinds.recorded_call import NotDone
from gatework.skills.content.publishing import http_request
from gatework.sources.http_get import Fetcher
from gatework.system import http
from gatework.types import speaking

from support.chat_server import ChatServer

pytestmark = pytest.mark.anyio
NAME = "feeds.gatework.test"


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        _, _, to = self.path.partition("?")
        self.send_response(302 if to else 200)
        self.send_header("Location", to)
        self.end_headers()
        self.wfile.write(bytes(50) if self.path == "/binary" else b"hello")

    def log_message(self, *_):
        pass


class Socks5(BaseRequestHandler):
    """Knows one name, which it takes to the test's own site."""

    def handle(self):
        client = self.request
        client.recv(257)
        client.sendall(self.server.greeting)
        if not (asked := client.recv(262)):
            return
        self.server.asked.append(asked[5:-2].decode())
        known = self.server.asked[-1] == NAME
        client.sendall(bytes([5, 0 if known else 4, 0, 1]) + bytes(6))
        if known:
            with socket.create_connection(self.server.site) as site:
                while data := (ready := select.select([client, site], [], [])[0][0]).recv(65536):
                    (site if ready is client else client).sendall(data)


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """No name is looked up, and no proxy of the developer's is used."""
    resolve = socket.getaddrinfo

    def loopback(host, *args, **kwargs):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            raise socket.gaierror("no such name")
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", loopback)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def serve(kind, handler):
            server = stack.enter_context(kind(("127.0.0.1", 0), handler))
            server.asked, server.place = [], f"127.0.0.1:{server.server_address[1]}"
            server.daemon_threads = True
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield serve


@pytest.fixture
def site(serve):
    return serve(ThreadingHTTPServer, Site)


@pytest.fixture
def proxy(serve, site, monkeypatch):
    proxy = serve(ThreadingTCPServer, Socks5)
    proxy.site, proxy.greeting = site.server_address, b"\5\0"
    monkeypatch.setenv("ALL_PROXY", f"socks5://{proxy.place}")
    return proxy


def call(db, url):
    change = {"method": "GET", "url": url, "headers": {}, "body": "", "follow": True}
    return HttpEffect(db, {}, allow_private=True).call(change | {"timeout_seconds": 30}, "")


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
async def test_a_public_host_is_reached_through_a_socks_proxy(db, proxy, monkeypatch, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.place}/")

    assert (await Fetcher().get(f"http://{NAME}/")).content == b"hello"
    assert call(db, f"http://{NAME}/")["text"] == "hello"
    assert proxy.asked == [NAME, NAME]


async def test_https_goes_through_it_too(serve, proxy, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(NAME).configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))

    class Secure(ThreadingHTTPServer):
        def get_request(self):
            plain, address = super().get_request()
            return context.wrap_socket(plain, server_side=True), address

    proxy.site = serve(Secure, Site).server_address
    assert (await Fetcher().get(f"https://{NAME}/")).content == b"hello"


async def test_a_private_hop_is_checked_and_never_goes_to_the_proxy(site, proxy):
    url = f"http://{NAME}/moved?http://{site.place}/inner"
    with pytest.raises(GateworkError, match="private network"):
        await Fetcher().get(url)
    assert "/inner" not in site.asked

    assert (await Fetcher(allow_private=True).get(url)).url == f"http://{site.place}/inner"
    assert proxy.asked == [NAME, NAME]


@pytest.mark.parametrize(
    ("no_proxy", "exempt"),
    [
        *((names, True) for names in ("*", f"a, {NAME}", ".gatework.test", "*.gatework.test")),
        *((f"{NAME}:81", True), (f"{NAME}:82", False), ("work.test,::1,10.0.0.0/8,", False)),
    ],
)
def test_no_proxy_exempts_a_name_and_its_subdomains(proxy, monkeypatch, no_proxy, exempt):
    monkeypatch.setenv("NO_PROXY", no_proxy)

    assert (http.proxy_for(f"http://{NAME}:81/") is None) == exempt


@pytest.mark.parametrize("address", ["socks4://me:hush@127.0.0.1:1", "http://", "127.0.0.1:port"])
def test_an_unusable_proxy_is_named_without_its_password(db, monkeypatch, address):
    monkeypatch.setenv("ALL_PROXY", address)

    with speaking("zh"), pytest.raises(NotDone, match="ALL_PROXY 中的代理无法使用") as failure:
        call(db, f"http://{NAME}/")
    assert "hush" not in failure.value.words.en


def test_a_proxy_that_speaks_no_socks_or_finds_no_host_has_sent_nothing(db, proxy):
    with pytest.raises(NotDone, match=r"cannot be reached.*through the proxy in ALL_PROXY"):
        call(db, "http://other.gatework.test/")

    proxy.greeting = b"HTTP/1.1 400 Bad Request\r\n\r\n"
    with pytest.raises(NotDone, match="The proxy in ALL_PROXY cannot be used"):
        call(db, f"http://{NAME}/")


def test_a_binary_reply_is_noted_and_is_no_failure(db, site):
    reply = call(db, f"http://{site.place}/binary")

    assert reply["status"] == 200 and "binary data" in reply["text"]


def test_importing_the_client_does_not_import_httpx():
    code = "import sys, gatework.system.http; sys.exit('httpx2' in sys.modules)"

    subprocess.run([sys.executable, "-c", code], check=True)


def asks_a_model(tmp_path):
    with Gatework(tmp_path / "home", model="scripted", base_url=f"http://{NAME}/v1") as gatework:
        gatework.set_up()


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_a_model_is_reached_through_it_too(proxy, monkeypatch, tmp_path, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.place}")
    with ChatServer(lambda request: "ok") as model:
        proxy.site = ("127.0.0.1", urlsplit(model.url).port)
        asks_a_model(tmp_path)

    assert set(proxy.asked) == {NAME}


def test_a_post_is_known_not_to_be_sent_through_a_proxy_that_speaks_no_socks(proxy):
    proxy.greeting = b"HTTP/1.1 400"

    with pytest.raises(http_request.NotDone, match="nothing was sent"):
        http_request.request("POST", f"http://{NAME}/", secret="")
