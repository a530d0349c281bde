"""What rules can make of feedback in words."""

import re

from .design_values import Design
from .directions import stock

_CLAUSES = re.compile(r"[,.;!\n，。；！]|\b(?:and|but)\b|但是?|并且|而且")
_AGAINST = re.compile(
    r"\b(no|not|don.?t|never|without|less|too|remove|drop|hate|dislike|stop|off|rid)\b"
    r"|不要|不用|不想|不喜欢|别用|去掉|去除|关掉|关闭|取消|减少|少一?[点些]|太"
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


def _both(one: str, other: str) -> str:
    return f"^(?=.*(?:{one}))(?=.*(?:{other}))"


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
        r"\b(dark(er)?|black|night)\b|深色|[更太]深|深一?[点些]|暗|黑色|夜色",
        "night",
        "cobalt",
    ),
    (
        "colour",
        r"\b(light(er)?|bright(er)?)\b|浅色|更[浅亮]|[浅亮]一?[点些]|明亮|太亮",
        "cobalt",
        "night",
    ),
    ("colour", r"\b(blue|cobalt|cool(er)?|cold)\b|蓝|冷", "cobalt", "brick"),
    ("colour", r"\b(red|brick|orange|warm(er)?)\b|红|暖|橙|朱砂", "brick", "cobalt"),
    ("colour", r"\b(green|pine)\b|绿", "pine", "brick"),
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
_NEXT = {
    "structure": ("showcase", "timeline"),
    "typography": ("poster", "book", "ledger"),
    "colour": ("brick", "cobalt", "pine", "night"),
    "primary_motion": ("rise", "scroll"),
}


def _another(design: Design, decision: str) -> str:
    ring, now = _NEXT[decision], design.choices[decision].id
    return ring[(ring.index(now) + 1) % len(ring)] if now in ring else ring[0]


def unfollowed(design: Design, feedback: str) -> list[str]:
    """Return the clauses of the feedback that `adjust` makes nothing of."""
    clauses = filter(None, map(str.strip, _CLAUSES.split(feedback)))
    asking = (one for one in clauses if not _CONTENT.search(one.lower()))
    return [one for one in asking if adjust(design, one) is None]


def adjust(design: Design, feedback: str) -> Design | None:
    """Change only the decisions that the feedback concerns. Return nothing if none would change."""
    changed = design
    for clause in _CLAUSES.split(feedback.lower()):
        rule = next((rule for rule in _RULES if re.search(rule[1], clause)), None)
        if rule is None or _CONTENT.search(clause):
            continue
        decision, _, wanted, otherwise = rule
        if _AGAINST.search(clause):
            now = design.choices[decision].id
            in_use = wanted in ("*", now) or (otherwise == "night" and now != "night")
            # Refusing a look that is not in use asks for no change.
            if decision in ("structure", "typography", "colour") and not in_use:
                continue
            wanted = otherwise
        if wanted == "*":
            wanted = "" if _PARTICULAR.search(clause) else _another(design, decision)
        if wanted:
            direction = stock(decision, design.language)[wanted]
            if direction.tokens != changed.choices[decision].tokens:
                changed = changed.choose(decision, direction)
    return None if changed == design else changed
