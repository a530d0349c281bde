"""What rules can make of feedback in words."""

import re

from gatework import Language, Phrase

from ..facts.agreement import agrees
from .design_values import Design, Direction
from .directions import stock
from .style_tokens import COLOURS, SIZES, is_always_light, is_dark

_CLAUSES = re.compile(r"[,.;!\n，。；！]|\b(?:and|but)\b|但是?|并且|而且")
_AGAINST = re.compile(
    r"\b(no|not|don.?t|never|without|less|too|remove|drop|hate|dislike|stop|off|rid)\b"
    r"|不要|不用|不想|不喜欢|别[用要是放]|去掉|去除|关掉|关闭|取消|减少|少一?[点些]|太"
)
_CONTENT = re.compile(
    r"\b(keep|leave|fine|good|great|(don.?t|not) change)\b|保留|保持|不变|[不别]要?改|很好|不错"
)
_MOTION = "animat|motion|moving|movement|动画|动效"
_PICTURES = r"picture|photo|\bimages?\b|图片|照片"
_DRAWING = r"drawing|graphic|pattern|decoration|图形|图案|装饰"
_COLOUR = r"colou?r|palette|颜色|配色|色调"
_FONT = r"\bfonts?\b|typeface|typography|字体"
_LAYOUT = r"layout|structure|布局|结构|版式|排版"
_FORWARD = "stand out|first|prominent|bigger|lead|highlight|emphasi|focus|突出|前面|醒目|重点|强调"
_DULL = r"\b(dull|boring|plain|bland|flat)\b|平淡|单调|无聊|普通|沉闷|太素"
_TEXT = r"\b(text|fonts?|type|letters|writing)\b|(?<![名数])字"
_LARGER = r"\b(bigger|larger|too (small|tiny))\b|(?<!太)大|太小"
_SMALLER = r"\b(smaller|too (big|large))\b|(?<!太)小|太大"
_MORE = re.compile(r"er\b|\b(?:more|less|too)\b|[更太点些]")
_SIZED = Phrase("Text is set at {size}% of the usual size.", "文字为通常大小的 {size}%。")
_LIGHT_NAME = Phrase("{name}, always light", "{name}（始终浅色）")
_LIGHT_LOOK = Phrase("{look} It stays light in dark mode.", "{look}深色模式下也保持浅色。")


def _both(one: str, other: str) -> str:
    return f"^(?=.*(?:{one}))(?=.*(?:{other}))"


_HUES = (
    ("colour", r"\b(blue|cobalt|cool(er)?|cold)\b|蓝|冷", "cobalt", "brick"),
    ("colour", r"\b(red|brick|orange|warm(er)?)\b|红|暖|橙|朱砂", "brick", "cobalt"),
    ("colour", r"\b(green|pine)\b|绿", "pine", "brick"),
)
# Decision, pattern, the direction wanted, and the one for a complaint. `*` is any other direction.
# Only the first match in a clause counts.
_RULES = (
    ("secondary_motion", r"hover|悬停|次动效|secondary motion", "marker", "still"),
    ("primary_motion", _both(_MOTION, "scroll|滚动"), "scroll", "still"),
    ("primary_motion", _MOTION, "*", "still"),
    ("structure", _both("project|项目|作品", _FORWARD), "showcase", ""),
    ("structure", _both("experience|career|经历|经验", _FORWARD), "timeline", ""),
    ("structure", _both("publication|papers|research|论文|研究", _FORWARD), "editorial", ""),
    ("structure", "timeline|chronolog|时间线|时间轴", "timeline", "*"),
    ("structure", "showcase|portfolio|作品展|作品集", "showcase", "*"),
    ("structure", "academic|editorial|journal|学术|文集", "editorial", "*"),
    ("structure", "calling card|compact|one screen|名片|紧凑", "card", "*"),
    (
        "colour",
        r"\b(dark(er)?|black|night)\b|深色|[更太]深|深一?[点些]|暗|黑[色底]|[黑深]背景|深底|夜色",
        "night",
        "cobalt",
    ),
    (
        "colour",
        r"\b(light(er)?|bright(er)?|white (back)?ground)\b|浅[色蓝绿红]|更[浅亮]|[浅亮]一?[点些]"
        r"|明亮|太亮|[白浅]底|白色?背景",
        "cobalt",
        "night",
    ),
    *_HUES,
    ("typography", r"\bsans\b|\bmodern\b|\bbolder\b|黑体|无衬线|现代", "poster", "book"),
    ("typography", r"\bserif|elegant|classic|宋体|衬线|优雅|书卷", "book", "poster"),
    ("typography", r"monospace|等宽", "ledger", "poster"),
    ("media", _PICTURES, "pictures", "type"),
    ("media", _DRAWING, "drawn", "type"),
    ("colour", _COLOUR, "*", "*"),
    ("typography", _FONT, "*", "*"),
    ("structure", _LAYOUT, "*", "*"),
    ("structure", _both("first screen|hero|header|首屏|第一屏|开头", _DULL), "*", "*"),
)
# With one of these words, the user wants something particular that `*` would only guess at.
_PARTICULAR = re.compile(
    r"\b(purple|pink|yellow|gr[ae]y|brown|gold|size|small(er)?|big(ger)?|large(r)?)\b|[紫粉黄灰棕金大小]"
)
_LOOKS = ("structure", "typography", "colour")
_NEXT = {
    "structure": ("showcase", "timeline"),
    "typography": ("poster", "book", "ledger"),
    "colour": ("brick", "cobalt", "pine", "night"),
    "primary_motion": ("rise", "scroll"),
}


def _another(design: Design, decision: str) -> str:
    ring, now = _NEXT[decision], design.choices[decision].id.rstrip("+")
    return ring[(ring.index(now) + 1) % len(ring)] if now in ring else ring[0]


def unfollowed(design: Design, feedback: str) -> list[str]:
    """Return the clauses of the feedback that `adjust` makes nothing of, and that are not so."""
    after = adjust(design, feedback) or design
    clauses = filter(None, map(str.strip, _CLAUSES.split(feedback)))
    asking = (one for one in clauses if not (_CONTENT.search(one.lower()) or agrees(one)))
    return [one for one in asking if not (adjust(design, one) or is_met(design, after, one))]


def is_met(before: Design, now: Design, clause: str) -> bool:
    """Say whether the design is as a clause asks. "Lighter" is met only if it has become so."""
    wanted = _wanted(now, clause.lower())
    if wanted is None or wanted[1].tokens != now.choices[wanted[0]].tokens:
        return False
    return not _MORE.search(clause.lower()) or adjust(before, clause) is not None


def adjust(design: Design, feedback: str) -> Design | None:
    """Change only the decisions that the feedback concerns. Return nothing if none would change."""
    changed = design
    for clause in _CLAUSES.split(feedback.lower()):
        wanted = _wanted(changed, clause)
        if wanted and wanted[1].tokens != changed.choices[wanted[0]].tokens:
            changed = changed.choose(*wanted)
    return None if changed == design else changed


def _wanted(design: Design, clause: str) -> tuple[str, Direction] | None:
    """Return the decision that a clause concerns and its direction, which may be in use."""
    if _CONTENT.search(clause):
        return None
    if resized := _resized(design, clause):
        return "typography", resized
    rule = next((rule for rule in _RULES if re.search(rule[1], clause)), None)
    if rule is None:
        return None
    decision, _, wanted, otherwise = rule
    now, against = design.choices[decision], bool(_AGAINST.search(clause))
    if "night" in (wanted, otherwise):
        if (otherwise if against else wanted) != "night":
            return decision, _light(design, "" if against else clause)
        # The wish is about the ground, so any colours with such a ground meet it.
        if is_dark(now.tokens):
            return decision, now
    elif against and decision in _LOOKS and wanted not in ("*", now.id.rstrip("+")):
        # Refusing a look that is not in use asks for no change. Rules know only their own.
        return (decision, now) if now.id in stock(decision, design.language) else None
    wanted = otherwise if against else wanted
    if wanted == "*":
        wanted = "" if _PARTICULAR.search(clause) else _another(design, decision)
    if not wanted:
        return None
    direction = stock(decision, design.language)[wanted]
    # Another hue does not take back the wish for a light page.
    stays_light = decision == "colour" and is_always_light(now.tokens) and wanted != "night"
    return decision, _always_light(direction, design.language) if stays_light else direction


def _light(design: Design, clause: str) -> Direction:
    """Return colours on a light ground: the hue that the clause names, or else those in use."""
    now, offered = design.choices["colour"], stock("colour", design.language)
    if hue := next((name for _, words, name, _ in _HUES if re.search(words, clause)), ""):
        now = offered[hue]
    return _always_light(offered["cobalt"] if is_dark(now.tokens) else now, design.language)


def _always_light(colour: Direction, language: Language) -> Direction:
    """Whoever asks for a light page may well look at it in a browser that is in dark mode."""
    if is_always_light(colour.tokens):
        return colour
    return colour.varied(
        _LIGHT_NAME.say(language, name=colour.name),
        _LIGHT_LOOK.say(language, look=colour.description),
        {f"dark_{name}": colour.tokens[name] for name in COLOURS[:3]},
    )


def _resized(design: Design, clause: str) -> Direction | None:
    """Return the typography with its text a step larger or smaller, if the clause asks so."""
    step = bool(re.search(_LARGER, clause)) - bool(re.search(_SMALLER, clause))
    refuses = _AGAINST.search(re.sub(r"\btoo\b|太", "", clause))
    if not step or refuses or not re.search(_TEXT, clause):
        return None
    now = design.choices["typography"]
    old = now.tokens.get("size", "100")
    size = SIZES[min(max(SIZES.index(old) + step, 0), len(SIZES) - 1)]
    look = now.description.removesuffix(_SIZED.say(design.language, size=old)).strip()
    return now.varied(now.name, f"{look} {_SIZED.say(design.language, size=size)}", {"size": size})
