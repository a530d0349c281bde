import locale
import shutil

import pytest

from gatework import Refused
from gatework.system.processes import decoded, find_program


@pytest.fixture
def npm(tmp_path, monkeypatch):
    script = str(tmp_path / "Program Files (x86)" / "npm.CMD")
    monkeypatch.setattr(shutil, "which", lambda name, path: script)
    return script


def test_a_windows_script_may_have_plain_arguments(npm):
    assert find_program("npm", ["run", "test:unit", "--dir=C:\\资料"], None) == npm


@pytest.mark.parametrize("word", ["a&b", "%PATH%", 'say "so"', "one\ntwo", "(a)"])
def test_a_windows_script_gets_nothing_that_its_shell_would_act_on(npm, word):
    with pytest.raises(Refused, match="is run by a shell"):
        find_program("npm", ["run", word], None)


def test_output_may_mix_utf_8_with_the_encoding_of_the_system(monkeypatch):
    monkeypatch.setattr(locale, "getencoding", lambda: "cp936")

    output = "测试通过\r\n".encode() + "系统找不到指定的文件。\r\n".encode("gbk")

    assert decoded(output) == "测试通过\r\n系统找不到指定的文件。\r\n"
