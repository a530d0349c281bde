import shutil
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from gatework import Gatework
from gatework.api import AsyncGatework
from gatework.api.client import home_of
from gatework.sources.browser import page_check
from gatework.sources.browser.executables import find_browser
from gatework.web import create_app
from gatework.web.extension_folder import install as install_extension

from support import need
from support.console import running
from support.extension import Browser

TOKEN = "a-token-for-tests"


@pytest.fixture
def settings(vault):
    """The console's settings. Override it to give the console a model."""
    return {"vault": str(vault)}


@pytest.fixture
def install(tmp_path):
    def install(name, text):
        path = tmp_path / "home" / "skills" / "desk" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    return install


@pytest.fixture
def app(settings, tmp_path, database_url):
    """The console of the test's home. It may read what `save` wrote."""
    (tmp_path / "saved").mkdir(exist_ok=True)
    return create_app(AsyncGatework(**settings), TOKEN, [tmp_path / "saved"])


@pytest.fixture
def client(app):
    """A program with the token, in this process."""
    headers = {"Authorization": f"Bearer {TOKEN}"}
    with TestClient(app, base_url="http://127.0.0.1", headers=headers) as client:
        yield client
        client.portal.call(app.state.shared.stop)
        client.portal.call(app.state.shared.gatework.close)


@pytest.fixture
def home(client, app):
    return home_of(app.state.shared.gatework)


@dataclass
class Served:
    """`gatework` is blocking, and opens the same home as another process would."""

    url: str
    link: str
    token: str
    gatework: Gatework
    app: FastAPI


@pytest.fixture
def console(app, settings):
    """A real server on a loopback port."""
    with running(app, TOKEN) as server, Gatework(**settings) as gatework:
        yield Served(server.url, f"{server.url}/?token={TOKEN}", TOKEN, gatework, app)


@pytest.fixture(scope="module")
def driver():
    from playwright.sync_api import sync_playwright

    program = need(find_browser(), "no Chrome, Edge or Chromium")
    with sync_playwright() as started:
        yield started, program


@pytest.fixture
def launch(driver, tmp_path):
    """Start a browser with the home's extension. The same `profile` is the same browser again."""
    with ExitStack() as stack:

        def launch(profile="profile", home=tmp_path / "home", **options):
            browser = Browser(
                *driver, tmp_path / profile, install_extension(home).folder, **options
            )
            stack.callback(browser.context.close)
            return browser

        yield launch


@pytest.fixture(scope="module")
def chromium():
    """Not for the whole session: Playwright's event loop holds this thread while it lives."""
    from playwright.sync_api import sync_playwright

    # The whole browser draws a window for each test, which takes longer than most tests do.
    shell = shutil.which("chromium-headless-shell")
    program = need(shell or find_browser(), "no Chrome, Edge or Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def tab(chromium, console):
    """A signed-in page. Errors left in `tab.errors`, such as policy violations, fail the test."""
    context = chromium.new_context(base_url=console.url, locale="en-US")
    context.set_default_timeout(30_000)
    context.request.get(console.link, max_redirects=0)
    page = context.new_page()
    page.errors = []

    def note(message):
        if message.type == "error" and not message.location["url"].endswith("/favicon.ico"):
            page.errors.append(message.text)

    page.on("console", note)
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    yield page
    errors = list(page.errors)
    context.close()
    assert errors == []


@pytest.fixture(scope="session")
def assert_accessible():
    """Fail on any serious or critical fault that axe-core finds."""
    axe = next(Path(page_check.__file__).parent.glob("axe-*.min.js")).read_text(encoding="utf-8")

    def assert_accessible(tab):
        tab.evaluate(f"() => {{ {axe} }}")
        found = tab.evaluate("axe.run(document, {iframes: false, preload: false})")["violations"]
        faults = [
            f"{fault['id']} at {node['target']}: {node['failureSummary']}"
            for fault in found
            if fault["impact"] in ("serious", "critical")
            for node in fault["nodes"]
        ]
        assert not faults, "\n".join(faults)

    return assert_accessible
