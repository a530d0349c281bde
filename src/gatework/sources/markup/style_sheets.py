"""Copies the few rules of a page's style sheets that change its text onto their elements."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from gatework.sources.markup.elements import SHEET_STYLE

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_MARKS = re.compile(r"line-through|font-family\s*:\W*(?:symbol|wingd|zapf|dingb|standard ?s)")
_MOVES = re.compile(
    r";\s*(?:vertical-align\s*:\s*(?:su|top|text-top|[-.\d])|font-variant-position"
    r"|(?:top|bottom)\s*:\s*-?(?:0?\.\d+|\d(?:\.\d+)?)[a-z]|transform\s*:\s*translatey)"
)
_PLACES = re.compile(r";\s*(?:position|font-size|vertical-align|top|bottom)\s*:")
_MOVED_ITSELF = ":is(span, a, small, font):is([style*='top:'], [style*='bottom:'], [style*=align])"
_LONE_SIGN = re.compile(r">\s*(?:&lt;|&gt;|[>+＜＞＋])\s*</(?!a>)")
_NAME = re.compile(r"[.#]?(?:[\w-]|\\.)+")
_QUALIFIER = re.compile(r"(?<!\\)(?:\([^()]*\)|\[[^\[\]]*\]|:+[\w-]+)")
_COMMA = re.compile(r",(?![^(),]*(?:,[^(),]*){0,20}\))")
_GENERATED = re.compile(r"(.+?)::?(before|after)", re.DOTALL)
_CONTENT = re.compile(r""";\s*content\s*:\s*(?:(["'])(.*?)\1|attr\(([\w-]+)\)|none)""")
_ESCAPE = re.compile(r"\\(?:00)?([0-9a-fA-F]{2,4}) ?")
_CURRENCY = "$¢-¥₠-₿￥"
# A dash with a space after it is a bullet, or stands between two things.
_SIGNS = {
    "before": re.compile(rf"[-–−+]|[-−+]?(?:[A-Z]{{0,2}}[{_CURRENCY}]|[A-Z]{{3}}|[±~≈<>≤≥])\s?"),
    "after": re.compile(rf"\s?(?:[%‰×+℃℉{_CURRENCY}]|°[CF]?|/?[^\W\d_]{{1,4}})"),
}
_FIGURE = re.compile(rf"[{_CURRENCY}]?[.,]?\d[\d.,\s]{{0,30}}[^\s\d]{{0,4}}")
_MAX_RULES = 1000
_MAX_RULE_CHARS = 2000
_MAX_SCRIPT_CHARS = 40


class _Rule(NamedTuple):
    """Of two rules, the greater wins. `needs` are the tag, classes and id that it asks for."""

    weight: tuple[int, int, int]
    order: int
    selector: str
    declared: str
    needs: frozenset[str]


_Written = tuple[int, str, str]
_Match = tuple[LexborNode, list[_Rule]]


def apply(parsed: LexborHTMLParser, markup: str, css: str) -> None:
    """Selecting is slow, so sizes and positions are looked up only for what something moves."""
    sheets = " ".join([css, *(sheet.text() for sheet in parsed.tags("style"))])
    underlines = "underline" in sheets and _LONE_SIGN.search(markup)
    marks, moves, places, contents = [], [], [], []
    for order, rule in enumerate(_COMMENT.sub("", sheets).split("}")):
        selectors, _, declared = rule.rpartition("{")
        if not selectors or len(declared) > _MAX_RULE_CHARS:
            continue
        lower, written = f";{declared.lower()}", (order, selectors, f";{declared}")
        if "content" in lower and _CONTENT.search(lower):
            contents.append(written)
        elif _MARKS.search(lower) or (underlines and "underline" in lower):
            marks.append(written)
        elif "absolute" not in lower and _MOVES.search(lower):
            moves.append(written)
        elif _PLACES.search(lower):
            places.append(written)
    given = _selected(parsed, _rules([*marks, *moves]))
    styled = [*(node for node, _ in given.values()), *(parsed.css(_MOVED_ITSELF) if places else ())]
    for node, rules in _selected_among(parsed, _rules(places), filter(_may_be_script, styled)):
        given.setdefault(node.mem_id, (node, []))[1].extend(rules)
    for node, rules in given.values():
        node.attrs[SHEET_STYLE] = "".join(rule.declared for rule in sorted(rules))
    _add_signs(parsed, contents)


def _rules(written: Iterable[_Written]) -> Iterator[_Rule]:
    for order, selectors, declared in written:
        listed = selectors.rpartition("{")[2].rpartition(";")[2]
        for selector in filter(None, map(str.strip, _COMMA.split(listed))):
            bare = _QUALIFIER.sub("", selector)
            weight = bare.count("#"), bare.count(".") + selector.count("["), bare.count(" ")
            own = _NAME.findall(re.split(r"[\s>+~]", bare)[-1])
            needs = frozenset(name.replace("\\", "") for name in own)
            yield _Rule(weight, order, selector, declared, needs)


def _selected(parsed: LexborHTMLParser, rules: Iterable[_Rule]) -> dict[int, _Match]:
    # By address, since nodes are compared by all of their markup.
    found: dict[int, _Match] = {}
    for rule in list(rules)[:_MAX_RULES]:
        try:
            nodes = parsed.css(rule.selector)
        except SelectolaxError:
            continue  # Such as `::marker`, which is no text of the page.
        for node in nodes:
            found.setdefault(node.mem_id, (node, []))[1].append(rule)
    return found


def _selected_among(
    parsed: LexborHTMLParser, rules: Iterable[_Rule], nodes: Iterable[LexborNode]
) -> list[_Match]:
    among = {node.mem_id: node for node in nodes}
    names = {name for node in among.values() for name in _names(node)}
    found = _selected(parsed, (rule for rule in rules if rule.needs <= names)) if among else {}
    return [match for address, match in found.items() if address in among]


def _may_be_script(node: LexborNode) -> bool:
    return 0 < len(node.text(deep=False, strip=True)) <= _MAX_SCRIPT_CHARS


def _names(node: LexborNode) -> list[str]:
    classes = (node.attrs.get("class") or "").split()
    return [node.tag or "", f"#{node.attrs.get('id')}", *(f".{name}" for name in classes)]


def _add_signs(parsed: LexborHTMLParser, contents: list[_Written]) -> None:
    """Write the sign or the unit that `::before` or `::after` gives to a figure."""
    for side, signs in _SIGNS.items():
        own = [written for written in contents if f":{side}" in written[1]]
        telling = [w for w in own if "attr(" in w[2] or signs.fullmatch(_content(w[2], None))]
        signed = _selected(parsed, _of(side, telling)).values()
        figures = (node for node, _ in signed if _is_at_figure(node, side))
        # Another rule may take the sign away again.
        for node, rules in _selected_among(parsed, _of(side, own), figures):
            sign = _content(max(rules).declared, node)
            is_bullet = node.tag == "li" and sign.strip() in "-–+>"
            if is_bullet or not signs.fullmatch(sign):
                continue
            if side == "before" and node.first_child is not None:
                node.first_child.insert_before(sign)
            else:
                node.insert_child(sign)


def _of(side: str, contents: list[_Written]) -> Iterator[_Rule]:
    for rule in _rules(contents):
        if (generated := _GENERATED.fullmatch(rule.selector)) and generated[2] == side:
            yield rule._replace(selector=generated[1])


def _content(declared: str, node: LexborNode | None) -> str:
    if not (found := _CONTENT.search(declared)):
        return ""
    if found[3] and node is not None:
        return node.attrs.get(found[3]) or ""
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), found[2] or "")


def _is_at_figure(node: LexborNode, side: str) -> bool:
    if text := node.text().strip():
        return bool(_FIGURE.fullmatch(text))
    beside = node.next if side == "before" else node.prev
    text = beside.text() if beside is not None else ""
    return (text[:1] if side == "before" else text[-1:]).isdigit()
