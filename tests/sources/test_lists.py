import json
import socket

import pytest
from openpyxl import Workbook

from gatework.sources import Selection, collect
from gatework.sources.canonical_urls import normalise
from gatework.sources.lists import detect, faults
from gatework.types import Refused

A, B, C = (f"https://example.com/{name}" for name in "abc")
PROSE = "The council voted on Tuesday to make the buses free for a year, after a long debate. "
BOOKMARKS = f"""<!DOCTYPE NETSCAPE-Bookmark-file-1>
<TITLE>Bookmarks</TITLE><H1>Bookmarks</H1>
<DL><p>
<DT><H3>Work</H3>
<DL><p>
  <DT><H3>论文</H3>
  <DL><p><DT><A HREF="{A}?x=1&region=cn" ADD_DATE="1600000000">Tea &amp; buses</A></DL><p>
  <DT><A HREF="{B}" ADD_DATE="1700000000" TAGS="later">B</A>
  <DD>My own remark
</DL><p>
<DT><A HREF="{C}">C</A>
</DL><p>
"""
FEED = f"""<?xml version="1.0"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>
<item><title>A</title><link>{A}</link><pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate>
<content:encoded><![CDATA[<p>{PROSE * 9}</p>]]></content:encoded></item>
<item><title>B</title><link>{B}</link><description>{PROSE * 40} Read more</description></item>
<item><title>C</title><link>{C}</link><description>{PROSE}</description></item>
</channel></rss>"""


@pytest.fixture(autouse=True)
def no_requests(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a request was made"))


@pytest.fixture
def read(tmp_path):
    def read(text, name="saved.txt", encoding="utf-8", **selection):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return collect([str(tmp_path)], selection=Selection(**selection))

    return read


def places(found):
    return [source.location for source in found.sources]


def codes(found):
    return [skip.code for skip in found.skipped]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_bookmarks_keep_their_folders_titles_and_dates(read, encoding):
    sources = read(BOOKMARKS, encoding=encoding).sources

    assert [(s.location, s.title, s.tags, s.saved, s.content) for s in sources] == [
        (f"{A}?x=1&region=cn", "Tea & buses", ("Work", "论文"), "2020-09-13", ""),
        (B, "B", ("Work", "later"), "2023-11-14", ""),
        (C, "C", (), "", ""),
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\r\n\r\n{B}\r\n",
        f"{A},{B}",
        f"# Reading\n\nSome things for later.\n\n- [One]({A}) - good\n- [ ] Two: <{B}>\n",
        f"公交免费了\n{A}\n\n茶的历史\n{B}\n",
        f"1、公交：{A}，值得一看\n2、茶（{B}）。\n",
        f"My links\n\nTitle;URL\nOne;{A}\n;\nTwo;{B}\n",
        f"标题\t链接\n一\t{A}\n二\t{B}\n",
        f"| Title | Link |\n|---|---|\n| One | [here]({A}) |\n| Two | {B} |\n",
        f"| [One]({A}) | good |\n| [Two]({B}) | long |\n",
        json.dumps([{"url": A}, {"url": B}]),
        f'<opml><body><outline text="x" xmlUrl="{A}"/><outline url="{B}"/></body></opml>',
        f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="{A}"/></entry>'
        f'<entry><link href="{B}"/></entry></feed>',
    ],
)
def test_a_list_is_known_by_its_content(read, text):
    found = read(text)

    assert (places(found), found.skipped) == ([A, B], [])


@pytest.mark.parametrize(
    "text",
    [
        f"# Buses\n\n{PROSE}\n\nSource: {A}\n",
        f"# 公交\n\n市议会周二决定公交免费一年\n原文：{A}\n明年起实行。",
        f"The [council]({A}) made the buses free.\n\nRiders told [the paper]({B}) they like it.\n",
        f"{PROSE * 4}\n\n## Links\n\n- {A}\n- {B}\n- {C}\n",
        f"Li, A. (2020). Buses. {A}\nWu, B. (2021). Tea. {B}\n",
        f"[1] 李安. 公交研究[J]. 交通, 2020. {A}\n[2] 吴波. 茶史[M]. 北京, 2021. {B}\n",
        f"# Tool\n\n[![build]({A}.svg)]({A})\n[![docs]({B}.svg)]({B})\n\nA small tool\n",
        f"# Changes\n\n* Keep the order of stops in [#1]({A})\n* Show night buses too in [#2]({B})",
        f"Tool\n====\n\n.. image:: {A}\n   :target: {B}\n",
        f"![one]({A}.png)\n![two]({B}.png)\n",
        f"---\nsource: {A}\n---\nBuses are free\n",
        f"```sh\ncurl {A}\ncurl {B}\n```\n",
        f"Name,Staff,Sales,City,URL\nAcme,3,40,Oslo,{A}\nBolt,5,60,Rome,{B}\n",
        f'<!DOCTYPE html><html><body><a href="{A}">A</a>\n<a href="{B}">B</a></body></html>',
        f'<div>\n<p><a href="{A}">A</a></p>\n<p><a href="{B}">B</a></p>\n</div>',
    ],
)
def test_a_document_that_has_links_stays_a_document(read, tmp_path, text):
    assert places(read(text)) == [str(tmp_path / "saved.txt")]


def test_the_user_can_overrule_either_way(read, tmp_path):
    assert places(read(f"{PROSE * 5} See {A}.", read_as="list")) == [A]
    assert places(read(f"{A}\n{B}", read_as="article")) == [str(tmp_path / "saved.txt")]
    assert codes(read(PROSE, read_as="list")) == ["empty"]


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("【茶的历史-哔哩哔哩】 https://b23.tv/aB3dE9", "https://b23.tv/aB3dE9"),
        (
            "小明发布了一篇笔记，快来看吧！😆 http://xhslink.com/a/Zx9，复制本条信息，打开【小红书】App查看！",
            "http://xhslink.com/a/Zx9",
        ),
        ("https://v.douyin.com/iAb12/ 复制此链接，打开Dou音搜索", "https://v.douyin.com/iAb12/"),
        ("看这个https://b23.tv/aB3dE9很有意思", "https://b23.tv/aB3dE9"),
        ("《https://zh.wikipedia.org/wiki/Java语言》", "https://zh.wikipedia.org/wiki/Java语言"),
        ("(https://en.wikipedia.org/wiki/Tea_(meal))", "https://en.wikipedia.org/wiki/Tea_(meal)"),
    ],
)
def test_share_text_gives_its_link_typed_or_saved(read, text, link):
    assert places(collect([text])) == places(read(text)) == [link]


def test_a_workbook_gives_the_links_behind_its_cells(tmp_path):
    book = Workbook()
    for row in (["Reading"], [], ["Title", "Note"], ["One", "good"], [f'=HYPERLINK("{B}","Two")']):
        book.active.append(row)
    book.active["A4"].hyperlink = A
    book.save(tmp_path / "links.xlsx")
    book = Workbook()
    for row in (["City", "Riders"], ["Oslo", 1], ["Rome", 2], ["Bern", 3], ["Source", A]):
        book.active.append(row)
    book.save(tmp_path / "riders.xlsx")

    assert [(s.location, s.title) for s in collect([str(tmp_path)]).sources] == [
        (A, "One"),
        (B, "Two"),
        (str(tmp_path / "riders.xlsx"), "riders"),
    ]


def test_only_a_full_text_is_taken_for_the_content(read):
    whole, cut, teaser = read(FEED).sources
    rows = read(f'url,note,content\n{A},"{PROSE * 9}",\n{B},,"{PROSE * 9}"\n').sources

    assert PROSE in whole.content
    assert (whole.saved, cut.content, teaser.content) == ("2024-03-05", "", "")
    assert [bool(row.content) for row in rows] == [False, True]


@pytest.mark.parametrize(
    "day", ["2024年4月25日", "25/04/2024", "4/25/2024", "25.04.2024", "April 25, 2024", "45407"]
)
def test_a_date_is_read_unless_it_has_two_readings(read, day):
    found = read(f"url;date\n{A};{day}\n{B};03/04/2024\n")

    assert [source.saved for source in found.sources] == ["2024-04-25", ""]


def test_a_typed_address_that_is_no_web_link_is_reported(read):
    found = read(f"{A}\nwww.example.com/b\nfile:///C:/diary.txt\n")

    assert (places(found), codes(found)) == ([A], ["unsupported"] * 2)


def test_a_list_never_gives_a_local_path(read):
    entries = ["/home/me/diary.txt", "file:///C:/diary.txt", f"javascript:open('{B}')", "http://"]
    found = read("url,title\n" + "".join(f"{e},x\n" for e in [*entries, A, A + "1", A + "2"]))

    assert places(found) == [A, A + "1", A + "2"]
    assert codes(found) == ["unsupported"] * 4


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (BOOKMARKS[: BOOKMARKS.index(C) + 9], 2),
        (FEED[: FEED.index(C) + 12], 2),
        (f'{{"roots": {{"bar": {{"children": [{{"url": "{A}"', 0),
        (f'url,title\n{A},One\n{B},"Tw', 1),
    ],
)
def test_a_list_that_was_cut_short_says_so(read, text, count):
    found = read(text)

    assert (len(found.sources), codes(found)) == (count, ["broken"])


def test_entities_are_not_expanded(read):
    found = read(FEED.replace("<rss", '<!DOCTYPE rss [<!ENTITY a "b">]><rss'))

    assert (found.sources, codes(found)) == ([], ["unsupported"])


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ENTRIES"])
def test_a_list_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(faults, limit, 2)

    assert codes(read(BOOKMARKS)) == ["too_large"]


def test_duplicates_are_reported_and_give_their_tags_to_the_first(read):
    first = f"{A}?utm_source=x"
    found = read(f"url,tags,content\n{first},one,\n{A},two,{PROSE[:40] * 9}\n{B},,{PROSE[:40] * 9}")

    assert [(s.location, s.tags) for s in found.sources] == [(first, ("one", "two"))]
    assert codes(found) == ["duplicate", "duplicate"]


def test_a_copy_of_a_file_is_a_duplicate(read):
    read(PROSE, "a.txt")
    read(PROSE.upper(), "b.txt")
    found = read(PROSE, "c.txt")

    assert ([s.title for s in found.sources], codes(found)) == (["a", "b"], ["duplicate"])


WECHAT = "https://mp.weixin.qq.com/s?__biz=Mz==&mid=1&sn=f&idx="
VIDEO = "https://www.bilibili.com/video/BV1x"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (A, "http://WWW.example.com/a/?fbclid=1#top", True),
        (f"{WECHAT}1", f"{WECHAT}1&chksm=9&scene=21#rd", True),
        (f"{WECHAT}1", f"{WECHAT}2", False),
        ("https://youtu.be/x?si=1", "https://m.youtube.com/watch?v=x&t=9", True),
        ("https://youtube.com/watch?v=x", "https://youtube.com/watch?v=X", False),
        (VIDEO, f"{VIDEO}/?p=1&buvid=7", True),
        (VIDEO, f"{VIDEO}?p=2", False),
        (f"{A}#/song?id=1", f"{A}#/song?id=2", False),
        (f"{A}?q=%B2%E8", f"{A}?q=%B3%B5", False),
    ],
)
def test_tracking_does_not_tell_pages_apart_and_identity_does(one, other, same):
    assert (normalise(one) == normalise(other)) is same


@pytest.mark.parametrize(
    ("selection", "titles"),
    [
        ({"folders": ("work",)}, ["Tea & buses", "B"]),
        ({"folders": ("Work/论文",)}, ["Tea & buses"]),
        ({"since": "2023-11-14"}, ["B", "C"]),
        ({"since": "2021-01-01", "limit": 1}, ["B"]),
    ],
)
def test_a_selection_takes_part_and_counts_the_rest(read, selection, titles):
    found = read(BOOKMARKS, **selection)

    assert ([s.title for s in found.sources], found.left_out) == (titles, 3 - len(titles))


@pytest.mark.parametrize(
    ("selection", "remedy"),
    [
        ({"folders": ("Play",)}, "Work, Work/论文"),
        ({"since": "03/04/2024"}, "2025-03-31"),
        ({"since": "2024-02-30"}, "2025-03-31"),
        ({"limit": 0}, "1 or more"),
    ],
)
def test_a_wrong_selection_is_refused(read, selection, remedy):
    with pytest.raises(Refused, match=remedy):
        read(BOOKMARKS, **selection)


def test_the_media_table_can_be_extended():
    rules = {"vimeo.com": "video", "example.org/talks": "audio", ".DJVU": "document"}
    links = ["player.vimeo.com/1", "example.org/talks/1", "example.org/talkshow", "a.org/b.djvu"]

    found = collect([f"https://{link}" for link in links], media_rules=rules)

    assert [s.media for s in found.sources] == ["video", "audio", "unknown", "document"]


@pytest.mark.parametrize("rules", [{"vimeo.com": "film"}, {"https://vimeo.com": "video"}])
def test_a_wrong_media_rule_is_refused(rules):
    with pytest.raises(Refused, match="vimeo"):
        collect([A], media_rules=rules)


@pytest.mark.corpus
def test_every_real_export_gives_its_links(corpus):
    folder = corpus / "bookmarks"
    for line in (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines():
        expected = json.loads(line)
        found = collect([str(folder / expected["file"])])
        repeats = [skip.source.location for skip in found.skipped if skip.code == "duplicate"]

        assert {*places(found), *repeats} == {u for u in expected["urls"] if u.startswith("http")}
        assert "broken" not in codes(found)


@pytest.mark.corpus
def test_no_real_page_or_document_is_taken_for_a_list(corpus):
    found = collect([str(corpus / "pages"), str(corpus / "documents")])

    assert found.sources
    assert not [place for place in places(found) if place.startswith("http")]


@pytest.mark.parametrize(
    "text",
    [
        f'[{{"url": "{A}", "title": "Tea\\ud83d"}}]',
        f"<rss><item><title>Tea&#55357;&#xDE00;&#99999999999;</title><link>{A}</link></item></rss>",
        f'<opml><![ odd ]><outline text="Tea" url="{A}"/></opml>',
    ],
)
def test_half_an_emoji_or_stray_markup_does_not_cost_a_list(read, text):
    found = read(text)

    assert [(source.location, source.title) for source in found.sources] == [(A, "Tea")]
    assert found.skipped == []


def test_a_parser_that_fails_costs_one_list(read, tmp_path, monkeypatch):
    monkeypatch.setattr("feedparser.parse", lambda *_, **__: 1 / 0)
    (tmp_path / "feed.xml").write_text(FEED, encoding="utf-8")
    found = read(f"{A}\n{B}\n")

    assert (places(found), codes(found)) == ([A, B], ["broken"])


def test_an_item_with_mismatched_tags_does_not_cost_a_feed(read):
    broken = "<item><title>a</titee><conten\nt:encoded>x</content:encoded></item></channel>"

    assert places(read(FEED.replace("</channel>", broken)))[:3] == [A, B, C]


def test_a_long_list_gives_the_same_from_its_own_process(tmp_path):
    rows = (f"{A}/{n},标题 {n},a/b,x;y,Marked {n}" for n in range(2000))
    (path := tmp_path / "long.csv").write_text(
        "\n".join(["url,title,folder,tags,highlight", *rows]), encoding="utf-8"
    )
    listing = detect.read_list(path)
    assert listing == detect.parse(path, force=False) and listing.entries[-1].highlights


def test_a_list_that_takes_too_long_costs_only_itself(read, tmp_path, monkeypatch):
    monkeypatch.setattr("gatework.sources.limits.TIMEOUT_SECONDS", 0.001)
    (tmp_path / "long.txt").write_text(f"{B}\n" * 9999, encoding="utf-8")
    found = read(A)
    assert (places(found), codes(found)) == ([A], ["timeout"])
