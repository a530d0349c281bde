import pytest

from gatework.sources import limits
from gatework.sources.failures import NotRead
from gatework.sources.formats import parse

from support.files import make_docx, make_pdf

ENGLISH = (
    "Tea grows best on misty hills, where the leaves open slowly and keep their flavour. "
    "Pickers take only the bud and the first two leaves, and they do it before noon. "
    "The leaves then wither on bamboo trays for most of a day before they are rolled."
)
CHINESE = "茶树喜欢多雾的山地，叶片生长缓慢，因此保留了更多的香气。采茶的人只取一芽两叶。"
TRADITIONAL = "茶樹喜歡多霧的山地，葉片生長緩慢，因此保留了更多的香氣。採茶的人只取一芽兩葉。"


def page(body, head=""):
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>".encode()


def refusal(data, hint):
    with pytest.raises(NotRead) as failure:
        parse(data, hint)
    return failure.value.code


def spans(document):
    return [(block.kind, document.text[block.start : block.end]) for block in document.blocks]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((CHINESE, name) for name in ("utf-8", "utf-8-sig", "gbk", "utf-16")),
        (TRADITIONAL, "big5"),
        (f"“Café” – {ENGLISH}", "cp1252"),
    ],
)
def test_ordinary_encodings_give_the_same_text(text, encoding):
    assert parse(f"{text}\r\n".encode(encoding), "plain").text == text


@pytest.mark.parametrize("text", [CHINESE, ENGLISH])
def test_utf_16_without_a_byte_order_mark_is_refused(text):
    assert refusal(f"{text}\r\n".encode("utf-16-le"), "plain") == "unsupported"


def test_wrapped_text_is_joined_and_its_list_is_not():
    text = (
        "Tea\n\nTea grows best on the misty hills of Fujian and of\n"
        "Yunnan, where leaves open slowly, as is well-\nknown, and keep their fla-\nvour.\n\n"
        "- green\n- black\n"
    )
    document = parse(text.encode(), "plain")

    assert document.title == "Tea"
    assert document.text == (
        "Tea\n\nTea grows best on the misty hills of Fujian and of Yunnan, where leaves open "
        "slowly, as is well-known, and keep their flavour.\n\n- green\n- black"
    )


def test_chinese_lines_are_joined_without_spaces_unless_each_is_a_paragraph():
    wrapped = "\n".join(CHINESE[start : start + 15] for start in range(0, len(CHINESE), 15))

    assert parse(wrapped.encode(), "plain").text == CHINESE
    assert parse(wrapped.encode(), "markdown").text == CHINESE
    assert parse(f"{CHINESE}\n{CHINESE}".encode(), "plain").text == f"{CHINESE}\n\n{CHINESE}"


def test_markdown_loses_its_marks_and_keeps_its_structure():
    text = (
        "---\ntitle: 1.10\nauthor: [Li, Wu]\ndate: 2024-03-05\ntags: [tea, 茶]\n"
        "source: https://example.com/tea\n---\n# Tea\n\nIt is **good**, says\n"
        "[Li](https://example.com) of [[Hills|the hills]].![cup](cup.png)\n\n**注意：**水温\n\n"
        "1. boil\n2. pour\n\n```\nif hot:\n    a = **b**\n```\n\n| a | b |\n|-|-|\n| 1 | 2 |\n"
    )
    document = parse(text.encode(), "markdown")

    assert document.text.startswith(
        "Tea\n\nIt is good, says Li of the hills.\n\n注意：水温\n\n1. boil\n2. pour\n\n"
    )
    assert spans(document) == [("code", "if hot:\n    a = **b**"), ("table", "a | b\n1 | 2")]
    assert (document.title, document.author, document.date) == ("1.10", "Li, Wu", "2024-03-05")
    assert (document.link, document.tags) == ("https://example.com/tea", ("tea", "茶"))
    assert document.place(10) == "“Tea”, paragraph 2"


def test_a_page_gives_its_article_and_only_the_details_that_it_states():
    data = page(
        f"<nav><a href='/'>Home</a></nav><article><h1>Growing tea</h1><p>{ENGLISH}</p></article>"
        "<footer>© 2019 Leaf Daily</footer>",
        "<!-- saved from url=(0023)https://example.com/tea -->"
        "<title>Growing tea | Leaf Daily</title><meta name='author' content='Ann Lee'>",
    )
    document = parse(data, "pdf")

    assert document.text == f"Growing tea\n\n{ENGLISH}"
    assert (document.title, document.author, document.date) == ("Growing tea", "Ann Lee", "")
    assert (document.link, document.media) == ("https://example.com/tea", "article")


def test_a_site_container_is_read_whatever_charset_the_page_declares():
    body = f"<p>推荐阅读</p><div id='js_content'><p>{CHINESE}</p></div>"
    data = page(body, "<meta charset=gb2312>")

    assert parse(data, "html").text == CHINESE
    assert parse(data.decode().encode("gbk"), "html").text == CHINESE


@pytest.mark.parametrize(
    "wall",
    [
        "<h2>环境异常</h2><p>当前环境异常，完成验证后即可继续访问。</p>",
        "<p>该内容已被发布者删除</p>",
        "<p>Verify you are human by completing the action below.</p>",
        "<form><label>Email</label><input type='password'></form>",
    ],
)
def test_a_wall_is_blocked_only_when_the_article_is_missing(wall):
    assert refusal(page(wall), "html") == "blocked"
    assert ENGLISH in parse(page(f"<article><p>{ENGLISH}</p></article>{wall}"), "html").text


def test_a_pdf_sentence_stays_whole_across_pages_without_headers_or_numbers(tmp_path):
    pages = [
        "# Growing tea\n\nTea grows best on the misty hills of the south,\n"
        "where leaves open slowly and so keep their fla-\n"
        "vour. Pickers take only the bud and two leaves,",
        "and they do it before noon.\n\nThe leaves then wither.",
    ]
    path = make_pdf(tmp_path / "a.pdf", pages, header="Leaf Daily", numbered=True)
    document = parse(path.read_bytes(), "html")

    assert document.text == (
        "Growing tea\n\nTea grows best on the misty hills of the south, where leaves open slowly "
        "and so keep their flavour. Pickers take only the bud and two leaves, and they do it "
        "before noon.\n\nThe leaves then wither."
    )
    assert document.title == "Growing tea"
    assert document.place(document.text.index("before noon")) == "page 2"


def test_a_chinese_pdf_is_joined_without_spaces(tmp_path):
    path = make_pdf(tmp_path / "a.pdf", [f"{CHINESE[:22]}\n{CHINESE[22:]}"], title="茶")
    document = parse(path.read_bytes(), "pdf")

    assert (document.text, document.title, document.language) == (CHINESE, "茶", "zh")


def test_a_docx_keeps_headings_and_tables_under_any_extension(tmp_path):
    content = ["# Tea", CHINESE, [["Kind", "Heat"], ["Green", "80"]]]
    document = parse(make_docx(tmp_path / "a.docx", content, author="Li").read_bytes(), "")

    assert document.text.startswith(f"Tea\n\n{CHINESE}\n\n")
    assert spans(document) == [("table", "Kind | Heat\nGreen | 80")]
    assert (document.title, document.author) == ("Tea", "Li")


def test_too_many_pages_or_unpacked_bytes_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGES", 1)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100)

    assert refusal(make_pdf(tmp_path / "a", ["a", "b"]).read_bytes(), "pdf") == "too_large"
    assert refusal(make_docx(tmp_path / "b", ["a"]).read_bytes(), "docx") == "too_large"


def test_colours_copied_from_a_terminal_are_dropped():
    assert parse(b"\x1b[32mTea\x1b[0m grows.", "plain").text == "Tea grows."


@pytest.mark.parametrize("field", ["? [[a]]\n: b", 'note: "\\U99999999"', "%YAML 1.9"])
def test_front_matter_that_is_not_yaml_keeps_its_other_fields(field):
    document = parse(f"---\ntitle: Tea\n{field}\n---\nIt grows.".encode(), "markdown")

    assert (document.title, document.text) == ("Tea", "It grows.")
