import pytest

import gatework
from gatework import AsyncGatework, Gatework, Refused

from support.chat_server import Reply


def test_every_public_name_can_be_imported():
    assert all(getattr(gatework, name) for name in gatework.__all__)


def test_the_blocking_and_the_async_api_offer_the_same():
    def methods(cls):
        return {name for name in dir(cls) if callable(getattr(cls, name)) and name[0] != "_"}

    assert methods(Gatework) == methods(AsyncGatework)


@pytest.mark.anyio
async def test_the_async_api_does_the_main_job(save, vault):
    async with AsyncGatework() as api:
        run = await api.notes(save(), to=vault)
        run = await api.approve(*run.waits)

    assert run.status == "done"
    assert len(list(vault.rglob("*.md"))) == 1


def test_flags_beat_the_environment_which_beats_the_file(opened, monkeypatch):
    opened().settings.save(lang="zh", concurrency=2, context_tokens=2)
    monkeypatch.setenv("GATEWORK_CONCURRENCY", "3")
    monkeypatch.setenv("GATEWORK_CONTEXT_TOKENS", "3")

    settings = opened(context_tokens=4).settings

    assert (settings.lang, settings.concurrency, settings.context_tokens) == ("zh", 3, 4)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("modle = 'x'", "Use model"),
        ("concurrency = 0", "1 or more"),
        ('vault = "C:\\Users"', "single quotes"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, line, message):
    (tmp_path / "gatework.toml").write_text(line, encoding="utf-8-sig")

    with pytest.raises(Refused, match=message):
        AsyncGatework(tmp_path)


def test_setup_saves_a_model_only_once_it_has_answered(opened, serve):
    server = serve(lambda _: Reply(401, "bad key"))
    with pytest.raises(gatework.Halt):
        opened().set_up(model="m", base_url=server.url)
    assert opened().settings.model == ""

    server.respond = lambda _: {"ok": True}
    opened().set_up(model="m", base_url=server.url, lang="zh")

    assert (opened().settings.model, opened().settings.lang) == ("m", "zh")


def test_a_users_own_skill_is_found_by_path(opened, tmp_path):
    skill = tmp_path / "home" / "skills" / "greet"
    (skill / "workflows").mkdir(parents=True)
    (skill / "plugins.py").write_text(
        "from gatework import plugin\n"
        "@plugin('greet.repeat')\n"
        "def repeat(word: str, times: int) -> str:\n"
        "    return word * times\n",
        encoding="utf-8",
    )
    (skill / "workflows" / "hello.yaml").write_text(
        "name: hello\ninputs: {times: {type: integer}}\n"
        "steps: {a: {uses: greet.repeat, with: {word: hi, times: '{{ inputs.times }}'}}}\n"
        "outputs: {said: '{{ a }}'}\nviews: {said.txt: '{{ a }}'}\n",
        encoding="utf-8",
    )

    run = opened().run("hello", {"times": "2"})

    assert run.outputs == {"said": "hihi"}
    assert (run.folder / "said.txt").read_text(encoding="utf-8") == "hihi"
    with pytest.raises(Refused, match="whole number"):
        opened().run("hello", {"times": "twice"})


def test_a_home_can_be_moved_while_a_run_waits(save, vault, tmp_path):
    with Gatework(tmp_path / "first") as first:
        run = first.notes(save(), to=vault)
    (tmp_path / "first").rename(tmp_path / "second")

    with Gatework(tmp_path / "second") as second:
        run = second.approve_all(run.id)

    assert run.status == "done"
    assert run.folder.is_relative_to(tmp_path / "second")
