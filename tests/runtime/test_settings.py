import pytest

from gatework import Gatework, Refused

FROM_SETTING = """name: where
inputs:
  to: {type: text, setting: NAME, default: elsewhere}
steps:
  a: {uses: core.value, with: {value: "{{ inputs.to }}"}}
outputs:
  to: "{{ a }}"
"""


@pytest.mark.parametrize("value", [False, "false"])
def test_a_setting_that_is_false_is_saved_as_false(opened, value):
    for _ in range(2):
        assert opened().set_up(relayed_approval=value).relayed_approval is False
        assert opened().settings.relayed_approval is False


def test_none_removes_a_setting_and_reports_its_default(opened):
    opened().set_up(concurrency=2)

    assert opened().set_up(concurrency=None).concurrency == opened().settings.concurrency == 8


def test_a_misspelt_setting_is_a_fault_with_its_line(opened, save):
    file = save("where.yaml", FROM_SETTING.replace("NAME", "valut"))

    [problem] = opened().check(file)

    assert (problem.line, problem.code) == (3, "unknown-setting")
    assert "vault" in problem.message
    with pytest.raises(Refused, match="valut"):
        opened().run(file)


def test_a_real_setting_and_a_skills_own_are_taken(opened, save, vault):
    for name, value in (("vault", str(vault)), ("skills.where.to", "elsewhere")):
        file = save("where.yaml", FROM_SETTING.replace("NAME", name))
        assert opened().run(file).outputs == {"to": value}


def test_a_program_gets_errors_in_its_setting_and_both_languages_with_them():
    with Gatework(lang="zh") as chinese, Gatework() as plain:
        for gatework, start in ((chinese, "没有编号"), (plain, "There is no run")):
            with pytest.raises(Refused, match=f"^{start}") as raised:
                gatework.show("zzz")
            assert raised.value.words.en.startswith("There is no run")
            assert raised.value.words.zh.startswith("没有编号")


def test_a_saved_setting_holds_at_once_for_the_object_that_saved_it(opened, save):
    gatework = opened()
    [wait] = gatework.notes(save()).waits

    gatework.set_up(relayed_approval=False)

    with pytest.raises(Refused, match="relayed_approval"):
        gatework.approve(wait)
