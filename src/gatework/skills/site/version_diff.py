"""Says which files and sections differ between two versions."""

from collections import defaultdict
from html.parser import HTMLParser

from gatework import Context, Phrase, Workspace

from .state import PAGE

_PARTS = {"header", "nav", "section", "aside", "footer"}
_FILES = Phrase("Files changed: {files}.", "改动的文件：{files}。")
_SECTIONS = Phrase(
    "Sections whose markup changed: {sections}.", "结构或文字有改动的板块：{sections}。"
)
_NOTHING = Phrase("Nothing changed.", "网站没有任何改动。")


class _Sections(HTMLParser):
    """Gathers what each outermost section holds, by its id or else its tag."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.content: dict[str, list[str]] = defaultdict(list)
        self._open: list[str] = []
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _PARTS:
            self._open.append(dict(attrs).get("id") or tag)
        self.handle_data(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if tag in _PARTS and self._open:
            self._open.pop()

    def handle_data(self, data: str) -> None:
        if self._open:
            self.content[self._open[0]] += data.split()


def changed_sections(old: str, new: str) -> list[str]:
    before, after = _Sections(old).content, _Sections(new).content
    return [name for name in after | before if before.get(name) != after.get(name)]


async def describe(ctx: Context, old: Workspace, new: Workspace) -> list[Phrase]:
    paths = sorted(old.changes | new.changes)
    files = [path for path in paths if old.changes.get(path) != new.changes.get(path)]
    if not files:
        return [_NOTHING]
    pages = [await ctx.workspaces.read(one, PAGE) or b"" for one in (old, new)]
    sections = changed_sections(*(page.decode("utf-8", "replace") for page in pages))
    said = [_FILES.fill(files=", ".join(files))]
    return [*said, _SECTIONS.fill(sections=", ".join(sections))] if sections else said
