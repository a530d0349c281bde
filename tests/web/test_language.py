"""The console's switch decides the language of pages and of errors alike."""

SIGN = """
from gatework import Context, Draft, Phrase, effect, plugin

@effect("desk.sign")
class Sign:
    label = Phrase("Notice", "告示")
    def __init__(self, tools): pass
    def observe(self, draft): return None
    def preview(self, proposal): return "On the door\\n\\nwhole preview"
    def sections(self, proposal): return [(Phrase("Front", "正面"), "4/80", "<b>Shut</b>")]

@plugin("desk.put_up")
async def put_up(ctx: Context) -> str:
    return (await ctx.propose(Draft("desk.sign", "Change the sign", {}))).state
"""
WORKFLOW = """name: sign
description: Put up a sign.
steps:
  a: {uses: desk.put_up, proposes: [desk.sign]}
"""


def test_an_error_follows_the_switch_and_then_the_browser(client):
    def message(**headers):
        return client.get("/api/runs/zzz", headers=headers).json()["error"]["message"]

    assert message().startswith("There is no run")
    assert message(**{"accept-language": "zh-CN"}).startswith("没有编号")
    client.get("/?lang=zh")
    assert message(**{"accept-language": "en"}).startswith("没有编号")


def test_a_users_skill_describes_itself_and_its_change_in_both_languages(client, install):
    install("plugins.py", SIGN)
    install("workflows/sign.yaml", WORKFLOW)
    install("locales/zh.toml", '"Put up a sign." = "挂一块告示。"')
    client.post("/api/runs?wait=true", json={"workflow": "sign"}).raise_for_status()

    assert "Put up a sign." in client.get("/start").text
    assert "挂一块告示。" in client.get("/start?lang=zh").text
    assert "挂一块告示。" in client.get("/workflows").text
    page = client.get("/").text
    assert all(words in page for words in ("告示", "On the door", "正面", "4/80", "&lt;b&gt;Shut"))
    assert "whole preview" not in page


def test_faulty_sections_leave_the_preview(client, install, caplog):
    install("plugins.py", SIGN.replace('"4/80", ', ""))
    install("workflows/sign.yaml", WORKFLOW)
    client.post("/api/runs?wait=true", json={"workflow": "sign"}).raise_for_status()

    assert "whole preview" in client.get("/").text
    assert "`sections` of desk.sign failed" in caplog.text
