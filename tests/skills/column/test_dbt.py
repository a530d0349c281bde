"""A real dbt project, which dbt-duckdb builds."""

import subprocess

import pytest

from gatework import Refused

from support.column import after, edit, failures, openings, playing, role
from support.projects import commit, environment, git

ASKED = {"dataset": "orders", "column": "shipping", "type": "decimal", "meaning": "In euros."}
BRANCH = "gatework/add-orders-shipping"
SCHEMA, ORDERS = "models/schema.yml", "models/marts/orders.sql"
STAGING = "models/staging/stg_orders.sql"
SHIPPING = "      - name: shipping\n        data_type: decimal(10, 2)\n"
DECLARE = after(SCHEMA, "data_tests: [not_null]\n", SHIPPING)
FILL = [
    after(STAGING, "total_cents", ",\n    shipping_cents"),
    after(ORDERS, "as total", ",\n    {{ cents_to_euros('shipping_cents') }} as shipping"),
]
TEST = "select * from {{ ref('orders') }} where order_id = 1 and shipping is distinct from 4.50"
WRITE_TEST = ("workspace_write", {"path": "tests/shipping.sql", "text": TEST})


def test_a_column_is_built_and_tested_by_dbt_and_lands(example, set_up, serve, opened):
    shop = commit(example("dbt-shop"))
    set_up(shop, environment=str(environment()))
    # The first edit builds without an error, since dbt never holds the YAML against the table.
    edits = {"schema": [DECLARE], "population": FILL[:1], "testing": [WRITE_TEST]}
    server = serve(playing(edits, population=FILL[1:]))
    gatework = opened(server)

    run = gatework.run("add-column", ASKED)

    [(who, failure)] = failures(server)
    assert (who, "As built, orders has no column shipping" in failure) == ("population", True)
    assert "source" not in server.requests[0].fields
    assert "shipping_cents" in openings(server)[1].field("file seeds/raw_orders.csv")
    assert gatework.approve_all(run.id).status == "done"
    assert "dbt build --select @orders" in gatework.report(run.id).decode()
    assert git(shop, "status", "--short", "--ignored") == ""
    changed = git(shop, "diff", "--name-only", "main", BRANCH).split()
    assert changed == [ORDERS, SCHEMA, STAGING, "tests/shipping.sql"]
    git(shop, "switch", BRANCH)
    programs = environment() / "bin"
    build = [programs / "dbt", "build", "--no-send-anonymous-usage-stats"]
    subprocess.run(build, cwd=shop, check=True, capture_output=True)
    query = "import duckdb; print(*duckdb.connect('shop.duckdb').sql('%s').fetchall()[0])"
    query %= "select sum(shipping), count(shipping) from orders"
    assert subprocess.check_output([programs / "python", "-c", query], cwd=shop) == b"4.50 2\n"


def test_an_undescribed_ephemeral_model_gets_an_entry(example, set_up, serve, opened, tmp_path):
    sql = "{{ config(materialized='ephemeral') }}\nselect id from {{ ref('raw_orders') }}"
    set_up(commit(example("dbt-shop"), {"models/fees.sql": sql}), environment=str(environment()))
    file = tmp_path / "home" / "pipeline.toml"
    file.write_text("check_first = false\n" + file.read_text("utf-8"), "utf-8")
    entry = after(SCHEMA, "models:\n", f"  - name: fees\n    columns:\n{SHIPPING}")
    fill = after("models/fees.sql", "select id", ", shipping_cents / 100 as shipping")
    server = serve(playing({"schema": [entry], "population": [fill], "testing": []}))

    [wait] = opened(server).run("add-column", ASKED | {"dataset": "fees"}).waits

    assert "Passed: dbt build --select @fees" in wait.detail["remarks"]


def test_a_failing_dbt_test_is_found_before_any_model_call(example, set_up, serve, opened):
    """The project lies in a folder, and its test needs a package that `dbt deps` installed."""
    shop = example("dbt-shop", "mono/analytics")
    files = {
        "packages.yml": "packages:\n  - local: ../rules\n",
        "dbt_packages/rules/dbt_project.yml": "name: rules\n",
        "dbt_packages/rules/macros/limit.sql": "{% macro most() %}50{% endmacro %}",
        "tests/small.sql": "select * from {{ ref('orders') }} where total > {{ rules.most() }}",
    }
    commit(shop.parent, {f"analytics/{name}": text for name, text in files.items()})
    set_up(shop, environment=str(environment()))
    server = serve(playing({}))

    run = opened(server).run("add-column", ASKED)

    assert (run.failures[0].code, server.requests) == ("already-failing", [])
    assert "Failure in test small" in run.failures[0].message


@pytest.fixture
def unbuilt(example, set_up):
    """The project as one on a warehouse has it, with no profile. Only the parsers check it."""
    shop = example("dbt-shop")
    (shop / "profiles.yml").unlink()
    set_up(commit(shop))
    return shop


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (after(SCHEMA, "they have placed.\n", SHIPPING), "schema.yml changes customers"),
        (edit(SCHEMA, "[unique, not_null]", "[unique]"), "schema.yml changes stg_orders"),
        (
            edit("models/marts/customers.sql", "left join", "join"),
            "customers.sql changes customers",
        ),
        (edit("seeds/raw_orders.csv", "8050,", "8050,1"), "raw_orders.csv must stay"),
        (edit("macros/cents_to_euros.sql", "100", "10"), "cents_to_euros.sql must stay"),
        (edit(SCHEMA, "data_type: date", "data_type: text"), "ordered_on as text"),
        (edit(SCHEMA, SHIPPING, SHIPPING.replace("decimal(10, 2)", "int")), "must be decimal"),
        (edit(SCHEMA, "models:", "models: ["), "schema.yml can no longer be read"),
    ],
)
def test_an_edit_of_the_shared_file_may_touch_only_the_new_column(
    unbuilt, serve, opened, wrong, words
):
    server = serve(playing({"schema": [DECLARE, wrong]}))
    run = opened(server).run("add-column", ASKED)
    assert (run.status, run.waits) == ("failed", [])
    assert words in failures(server)[0][1]


def test_what_was_not_built_and_what_changed_upstream_is_said(unbuilt, serve, opened):
    server = serve(playing({"schema": [DECLARE], "population": FILL}))
    gatework = opened(server)
    run = gatework.run("add-column", ASKED)
    assert [role(one) for one in openings(server)] == ["schema", "population"]
    remarks = " ".join(run.waits[0].detail["remarks"])
    assert "Nothing was run in dbt-shop" in remarks
    assert "the SQL of stg_orders was changed too" in remarks


@pytest.mark.parametrize(
    ("workflow", "inputs", "words"),
    [
        ("add-column", ASKED | {"dataset": "order"}, "Did you mean orders"),
        ("add-column", ASKED | {"column": "TOTAL"}, "already has the column total"),
        ("add-column", ASKED | {"type": "decimel"}, "Did you mean decimal"),
        ("migrate-pipeline", {"dataset": "orders", "source": "app"}, "names no source for orders"),
    ],
)
def test_a_hopeless_request_starts_no_run(unbuilt, serve, opened, workflow, inputs, words):
    with pytest.raises(Refused, match=words):
        opened(serve(playing({}))).run(workflow, inputs)
