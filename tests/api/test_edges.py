"""The public names, and inputs and settings at their edges."""

import dataclasses
import inspect
import os
import typing

import pytest

import gatework
from gatework import AsyncGatework, Gatework, Refused


def test_every_type_that_a_public_method_takes_or_returns_is_public():
    methods = dict(inspect.getmembers(AsyncGatework, inspect.iscoroutinefunction))
    public = (one for name, one in methods.items() if name[0] != "_")
    left, seen = [hint for one in public for hint in typing.get_type_hints(one).values()], set()
    while left:
        hint = left.pop()
        left += hint if isinstance(hint, list) else typing.get_args(hint)
        if dataclasses.is_dataclass(hint) and hint not in seen:
            seen.add(hint)
            left += typing.get_type_hints(hint).values()

    assert gatework.Usage in seen
    assert [one for one in seen if getattr(gatework, one.__name__, None) is not one] == []


@pytest.fixture
def echo(opened, save):
    def echo(declared, **inputs):
        steps = 'steps:\n  a: {uses: core.value, with: {value: "{{ inputs.x }}"}}'
        text = f'name: echo\ninputs:\n  x: {declared}\n{steps}\noutputs:\n  x: "{{{{ a }}}}"\n'
        return opened().run(save("echo.yaml", text), inputs).outputs["x"]

    return echo


@pytest.mark.parametrize(
    ("type", "value"),
    [("json", "[NaN]"), ("json", "[" * 5000), ("number", "9" * 400), ("path", "a\0b")],
    ids=["nan", "deep", "huge", "nul"],
)
def test_an_impossible_input_is_refused(echo, type, value):
    with pytest.raises(Refused, match="The input x is"):
        echo(f"{{type: {type}}}", x=value)


def test_a_name_that_begins_with_a_tilde_is_a_name(echo):
    assert echo("{type: path}", x="~$report.docx").endswith("~$report.docx")


def test_a_default_is_taken_as_it_is_written(echo):
    assert echo("{type: json, default: hello}") == "hello"
    assert echo("{type: paths, default: []}") == []


@pytest.mark.parametrize(
    "text", ["a = " + "[" * 5000, f'concurrency = "{"9" * 5000}"'], ids=["deep", "huge"]
)
def test_an_impossible_setting_is_refused(tmp_path, text):
    (tmp_path / "gatework.toml").write_text(text, encoding="utf-8")

    with pytest.raises(Refused, match=r"gatework\.toml"):
        Gatework(tmp_path)


def test_a_missing_resume_starts_no_run(opened, tmp_path):
    with pytest.raises(Refused, match="does not exist"):
        opened().site(tmp_path / "cv.pdf")

    assert opened().runs() == []


def test_a_repeat_is_one_step_in_the_trace(opened, save):
    steps = "    steps:\n      a: {uses: core.value, with: {value: 1}}\n"
    text = (
        f'name: r\nsteps:\n  grow:\n    repeat: {{until: "{{{{ round > 1 }}}}", max: 3}}\n{steps}'
    )
    api = opened()

    [step] = api.trace(api.run(save("r.yaml", text)).id).tree.children

    assert (step.name, step.state, len(step.children)) == ("grow", "done", 2)


def test_what_was_redone_is_not_reported_as_rejected(opened, serve, save):
    api = opened(serve())
    run = api.reject(*api.notes(save()).waits, why="Shorter.")

    facts = api.approve_all(run.id).protocol[-1].facts

    assert (len(facts["landed"]), facts["rejected"]) == (1, [])


def test_prune_frees_the_uploads_that_nothing_names(opened, save):
    api, files = opened(), {}
    for name in ("aa", "bb", "cc", "dd"):
        files[name] = api.settings.home / "uploads" / f"upload-{name}" / f"{name}.md"
        files[name].parent.mkdir(parents=True)
        files[name].write_bytes(save().read_bytes() + f"\nThe line is called {name}.".encode())
        os.utime(files[name].parent, (0, 0))
    api.approve(*api.notes(files["aa"]).waits)
    api.notes(files["bb"])
    api.cancel(api.notes(files["cc"]).id)

    assert api.prune(0).uploads == 2
    assert [name for name, file in files.items() if file.exists()] == ["aa", "bb"]
