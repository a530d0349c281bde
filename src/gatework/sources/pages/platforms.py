"""Where forum software and Q&A sites keep their posts. `{name}` in a path tests for a class."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Posts:
    """`body` and `speaker` are paths from each `post`; the first that they select counts."""

    post: str
    body: str
    speaker: str
    kind: Literal["comment", "answer"] = "comment"


@dataclass(frozen=True)
class Platform:
    """`word` is in the markup of all its threads. `opening` selects the post that starts one."""

    name: str
    word: str
    opening: Posts
    replies: tuple[Posts, ...]


def _uniform(name: str, word: str, posts: Posts, first: str = "1") -> Platform:
    """Describe a forum whose opening post looks like a reply, but passes the test `first`."""
    opening = Posts(f"({posts.post})[{first}]", posts.body, posts.speaker)
    return Platform(name, word, opening, (posts,))


_STACK_BODY = ".//*[{js-post-body} or {post-text}]"
# An edited post is signed by its editor first.
_STACK_NAME = "(.//*[{user-details}])[last()]/a"
_OLD_REDDIT = ("./*[{entry}]//*[{md}]", "@data-author")
_UNANSWERED = "not(ancestor::*[contains(@itemtype, '/Answer')])"
_PERSON = "//*[@itemprop='name']"
_GITHUB_NAME = (
    "a[normalize-space()][@data-testid='avatar-link' or @data-hovercard-type='user'"
    " or contains(@class, 'AuthorL') or contains(@class, 'authorL') or {author}]"
)
_MASTODON = (
    "(.//*[{status__content__text}] | .//*[{status__content}][not(.//*[{status__content__text}])])",
    ".//*[{display-name__html} or {display-name__account}]",
)
_TWEET = (".//*[@data-testid='tweetText']", ".//*[@data-testid='User-Name']//a")

PLATFORMS = (
    Platform(
        "zhihu",
        "RichContent-inner",
        Posts(
            "//div[{QuestionHeader}]",
            ".//*[{QuestionRichText}]",
            ".//*[{QuestionAuthor}]//meta[@itemprop='name']/@content",
        ),
        (
            Posts(
                "/html[not(.//div[{Post-RichText}])]//div[{ContentItem}]",
                ".//*[{RichContent-inner}]//*[{RichText}]",
                ".//*[{AuthorInfo}]/meta[@itemprop='name']/@content",
                "answer",
            ),
        ),
    ),
    Platform(
        "stackexchange",
        "user-details",
        Posts("//div[@id='question']", _STACK_BODY, _STACK_NAME),
        (
            Posts("//div[@data-answerid]", _STACK_BODY, _STACK_NAME, "answer"),
            Posts("//li[{comment}]", ".//*[{comment-copy}]", ".//*[{comment-user}]"),
        ),
    ),
    _uniform(
        "discourse",
        "cooked",
        Posts("//article[@data-post-id]", ".//*[{cooked}]", ".//*[{names}]//a"),
        "@id='post_1'",
    ),
    _uniform(
        "discourse",
        "crawler-post",
        Posts("//div[{crawler-post}]", ".//div[{post}]", ".//*[{creator}]//a"),
        "@id='post_1'",
    ),
    _uniform(
        "discuz",
        "postmessage_",
        Posts(
            "//div[starts-with(@id, 'post_')]",
            ".//*[starts-with(@id, 'postmessage_')]",
            ".//*[{authi}]/a",
        ),
        "position()=1 and not(//div[{pg}]/strong[. != '1'])",
    ),
    _uniform(
        "xenforo",
        "bbWrapper",
        Posts("//article[@data-author]", ".//*[{bbWrapper}]", "@data-author"),
        "position()=1 and not(//link[@rel='prev'])",
    ),
    _uniform(
        "phpbb",
        "postbody",
        Posts("//div[{postbody}]", ".//div[{content}]", ".//*[{author}]//strong"),
        "position()=1 and not(//*[{pagination}]//li[{active}][normalize-space() != '1'])",
    ),
    _uniform(
        "tieba",
        "d_post_content",
        Posts("//div[{l_post}]", ".//*[{d_post_content}]", ".//*[{p_author_name}]"),
        "position()=1 and not(//*[{tP}][. != '1'])",
    ),
    Platform(
        "tieba",
        "pb-co",
        Posts(
            "//*[{pb-content-wrap}][not(ancestor::*[{pb-comment-item}])]",
            ".",
            "(preceding::*[{head-name}])[last()] | (.//*[{head-name}])[1]",
        ),
        (
            Posts(
                "//*[{pb-comment-item} or {pb-lzl-item}]",
                "(.//*[{pb-rich-text} or {pb-text-wrapper}]"
                " | .//*[{comment-content}][not(.//*[{pb-rich-text} or {pb-text-wrapper}])])[1]",
                ".//*[{head-name}]",
            ),
        ),
    ),
    Platform(
        "github",
        "issue-body-viewer",
        Posts(
            "//*[@data-testid='issue-body-viewer' or @id='issue-body-viewer'"
            " or {issue-body-viewer}]",
            "(.//*[{markdown-body}])[1] | self::*[not(.//*[{markdown-body}])]",
            f"//a[@data-testid='issue-body-header-author'] | (preceding::{_GITHUB_NAME})[last()]",
        ),
        (
            Posts(
                "//*[{react-issue-comment} or @data-wrapper-timeline-id]",
                ".//*[{markdown-body}]",
                f".//{_GITHUB_NAME}",
            ),
        ),
    ),
    _uniform(
        "github",
        "timeline-comment",
        Posts("//div[{timeline-comment}]", ".//*[{comment-body}]", ".//a[{author}]"),
    ),
    Platform(
        "v2ex",
        "V2EX",
        Posts("//*[@id='Main']", ".//*[{topic_content}]", ".//*[{header}]/small/a"),
        (Posts("//div[starts-with(@id, 'r_')]", ".//*[{reply_content}]", ".//strong/a"),),
    ),
    Platform(
        "reddit",
        "<shreddit-comment",
        Posts("//shreddit-post", ".//*[@slot='text-body']", "@author"),
        (Posts("//shreddit-comment", "./*[@slot='comment']", "@author"),),
    ),
    Platform(
        "reddit",
        "commentarea",
        Posts("//div[{thing} and {link}]", *_OLD_REDDIT),
        (Posts("//div[{thing} and {comment}]", *_OLD_REDDIT),),
    ),
    Platform(
        "hackernews",
        "fatitem",
        Posts("//table[{fatitem}]", ".//*[{toptext} or {commtext}]", ".//*[{hnuser}]"),
        (Posts("//tr[{comtr}]", ".//*[{commtext}]", ".//*[{hnuser}]"),),
    ),
    Platform(
        "mastodon",
        "detailed-status",
        Posts("//div[{detailed-status}]", *_MASTODON),
        (Posts("//div[{status}]", *_MASTODON),),
    ),
    Platform(
        "x",
        "tweetText",
        Posts("//article[@data-testid='tweet'][@tabindex='-1']", *_TWEET),
        (
            Posts("//article[@data-testid='tweet']", *_TWEET),
            Posts("//article//div[@role='link']", _TWEET[0], ".//*[@data-testid='User-Name']"),
        ),
    ),
    _uniform("gmail", "data-message-id", Posts("//div[{adn}]", ".//*[{a3s}]", ".//*[@email]")),
    Platform(
        "schema",
        "schema.org/QAPage",
        Posts(
            "//*[contains(@itemtype, 'schema.org/Question')]",
            f".//*[@itemprop='text'][{_UNANSWERED}]",
            f".//*[@itemprop='author'][{_UNANSWERED}]{_PERSON}",
        ),
        (
            Posts(
                "//*[contains(@itemtype, 'schema.org/Answer')]",
                ".//*[@itemprop='text']",
                f".//*[@itemprop='author']{_PERSON}",
                "answer",
            ),
        ),
    ),
)

VIDEO_COMMENTS = (
    Posts(
        "//ytd-comment-view-model | //ytd-comment-renderer",
        ".//*[@id='content-text']",
        ".//*[@id='author-text']",
    ),
    Posts(
        "//bili-comment-renderer | //bili-comment-reply-renderer",
        ".//bili-rich-text",
        ".//*[@id='user-name']",
    ),
)
