"""Which paragraphs of a page are its article, and whose words a thread's posts are."""

import json

import pytest

from gatework.sources import access_walls
from gatework.sources.failures import NotRead
from gatework.sources.formats.html import read_markup

LINES = [
    f"In week {n} the seedlings moved to a cooler shelf, where they grew shorter and stronger."
    for n in range(8)
]
PROSE = "".join(f"<p>{line}</p>" for line in LINES)
ASKED, REPLIED = "Why do my seedlings fall over?", "They need more light."
SAID = "A tray of twelve costs nine dollars at the market, and the price has not moved for a year. "


def read(body, head=""):
    return read_markup(f"<html><head><title>Seedlings</title>{head}</head><body>{body}")


def voice(document, words):
    start = document.text.index(words)
    found = document.other_voice(start, start + len(words))
    return found and found.en


@pytest.mark.parametrize(
    ("closing", "is_kept"),
    [
        (
            "<aside>Basil is toxic.</aside><footer>Prices exclude VAT.</footer></article>",
            True,
        ),
        (
            "<footer class='entry-footer'>Basil is toxic. Prices exclude VAT.</footer></article>",
            False,
        ),
        ("</article><footer>Basil is toxic. Prices exclude VAT.</footer>", False),
    ],
)
def test_sentences_in_the_articles_own_aside_and_footer_stay(closing, is_kept):
    text = read(f"<article><h1>Seedlings</h1>{PROSE}{closing}").text

    assert ("is toxic" in text, "exclude VAT" in text) == (is_kept, is_kept)


def teasers(card):
    return "".join(
        card.format(n=n, link=f"<a href='/{n}'>Ten ways to grow basil, part {n}</a>")
        for n in range(4)
    )


@pytest.mark.parametrize(
    "noise",
    [
        teasers(
            "<div class='x1'><div>{link}</div>"
            "<p>Basil likes warm days, and will not stand a cold night.</p></div>"
        ),
        f"<h3>编辑精选</h3><ul>{teasers('<li>{link}</li>')}</ul>",
        "<h3>About the author</h3><p>Ada grows basil in Leeds, and has written books on it.</p>",
        "<p>Sign up for our newsletter, and get news of basil in your inbox each week.</p>",
        "<figure><figcaption>Basil on a sill. Photo: Getty Images</figcaption></figure>",
        "<div id='comments'>"
        + "<p>I tried basil once, and every plant died within the month.</p>" * 30
        + "</div>",
    ],
)
def test_what_follows_an_article_is_left_out(noise):
    assert read(f"<div>{PROSE}{noise}</div>").text == "\n\n".join(LINES)


@pytest.mark.parametrize(
    "part",
    [
        f"<h2>Related work</h2><p>{SAID} See <a href='/a'>Moss and others</a>.</p>",
        f"<section id='cookies' class='level2'><h2>Cookies</h2><p>{SAID}</p></section>",
        f"<aside><p>{SAID}</p></aside>",
        f"<div class='share-price'><p>{SAID * 3}</p></div>",
        f"<figure><figcaption>Figure 2. {SAID}</figcaption></figure>",
        f"<details><summary>Prices</summary><p>{SAID}</p></details>",
        f"<div hidden id='S:1'><p>{SAID}</p></div>",
    ],
)
def test_the_authors_words_stay_whatever_their_frame_is_called(part):
    text = read(
        f"<article>{PROSE}{part}<p>So cool shelves are best, at least for the first two months.</p>"
    ).text

    assert SAID.strip() in text
    assert text.endswith("two months.")


def test_a_summary_above_the_container_and_a_paragraph_below_it_are_kept():
    text = read(
        f"<main><header><h1>Seedlings</h1><p>{SAID}</p></header><div><div>{PROSE * 4}</div>"
        "<p>So cool shelves are best, at least for the first two months.</p></div></main>"
    ).text

    assert SAID.strip() in text
    assert text.endswith("two months.")


def test_the_next_story_on_an_endless_page_is_not_the_article():
    following = f"<article><h1><a href='/2'>Basil</a></h1><p>{SAID * 9}</p></article>"

    assert "tray" not in read(f"<article><h1>Seedlings</h1>{PROSE}</article>{following}").text


def test_a_page_that_hides_everything_until_its_script_runs_is_read():
    assert LINES[7] in read(f"<p>Loading</p><div style='display:none'>{PROSE}</div>").text


def test_prose_that_is_hidden_inside_the_article_is_a_gap():
    document = read(f"<article>{PROSE}<div style='display:none'>{SAID * 3}</div></article>")

    assert "tray" not in document.text
    assert "hides some text" in document.gaps[0].en and "A tray" in document.gaps[0].en


def test_the_text_that_a_page_states_for_search_engines_is_counted():
    stated = json.dumps({"@type": "NewsArticle", "articleBody": "\n".join(LINES)})
    head = f"<script type='application/ld+json'>{stated}</script>"

    assert read(f"<article>{PROSE}</article>", head).gaps == ()
    assert "In week 1" in read(f"<article><p>{LINES[0]}</p></article>", head).gaps[0].en
    assert read("<div id='app'></div>", head).text == "\n\n".join(LINES)


ALIKE = (
    "<div class='k1'><div><a href='/u/{name}'>{name}</a><i>{time}</i></div>"
    "<div class='k2'>{text}</div><div><a href='#'>Reply</a></div>{inner}</div>"
)
THREADS = {
    "github": "<div data-testid='issue-viewer-issue-container'>"
    "<a data-hovercard-type='user'><img></a>"
    "<a data-testid='issue-body-header-author'>Ada</a><div data-testid='issue-body-viewer'>"
    f"<div class='markdown-body'><p>{ASKED}</p></div></div></div><div class='react-issue-comment'>"
    f"<a data-testid='avatar-link'>Bo</a><div class='markdown-body'>{REPLIED}</div></div>",
    "mastodon": "<div class='detailed-status'><strong class='display-name__html'>Ada</strong>"
    f"<div class='status__content'><div class='status__content__text'>{ASKED}</div>Translate</div>"
    "</div><div class='status status-reply'><strong class='display-name__html'>Bo</strong>"
    f"<div class='status__content'>{REPLIED}</div></div>",
    "tieba": f"<a class='head-name'>Ada</a><div class='pb-content-wrap'>{ASKED}</div>"
    "<div class='pb-comment-item'><a class='head-name'>Bo</a><div class='comment-content'>"
    f"<div class='pb-rich-text'>{REPLIED}</div><span>第2楼</span></div></div>",
    "x": "".join(
        f"<article data-testid='tweet' tabindex='{index}'>"
        f"<div data-testid='User-Name'><a>{name}</a></div>"
        f"<div data-testid='tweetText'>{text}</div></article>"
        for index, name, text in ((-1, "Ada", ASKED), (0, "Bo", REPLIED))
    ),
    "unknown": ALIKE.format(name="Ada", time="2024-03-05", text=ASKED, inner="")
    + ALIKE.format(name="Bo", time="3 小时前", text=REPLIED, inner=""),
    "unknown, nested": ALIKE.format(
        name="Ada",
        time="May 3, 2024",
        text=ASKED,
        inner=ALIKE.format(name="Bo", time="2 days ago", text=REPLIED, inner=""),
    ),
}


@pytest.mark.parametrize("site", THREADS)
def test_replies_are_kept_and_are_not_the_authors(site):
    document = read(THREADS[site])

    assert document.text == f"{ASKED}\n\nComment by Bo\n\n{REPLIED}"
    assert (document.author, voice(document, ASKED)) == ("Ada", None)
    assert voice(document, REPLIED) == "Comment by Bo"


def test_the_replies_to_a_short_post_are_kept_whatever_their_markup():
    replies = "".join(
        f"<li><div><a href='/u/{n}'>网友{n}</a>：<span>光照要足，第{n}周就会好起来的。</span></div>"
        "<div>24-3-5 12:30 来自北京</div></li>"
        for n in range(3)
    )
    document = read(
        f"<div><p>我的幼苗总是倒伏，已经换过两次土了，请问这是什么原因？</p></div><ul>{replies}</ul>"
    )

    assert voice(document, "我的幼苗") is None
    assert voice(document, "第2周") == "Comment by 网友2"


@pytest.mark.parametrize("site", ["mastodon", "x", "unknown"])
def test_an_article_that_quotes_posts_is_still_the_article(site):
    text = read(f"<article>{PROSE}{THREADS[site]}{PROSE}</article>").text

    assert text.count(LINES[7]) == 2


@pytest.mark.parametrize("around", ["{}", "<html><body><pre>{}</pre></body></html>"])
def test_zhihus_block_page_is_a_wall_that_a_person_can_clear(around):
    answer = json.dumps({"error": {"message": "您当前请求存在异常", "code": 40362}})
    with pytest.raises(NotRead) as caught:
        read_markup(around.format(answer))

    assert caught.value.code == "blocked"
    assert access_walls.clearable(caught.value)


def test_another_error_in_json_is_quoted_and_an_article_about_one_is_read():
    error = '{"error": "quota exceeded"}'
    with pytest.raises(NotRead, match="quota exceeded"):
        read_markup(error)

    assert error in read(f"<article>{PROSE}<pre>{error}</pre></article>").text


@pytest.mark.parametrize(
    "part",
    [
        "<div class='amended'><p>It cost 4m, not 40m.</p></div>",
        "<aside><p>It cost 4m, not 40m.</p></aside>",
        "<section><h2>Prices</h2><ul><li>It cost 4m, not 40m.</li></ul></section>",
        "<table><tr><td><p>Cost</p></td><td><p>It cost 4m, not 40m.</p></td></tr></table>",
    ],
)
def test_a_short_part_after_the_container_is_kept_inside_the_pages_own_frame(part):
    assert "not 40m" in read(f"<main><h1>Seedlings</h1><div>{PROSE}</div>{part}</main>").text


def test_an_authors_links_to_other_sites_are_kept():
    links = teasers("<li>{link}</li>").replace("href='", "href='https://example.org")
    own = "<link rel='canonical' href='https://example.com/a'>"

    assert "part 3" in read(f"<article>{PROSE}<ul>{links}</ul></article>", own).text


def test_a_long_comment_does_not_become_a_short_posts_article():
    comments = f"<div id='comments'><div class='comment'><p>{SAID}</p></div></div>"

    assert read(f"<div><h1>Closed</h1><p>No class today.</p></div>{comments}").text == (
        "Closed\n\nNo class today."
    )


@pytest.mark.parametrize("heading", ["Discussion (2)", "精选留言", "2 Answers"])
def test_what_stands_under_a_heading_of_comments_is_not_the_authors(heading):
    posts = f"<div><b>Bo</b><p>{SAID}</p></div><div><b>Cy</b><p>{REPLIED}</p></div>"
    document = read(f"<article><p>{LINES[0]}</p><h2>{heading}</h2>{posts}</article>")

    assert voice(document, LINES[0]) is None
    assert voice(document, "A tray") and voice(document, REPLIED)


@pytest.mark.parametrize(
    "part",
    [
        "<h2 id='advertising-on-github'>10. Advertising on GitHub</h2><p>{}</p>",
        "<h2 id='user-content-10-advertising-on-github-1'>10. Advertising on GitHub</h2><p>{}</p>",
        "<h2 id='advertising'>10. Advertising on GitHub</h2><p>{}</p>",
        "<section id='ad'><h2>9. Ads</h2></section><section id='advertising'>"
        "<header><h2>10. Advertising on GitHub</h2></header><p>{}</p></section>",
    ],
)
def test_a_heading_whose_id_is_made_from_its_own_words_stays(part):
    text = read(f"<article><h1>Seedlings</h1>{PROSE}{part.format(SAID)}{PROSE}</article>").text

    assert "10. Advertising on GitHub" in text
    assert SAID.strip() in text


@pytest.mark.parametrize(
    ("name", "title"), [("comments", "3 Comments"), ("newsletter", "The weekly newsletter")]
)
def test_a_box_that_is_named_for_its_heading_still_goes(name, title):
    box = f"<div id='{name}'><h3>{title}</h3><p>{SAID}</p></div>"

    assert SAID.strip() not in read(f"<article><h1>Seedlings</h1>{PROSE}{box}</article>").text
