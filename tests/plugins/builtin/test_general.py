import json
import re
import sqlite3
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from gatework import GateworkError, Refused
from gatework.plugins.policy.allow import Allow
from gatework.system import addresses

DOCS = (Path(__file__).parents[3] / "docs" / "plugins.md").read_text(encoding="utf-8")
TOKEN = "tok/3f9a+71c2e8"
BEARER = {"Authorization": {"secret": "SHOP_TOKEN", "prefix": "Bearer "}}


@pytest.fixture
def step(tmp_path, opened):
    """Run a workflow of one step. `data` is its input, and `step.gatework` what ran it."""

    def step(uses, arguments, data=0, **settings):
        workflow = {
            "name": "one",
            "inputs": {"data": {"type": "json", "default": data}},
            "steps": {"it": {"uses": uses, "with": arguments, "on_reject": {"back_to": "it"}}},
            "outputs": {"it": "{{ it }}"},
        }
        file = tmp_path / "one.yaml"
        file.write_text(json.dumps(workflow, default=str), encoding="utf-8")
        step.gatework = opened(**settings)
        return step.gatework.run(file)

    return step


@pytest.fixture
def shop(tmp_path):
    path = tmp_path / "shop #1.db"
    with closing(sqlite3.connect(path)) as db:
        db.executescript(
            "CREATE TABLE stock (name, count); INSERT INTO stock VALUES ('茶', 2), ('rice', 9)"
        )
    return path


@pytest.fixture
def server(monkeypatch):
    """Echoes each request. `/to?URL` redirects, `/drop` hangs up, and `/big` says too much."""
    monkeypatch.setenv("no_proxy", "*")
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            seen.append({"path": self.path, "body": body, "headers": dict(self.headers)})
            if self.path == "/drop":
                return
            path, _, target = self.path.partition("?")
            self.send_response({"/to": 302, "/gone": 404}.get(path, 200))
            self.send_header("Location", target)
            self.end_headers()
            self.wfile.write(b"x" * 5_000_001 if path == "/big" else json.dumps(seen[-1]).encode())

        do_GET = do_POST = answer

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.seen = f"http://127.0.0.1:{server.server_port}", seen
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def python(code, *arguments):
    return [sys.executable, "-S", "-c", code, *map(str, arguments)]


def files_holding(text, folder):
    return [p for p in folder.rglob("*") if p.is_file() and text.encode() in p.read_bytes()]


def test_the_documented_workflow_runs(tmp_path, opened, shop):
    file, out = tmp_path / "stock.yaml", tmp_path / "out"
    file.write_text(re.search(r"```yaml\n(.*?)```", DOCS, re.S)[1], encoding="utf-8")
    gatework = opened()
    [question] = gatework.run(file, {"database": shop, "to": out}).waits

    run = gatework.answer(question.id, "Order")
    assert not out.exists()

    assert gatework.approve(*run.waits).status == "done"
    assert (out / "order.md").read_text(encoding="utf-8") == "# Order\n- 茶\n"


def test_the_documented_settings_are_read(tmp_path, opened):
    (tmp_path / "home").mkdir()
    text = re.search(r"```toml\n(.*?)```", DOCS, re.S)[1]
    (tmp_path / "home" / "gatework.toml").write_text(text, encoding="utf-8")
    allow, project = Allow(opened().settings.allow), str((Path.home() / "project").resolve())

    assert allow.command(["git", "--version"], "", set()) == "read"
    assert allow.command(["make", "test", "-j2"], project, {"CI_TOKEN"}) == "approved"
    assert allow.command(["make", "tests"], project, set()) == "ask"
    assert allow.command(["make", "test"], "", set()) == "ask"
    assert allow.command(["make", "test"], project, {"PATH"}) == "ask"


@pytest.mark.parametrize(
    ("request_", "leave"),
    [
        ("POST https://a.example/v1", "approved"),
        ("POST https://a.example/v1/x?y=1", "approved"),
        ("PUT https://a.example/v1", "ask"),
        ("POST http://a.example/v1", "ask"),
        ("POST https://a.example/v10", "ask"),
        ("POST https://a.example:8443/v1", "ask"),
        ("POST https://a.example.b.example/v1", "ask"),
        ("POST https://a.example/v1/%2e%2e/admin", "ask"),
    ],
)
def test_an_allowed_address_ends_at_a_path_boundary(request_, leave):
    assert Allow({"requests": ["POST https://a.example/v1"]}).request(*request_.split()) == leave


@pytest.mark.parametrize(
    "table", [{"commands": ["git status"]}, {"commands": [[]]}, {"folders": ["out"]}, {"all": []}]
)
def test_an_unusable_rule_is_refused(table):
    with pytest.raises(Refused, match=r"\[allow\]"):
        Allow(table)


def test_a_file_is_read_in_its_encoding(step, tmp_path):
    path = tmp_path / "old.txt"
    path.write_bytes("库存".encode("gbk"))

    assert "encoding" in step("files.read", {"path": path}).error
    assert step("files.read", {"path": path, "encoding": "gbk"}).outputs["it"] == {"text": "库存"}


def test_an_advance_approval_is_a_decision_and_never_reaches_the_settings(step, tmp_path):
    allow = {"folders": [str(tmp_path)]}

    def write(folder, path):
        return step("files.write", {"folder": folder, "path": path, "text": "x"}, allow=allow)

    run = write(tmp_path, "a.txt")

    proposals = step.gatework._async._home.services.proposals
    [decision] = proposals.decisions(proposals.of_run(run.id)[0].id)
    assert (decision.decision, decision.by.face) == ("approved", "settings")
    assert (tmp_path / "a.txt").read_text(encoding="utf-8") == "x"
    assert "own home" in write(tmp_path, "home/gatework.toml").error
    assert "not a file inside" in write(tmp_path / "out", "../b.txt").error


def test_sql_takes_values_only_as_parameters(step, shop):
    built = {"database": shop, "sql": "SELECT * FROM stock WHERE name = '{{ inputs.data }}'"}
    bound = {"sql": "SELECT * FROM stock WHERE name = :n", "parameters": {"n": "{{ inputs.data }}"}}

    assert "built by an expression" in step("sql.query", built, "rice").error
    assert step("sql.query", built | bound, "' OR ''='").outputs["it"]["rows"] == []


@pytest.mark.parametrize("sql", ["DELETE FROM stock", "VACUUM INTO ?", "ATTACH ? AS other"])
def test_a_query_changes_nothing(step, shop, sql):
    before, other = shop.read_bytes(), shop.with_name("other.db")

    run = step("sql.query", {"database": shop, "sql": sql, "parameters": [other] * sql.count("?")})

    assert "left as it is" in run.error
    assert (shop.read_bytes(), other.exists()) == (before, False)


def test_a_statement_waits_and_then_returns_its_result(step, shop):
    sql = "UPDATE stock SET count = count + ? WHERE count < 5 RETURNING count"
    [wait] = step("sql.execute", {"database": shop, "sql": sql, "parameters": [1]}).waits

    assert wait.detail["redone"] == ["it"]
    done = step.gatework.approve(wait).outputs["it"]
    assert done == {"state": "applied", "rows": [{"count": 3}], "changed": 1}


def test_a_failure_of_what_was_approved_in_advance_fails_the_step(step, shop):
    arguments = {"database": shop, "sql": "DELETE FROM nothing_here"}

    assert "no such table" in step("sql.execute", arguments, allow={"databases": [shop]}).error


def test_a_get_is_a_read_within_limits(step, server):
    def get(path):
        return step("http.request", {"url": server.url + path}, allow_private=True)

    assert get("/to?/there").outputs["it"]["json"]["path"] == "/there"
    assert "404" in get("/gone").error
    assert "5 MB" in get("/big").error


def test_a_private_host_is_refused_also_after_a_redirect(step, server, monkeypatch):
    assert "allow_private" in step("http.request", {"url": server.url}).error
    assert server.seen == []

    monkeypatch.setattr(addresses, "is_private", lambda url: url == f"{server.url}/inner")
    assert "allow_private" in step("http.request", {"url": f"{server.url}/to?/inner"}).error
    assert len(server.seen) == 1


def test_only_http_is_spoken(step, shop):
    assert "no http or https" in step("http.request", {"url": shop.as_uri()}).error


def test_a_request_whose_reply_is_lost_is_never_sent_again(step, server):
    arguments = {"url": f"{server.url}/drop", "method": "POST", "json": {"茶": 1}}
    run = step("http.request", arguments, allow_private=True)
    assert server.seen == []

    with pytest.raises(GateworkError, match="no reply came"):
        step.gatework.approve(*run.waits)
    step.gatework.resume(run.id)

    [sent] = server.seen
    assert json.loads(sent["body"]) == {"茶": 1}
    assert sent["headers"]["Idempotency-Key"]


@pytest.mark.sqlite
def test_a_secret_is_sent_after_approval_and_kept_nowhere(step, server, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", TOKEN)
    [wait] = step("http.request", {"url": server.url, "headers": BEARER}, allow_private=True).waits
    assert "Authorization: Bearer [secret SHOP_TOKEN]" in wait.detail["preview"]

    echoed = step.gatework.approve(wait).outputs["it"]["json"]

    assert server.seen[0]["headers"]["Authorization"] == f"Bearer {TOKEN}"
    assert echoed["headers"]["Authorization"] == "Bearer [secret SHOP_TOKEN]"
    assert files_holding("SHOP_TOKEN", tmp_path / "home")
    assert files_holding(TOKEN, tmp_path) == []


def test_a_secret_follows_no_redirect_and_data_cannot_name_one(step, server, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", TOKEN)
    settings = {"allow_private": True, "allow": {"read_only_requests": [f"GET {server.url}/to"]}}
    arguments = {"url": f"{server.url}/to?/elsewhere", "headers": BEARER}

    assert "302" in step("http.request", arguments, **settings).error
    named = arguments | {"headers": "{{ inputs.data }}"}
    assert "by an expression" in step("http.request", named, BEARER, **settings).error
    assert len(server.seen) == 1


def test_a_command_gets_its_words_as_they_are_and_few_variables(step, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", TOKEN)
    code = "import os, sys; print(sys.argv[1], os.getenv('SHOP_TOKEN'), os.getenv('KEY'))"
    env = {"KEY": {"secret": "SHOP_TOKEN"}}
    run = step("command.run", {"run": python(code, "$HOME; *"), "env": env})

    done = step.gatework.approve(*run.waits).outputs["it"]

    assert done["stdout"].strip() == "$HOME; * None [secret SHOP_TOKEN]"
    assert files_holding(TOKEN, tmp_path) == []
    assert "never a shell line" in step("command.run", {"run": "echo hello"}).error


def test_a_rejected_command_never_runs_and_a_failed_one_runs_once(step, tmp_path):
    log = tmp_path / "log"
    words = python("import sys; open(sys.argv[1], 'a').write('x'); sys.exit(3)", log)
    run = step("command.run", {"run": words})
    assert step.gatework.reject(*run.waits).outputs["it"]["state"] == "rejected"

    run = step("command.run", {"run": words}, allow={"commands": [words[:3]]})

    assert "status 3" in step.gatework.resume(run.id).error
    assert log.read_text(encoding="utf-8") == "x"


def test_a_command_that_runs_out_of_time_has_an_unknown_outcome(step):
    words = python("import time; time.sleep(60)")
    run = step("command.run", {"run": words, "timeout_seconds": 0.1}, allow={"commands": [words]})

    assert [p.state for p in step.gatework._async._home.services.proposals.of_run(run.id)] == [
        "unknown"
    ]


def test_a_missing_secret_is_named_and_nothing_is_sent(step, server):
    run = step("http.request", {"url": server.url, "headers": BEARER}, allow_private=True)

    with pytest.raises(GateworkError, match="SHOP_TOKEN is not set"):
        step.gatework.approve(*run.waits)
    assert server.seen == []


def test_a_called_workflow_may_hold_sql(tmp_path, opened, shop):
    count = {"uses": "sql.query", "with": {"database": str(shop), "sql": "SELECT * FROM stock"}}
    for name, only in (("inner", count), ("outer", {"workflow": "inner.yaml"})):
        text = json.dumps({"name": name, "steps": {"it": only}})
        (tmp_path / f"{name}.yaml").write_text(text, encoding="utf-8")

    assert opened().run(tmp_path / "outer.yaml").status == "done"


def test_data_is_never_a_template(step, tmp_path):
    (tmp_path / "letter.txt").write_text("Dear {{ name }}", encoding="utf-8")
    arguments = {"file": "letter.txt", "data": {"name": "{{ inputs.data }}"}}

    assert step("template.render", arguments, "{{ 7*7 }}").outputs["it"]["text"] == "Dear {{ 7*7 }}"
    chosen = step("template.render", {"file": "{{ inputs.data }}"}, "letter.txt")
    assert "by an expression" in chosen.error


def test_a_choice_comes_back_as_the_workflow_wrote_it(step):
    [wait] = step("user.ask", {"question": "Which?", "choices": ["Tea", "Rice"]}).waits

    assert step.gatework.answer(wait.id, "TEA").outputs["it"] == {"answer": "Tea"}


def test_plain_strings_are_verified_against_plain_text(step):
    text = "The city bought 40 buses in March."
    run = step("evidence.verify", {"claims": [text, text.replace("40", "90")], "against": text})

    first, second = (one["verdict"] for one in run.outputs["it"]["verdicts"])
    assert first == "supported" != second


def test_an_installed_package_is_imported_only_when_its_plugin_is_used(step, tmp_path, monkeypatch):
    info = tmp_path / "site" / "till-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: till\nVersion: 1\n", encoding="utf-8")
    (info / "entry_points.txt").write_text("[gatework.plugins]\ntill = till_x\n", encoding="utf-8")
    code = "from gatework import plugin\n@plugin('till.double')\ndef double(n: int): return 2 * n\n"
    (info.parent / "till_x.py").write_text(code, encoding="utf-8")
    monkeypatch.syspath_prepend(info.parent)

    step("core.value", {"value": 1})
    assert "till_x" not in sys.modules
    assert step("till.double", {"n": 4}).outputs["it"] == 8


@pytest.mark.parametrize(
    "table",
    [{"folders": ["/a\0"]}, {"requests": ["POST http://a]/"]}, {"databases": [7]}],
)
def test_a_rule_that_could_never_be_applied_is_refused_with_the_settings(table):
    with pytest.raises(Refused, match="has no usable"):
        Allow(table)
