"""Has a model draw each direction as a first screen, and holds it to the checks of a site."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gatework import Context, Phrase, Workspace

from ..agent_calls import ask_once
from ..facts import public_view
from ..profile import Profile
from ..rule_based.design_values import DECISIONS, Design, Direction
from ..rule_based.render import screen_page, token_sheet

_REPAIRS = 1
_GUIDE = Path(__file__).parents[1] / "references" / "art-direction.md"
_ACTIVE = re.compile(
    r"<(?:script|i?frame|object|embed|meta|base|link|form)\b|<[^<>]*\son[a-z]+\s*=", re.IGNORECASE
)
_WORDY_ATTRIBUTES = re.compile("href|xlink:href|alt|title|aria-.*|datetime|value|data-(?!fact$).*")
_WORDY_STYLE = re.compile(r"""/\*.*?\*/|(content:\s*)(["'])[^"']*\w\w[^"']*\2""", re.DOTALL)
_NOT_STILL = Phrase(
    "It holds a script, a frame, a form or a tag of the head. A screen is markup and style alone.",
    "其中含有脚本、框架、表单或头部标签。首屏只能包含标记和样式。",
)
_NO_BROWSER = Phrase(
    "Its words were checked, but no browser looked at it: {why}",
    "文字已核对，但未经浏览器检查：{why}",
)
_DOUBTED = Phrase("“{claim}” passed with a doubt: {doubt}", "“{claim}”已通过，但有疑点：{doubt}")
_UNCHANGED = Phrase(
    "The model drew this exactly like number {number}. Go by its description.",
    "模型把它画得与第 {number} 个完全相同。请以文字说明为准。",
)


@dataclass(frozen=True)
class Screen:
    """A direction as it is shown. With `faults` it failed, and has no `page`."""

    page: str = ""
    faults: tuple[Phrase, ...] = ()
    remarks: tuple[Phrase, ...] = ()


@dataclass(frozen=True)
class _Drawing:
    """What a model wrote for `design`. Its colours and fonts are variables, which code sets."""

    design: Design
    html: str
    css: str

    @property
    def files(self) -> dict[str, str]:
        return {"html": self.html, "css": self.css}


class Screens:
    """The screens of one visit to the stop. One that passed is not drawn again."""

    def __init__(self, ctx: Context, profile: Profile) -> None:
        self._ctx = ctx
        self._profile = profile
        self._pictures: dict[str, bytes] = {}
        self._passed: dict[tuple[str, ...], _Drawing] = {}
        self._failures: dict[tuple[str, ...], int] = {}

    async def draw(
        self,
        design: Design,
        decision: str,
        offered: Sequence[Direction],
        pictures: dict[str, bytes],
    ) -> list[Screen]:
        """Return a screen for each direction. They differ in this decision alone."""
        self._pictures = pictures
        present = design.choices[decision]
        first: dict[int, Screen] = {}
        # All start from one drawing of the structure, so that they share its composition.
        origin = self._origin(design)
        drawn = origin and origin.design.choices["structure"] == design.choices["structure"]
        if decision != "structure" and not drawn:
            first[offered.index(present)] = await self._screen(design, decision, origin)
        # Settled now, since the branches finish in any order.
        starts = [self._origin(design.choose(decision, one)) for one in offered]

        async def one(place: int) -> Screen:
            tried = design.choose(decision, offered[place])
            return first.get(place) or await self._screen(tried, decision, starts[place])

        return _twins_named(await self._ctx.map(one, range(len(offered))))

    def seen_as(self, design: Design) -> dict[str, str]:
        """Return the screen that is nearest to the design, for its builder, or nothing."""
        if (drawing := self._origin(design)) is None:
            return design.first_screen
        css = _WORDY_STYLE.sub(lambda found: f'{found[1]}"…"' if found[1] else "", drawing.css)
        return {"html": _without_words(drawing.html), "css": token_sheet(design) + css}

    def _origin(self, design: Design) -> _Drawing | None:
        """Return a drawing of this structure, or else of the one that it was changed from."""
        structure = design.choices["structure"]

        def nearness(drawing: _Drawing) -> tuple[int, int, bool]:
            choices = drawing.design.choices
            shared = sum(choices[one] == design.choices[one] for one in DECISIONS)
            return len(choices["structure"].id), shared, drawing.design.wishes == design.wishes

        # Branches finish in any order, and a replay must choose the same one.
        drawings = (self._passed[key] for key in sorted(self._passed))
        kin = [one for one in drawings if structure.comes_from(one.design.choices["structure"])]
        return max(kin, key=nearness, default=None)

    async def _screen(self, design: Design, decision: str, start: _Drawing | None) -> Screen:
        key = _key(design, decision)
        drawing = self._passed.get(key)
        if drawing is None and start and _key(start.design, decision) == key:
            drawing = start
        request = self._request(design, decision, self._failures.get(key, 0))
        more: dict[str, Any] = {"start": start.files} if start else {}
        for _ in range(1 + _REPAIRS):
            if drawing is None:
                answer = await ask_once(
                    self._ctx,
                    "direction-drawer",
                    request | more,
                    raising=lambda code: code == "not-granted",
                )
                if isinstance(answer, Phrase):
                    screen = Screen(faults=(answer,))
                    break
                drawing = _drawing(design, answer)
            screen = await self._checked(drawing, design)
            if not screen.faults:
                self._passed[key] = drawing
                return screen
            more = {"start": drawing.files, "faults": [one.en for one in screen.faults]}
            drawing = None
        self._failures[key] = self._failures.get(key, 0) + 1
        return screen

    def _request(self, design: Design, decision: str, failures: int) -> dict[str, Any]:
        request: dict[str, Any] = {
            "guide": _GUIDE.read_text("utf-8"),
            "person": public_view(self._profile),
            "design": {
                name: {"name": one.name, "description": one.description, "tokens": one.tokens}
                for name, one in design.choices.items()
            },
            "compared": decision,
        }
        if design.wishes:
            request["wishes"] = design.wishes
        # Without this, opening a failed screen again would replay the same answer.
        return request | ({"attempt": failures + 1} if failures else {})

    async def _checked(self, drawing: _Drawing, design: Design) -> Screen:
        # The checks need the skill's state, which holds a design.
        from ..checks import check

        if _ACTIVE.search(drawing.html + drawing.css):
            return Screen(faults=(_NOT_STILL,))
        page = screen_page(self._profile, design, drawing.html, drawing.css)
        files: dict[str, Any] = {"index.html": page, **self._pictures}
        site = await self._ctx.workspaces.write(Workspace(), files)
        checks = await check(self._ctx, self._profile, site)
        if checks.barring:
            return Screen(faults=checks.barring)
        remarks = [
            _DOUBTED.fill(claim=one.claim, doubt=doubt)
            for one in checks.doubted
            for doubt in one.doubts
        ]
        if checks.no_browser:
            remarks.append(_NO_BROWSER.fill(why=checks.no_browser))
        return Screen(page, remarks=tuple(remarks))


def _key(design: Design, decision: str) -> tuple[str, ...]:
    """Name what a drawing depends on. Other colours and fonts only need other variables."""
    shaping = sorted({"structure", "media", decision})
    return (*(repr(design.choices[one]) for one in shaping), *design.wishes)


def _drawing(design: Design, answer: dict[str, str]) -> _Drawing:
    """Take a whole document too, which models often write when they are asked for a body."""
    sheet = re.compile(r"<style[^>]*>(.*?)</style>", re.DOTALL | re.IGNORECASE)
    css = "\n".join([*sheet.findall(answer["html"]), answer["css"]])
    html = sheet.sub("", answer["html"])
    body = re.search(r"<body[^>]*>(.*)</body>", html, re.DOTALL | re.IGNORECASE)
    return _Drawing(design, body[1] if body else html, css)


def _twins_named(screens: list[Screen]) -> list[Screen]:
    pages = [one.page for one in screens]
    return [
        replace(one, remarks=(*one.remarks, _UNCHANGED.fill(number=pages.index(one.page) + 1)))
        if one.page and one.page in pages[:place]
        else one
        for place, one in enumerate(screens)
    ]


def _without_words(markup: str) -> str:
    """Keep the composition alone: the user may yet hide a contact or drop a fact."""
    from lxml import etree, html

    root = html.fragment_fromstring(markup, create_parent="body")
    etree.strip_tags(root, etree.Comment)
    for element in root.iter():
        element.text = "…" if (element.text or "").strip() else None
        element.tail = "…" if (element.tail or "").strip() else None
        for name in filter(_WORDY_ATTRIBUTES.fullmatch, element.keys()):
            del element.attrib[name]
    return str(html.tostring(root, encoding="unicode"))
