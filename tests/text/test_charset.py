import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatework import Refused
from gatework.text.charset import decode
from gatework.types import speaking

LOG = "compiling module\n" * 20_000


@pytest.mark.parametrize(
    "text",
    [
        *("", "a", "é", "茶", "👍", "BMW sold more.", "ID3 是一种算法", "%PDF-1.7 is a header"),
        *("\x1b[31mFAILED\x1b[0m", "\x1b[32m通过\x1b[0m\a", "50%\b\b\b99%", "+/v8- ~{<:~}"),
        '<meta charset="gbk"><p>茶',
        pytest.param(f"{LOG}茶", id="long ASCII head"),
    ],
)
def test_utf_8_is_read_as_utf_8(text):
    assert decode(text.encode(), "it") == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_any_utf_8_without_zero_bytes_is_read_as_utf_8(text):
    assert decode(text.encode(), "it") == text


def test_a_cut_in_mid_character_costs_that_character():
    assert decode("测试通过".encode()[:-1], "it") == "测试通\ufffd"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("标题,链接\r\n绿茶的做法,https://example.com\r\n", "gbk"),
        ("標題,連結\r\n馬克‧吐溫的茶,https://example.com\r\n", "cp950"),
        ("\x1b[31m系统找不到指定的文件。\x1b[0m", "gbk"),
        pytest.param(f"{LOG}系统找不到指定的文件。", "gbk", id="long ASCII head"),
        ("お茶の入れ方を説明します。C:\\tea", "cp932"),
        ("“Café” – a naïve name", "cp1252"),
        *(("tea 茶 👍", name) for name in ("utf-8-sig", "utf-16", "utf-32")),
    ],
)
def test_ordinary_encodings_are_told_apart_and_lose_their_mark(text, encoding):
    assert decode(text.encode(encoding), "it") == text


@pytest.mark.parametrize(
    ("text", "encoding", "declared"),
    [
        ("Чай", "cp1251", "windows-1251"),
        ("“Café”", "cp1252", "ISO-8859-1"),
        ("绿茶的做法", "utf-8", "gb2312"),
        ("绿茶的做法", "gbk", "utf-8"),
        ("绿茶的做法", "gbk", "no such\0charset"),
    ],
)
def test_a_declared_charset_counts_if_it_fits(text, encoding, declared):
    assert decode(text.encode(encoding), "it", declared) == text


@pytest.mark.parametrize("data", [bytes(9), bytes(range(256)), "some tea".encode("utf-16-le")])
def test_what_cannot_be_told_is_refused_with_the_cause(data):
    with speaking("zh"), pytest.raises(Refused, match="tea 是二进制数据") as refusal:
        decode(data, "tea")
    assert refusal.value.code == "not-text"
