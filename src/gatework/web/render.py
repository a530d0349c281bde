"""Turn a template into a page in the reader's language. Whatever is passed in stays text."""

from datetime import UTC, datetime
from functools import cache, partial

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, pass_context
from jinja2.runtime import Context
from markdown_it import MarkdownIt
from markupsafe import Markup

from gatework.types import Language, Phrase
from gatework.web.remedies import for_browser

_YEAR_SECONDS = 365 * 86400
_AGES = (
    (86400, Phrase("{n} d ago", "{n} 天前")),
    (3600, Phrase("{n} h ago", "{n} 小时前")),
    (60, Phrase("{n} min ago", "{n} 分钟前")),
)


def language_of(request: Request) -> Language:
    """Return the first choice among `?lang=`, the cookie, the setting and the browser's."""
    chosen: str = (
        request.query_params.get("lang")
        or request.cookies.get("lang")
        or request.app.state.shared.gatework.settings.lang
        or request.headers.get("accept-language", "")
    )
    return "zh" if chosen.lower().startswith("zh") else "en"


def render(
    request: Request, template: str, /, *, status_code: int = 200, **values: object
) -> HTMLResponse:
    """Fill in `template`, which also gets `t`, `say`, `language`, `theme`, `holder`, `request`."""
    language = language_of(request)
    theme = request.cookies.get("theme")
    page = (
        _environment()
        .get_template(template)
        .render(
            request=request,
            holder=request.state.holder,
            language=language,
            theme=theme if theme in ("light", "dark") else "",
            t=partial(_translate, language),
            say=partial(_say, language),
            **values,
        )
    )
    response = HTMLResponse(page, status_code)
    if "lang" in request.query_params:
        response.set_cookie("lang", language, max_age=_YEAR_SECONDS, samesite="strict")
    return response


def markdown(text: str) -> Markup:
    """Render Markdown. HTML in it is shown as text, and no image is loaded."""
    return Markup(_parser().render(text))


def _translate(language: Language, en: str, zh: str, /, **fields: object) -> str:
    return Phrase(en, zh).say(language, **fields)


def _say(language: Language, words: Phrase | str, /, **fields: object) -> str:
    return words.say(language, **fields) if isinstance(words, Phrase) else words


@pass_context
def _ago(context: Context, when: datetime | str | float) -> str:
    if isinstance(when, str):
        when = datetime.fromisoformat(when)
    elif not isinstance(when, datetime):
        when = datetime.fromtimestamp(when, UTC)
    seconds = (datetime.now(UTC) - when).total_seconds()
    if seconds > 30 * 86400:
        return when.astimezone().date().isoformat()
    for unit, words in _AGES:
        if seconds >= unit:
            return words.say(context["language"], n=int(seconds // unit))
    return Phrase("just now", "刚刚").say(context["language"])


@cache
def _parser() -> MarkdownIt:
    rules = MarkdownIt("commonmark", {"html": False})
    # A table's alignment would be a style attribute, which the content security policy refuses.
    rules.add_render_rule("th_open", lambda *_: "<th>")
    rules.add_render_rule("td_open", lambda *_: "<td>")
    return rules.enable(["table", "strikethrough"]).disable("image")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("gatework.web"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(markdown=markdown, ago=_ago, for_browser=for_browser)
    return environment
