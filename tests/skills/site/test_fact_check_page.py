import json

import pytest

PLUGINS = """
from gatework import Document, Look, Phrase, plugin
from gatework.skills.site.facts import read_by_rules
from gatework.skills.site.fact_check import check_page

RESUME = '''# Mara Lind

mara@example.org

## Experience

### Engineer, Contoso, 2019 - 2021

- Moved the whole warehouse to PostgreSQL.
- Helped design the billing service.
'''

@plugin("desk.check")
async def check(ctx, body: str) -> list[str]:
    files = {"index.html": f"<h1>Mara Lind</h1>{body}", "a.png": b"\\x89PNG\\0"}
    site = await ctx.workspaces.write(await ctx.workspaces.open(None), files)
    look = Look([], [], [], [], Phrase("No browser.", "没有浏览器。"))
    found, _ = await check_page(ctx, read_by_rules(Document("cv.md", RESUME)), site, look)
    return [f"{one.text} | {one.reason}" for one in found]
"""
WORKFLOW = """
name: truth
inputs: {body: {type: text}}
steps:
  check: {uses: desk.check, with: {body: "{{ inputs.body }}"}}
outputs: {found: "{{ check }}"}
"""
REWORDED = "Migrated the warehouse onto PostgreSQL."


@pytest.fixture
def check(tmp_path, opened):
    for name, text in {"plugins.py": PLUGINS, "workflows/truth.yaml": WORKFLOW}.items():
        file = tmp_path / "home" / "skills" / "desk" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")

    def check(*texts, server=None):
        body = "".join(f"<p>{text}</p>" for text in texts)
        return opened(server).run("truth", {"body": body}).outputs["found"]

    return check


def test_offline_a_fact_passes_while_an_invention_and_a_flattering_cut_do_not(check):
    invented, cut = check(
        "Moved the whole warehouse", "A beloved mentor.", "design the billing service"
    )
    assert invented.startswith("A beloved mentor. | The facts do not confirm")
    assert "Helped design the billing service" in cut


def test_one_call_judges_all_that_is_reworded_and_cannot_allow_a_new_number(check, serve):
    quote = "Moved the whole warehouse to PostgreSQL."
    verdicts = [
        {"id": "1", "verdict": "supported", "quote": quote, "reason": "The same."},
        {"id": "2", "verdict": "unconfirmed", "quote": "", "reason": "Not said."},
    ]
    server = serve(lambda request: json.dumps({"verdicts": verdicts}))
    found = check(REWORDED, "A beloved mentor.", "Moved 7 warehouses.", server=server)
    assert [one.split(" | ")[0] for one in found] == ["Moved 7 warehouses.", "A beloved mentor."]
    assert len(server.requests) == 1
