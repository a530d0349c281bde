from types import SimpleNamespace

import pytest

from gatework import Refused
from gatework.skills.content.publishing import Version, faults, length, platforms

FAMILY = "👨‍👩‍👧‍👦"
LINK = "https://example.com/a/rather/long/path?with=query&and=more"


def said(platform, version, language="en"):
    return [fault.say(language) for fault in faults(platform, version)]


@pytest.fixture
def load(tmp_path):
    def load(**settings):
        return platforms(SimpleNamespace(settings=settings, home=tmp_path))

    (tmp_path / "platforms").mkdir()
    return load


@pytest.mark.parametrize(
    ("platform", "text", "expected"),
    [
        ("x", "hello", 5),
        ("x", "你好，a", 7),
        ("x", "cafe\u0301", 4),
        ("x", f"{FAMILY}🇨🇳👍🏽1️⃣❤️", 10),
        ("x", "“a”—…©", 7),
        ("x", f"See {LINK}.", 28),
        ("x", f"见{LINK}。好", 29),
        ("x", "见https://example.com了解", 29),
        ("x", "(https://en.wikipedia.org/wiki/Bus_(computing))", 25),
        ("x", "a.io and example.com/x", 51),
        ("x", "Node.js 3.14 e.g. me@example.com", 32),
        ("x", "example.com?x=1", 27),
        ("x", "https://example.com/a&", 24),
        ("x", "http://例子.中国/路径", 27),
        ("x", "münchen.de", 23),
        ("x", "https://t.co/abc123.html", 28),
        ("mastodon", f"你好{FAMILY}e\u0301", 4),
        ("mastodon", f"{LINK} example.com", 35),
        ("mastodon", "@ada@social.example.org, me@example.com", 20),
        ("linkedin", "a你😀", 4),
    ],
)
def test_a_text_is_as_long_as_its_platform_counts_it(load, platform, text, expected):
    assert length(load()[platform], text) == expected


def test_faults_name_the_part_and_how_much_to_cut(load):
    assert said(load()["x"], Version("", ["字" * 140, "字" * 143])) == [
        "Part 2 is 286 long as X counts, and the limit is 280. Cut at least 6."
    ]
    assert "at most 1" in said(load()["linkedin"], Version("", ["a", "b"]))[0]
    assert "empty" in said(load()["x"], Version("", ["a", " "]))[0]


def test_titles_and_links_follow_the_platform(load):
    red = load()["xiaohongshu"]
    assert said(red, Version("字" * 19 + "AI", ["正文"])) == []
    assert "The title is 21" in said(red, Version("字" * 20 + "A", ["正文"]))[0]
    assert "需要标题" in said(red, Version("", ["正文"]), "zh")[0]
    assert "no links" in said(red, Version("题", [LINK]))[0]


def test_a_file_adds_a_platform_or_replaces_one(load, tmp_path):
    for name in ("Bluesky", "x"):
        text = "\ufeff---\r\nlimit: 300\r\ncounting: graphemes\r\n---\r\nBe brief."
        (tmp_path / "platforms" / f"{name}.md").write_bytes(text.encode())
    found = load()
    assert set(found) == {"x", "mastodon", "linkedin", "wechat", "xiaohongshu", "bluesky"}
    assert (found["x"].limit, found["bluesky"].guidance) == (300, "Be brief.")


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"Be brief.", "between two"),
        (b"---\nlimit: 5\n---\n", "guidance"),
        (b"---\nlimit: [\n---\nx", "YAML"),
        (b"---\nlimit: 2020-13-45\n---\nx", "YAML"),
        (b"---\nlimit: !!bool x\n---\nx", "YAML"),
        (b"---\nlimit: !!timestamp x\n---\nx", "YAML"),
        (b"---\nlimt: 5\n---\nx", "`limt`"),
        (b"---\nlimit: 0\n---\nx", "`limit`"),
        (b"---\nlimit: 5\ncounting: words\n---\nx", "graphemes"),
        ("---\nlimit: 5\n---\n简短".encode("gbk"), "UTF-8"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(load, tmp_path, content, why):
    (tmp_path / "platforms" / "mine.md").write_bytes(content)
    with pytest.raises(Refused, match=f"mine.md.*{why}"):
        load()


def test_a_missing_folder_of_platforms_is_refused(load):
    with pytest.raises(Refused, match="no folder"):
        load(platforms="nowhere")
