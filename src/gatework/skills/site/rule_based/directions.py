"""The directions that rules can offer, each with the reason to recommend it."""

from typing import NamedTuple

from gatework import Language, Phrase

from .design_values import Direction
from .style_tokens import COLOURS


class _Stock(NamedTuple):
    name: Phrase
    description: Phrase
    reason: Phrase
    tokens: dict[str, str]


def _stock(en: str, zh: str, **tokens: str) -> _Stock:
    name, description, reason = map(Phrase, en.split("|"), zh.split("|"))
    return _Stock(name, description, reason, tokens)


def _colours(six: str) -> dict[str, str]:
    return dict(zip(COLOURS, six.split(), strict=True))


_STOCK = {
    "structure": {
        "timeline": _stock(
            "Timeline|Roles along one line, with the years set large.|Your career is the story.",
            "时间线|经历沿一条线展开，年份用大字。|你的履历本身就是主线。",
            layout="timeline",
        ),
        "showcase": _stock(
            "Showcase|A poster, then projects with your figures set large."
            "|Your projects carry the resume.",
            "作品展|海报式首屏，项目在前，数字放大。|项目是这份简历的重心。",
            layout="showcase",
        ),
        "editorial": _stock(
            "Journal|One reading column, with dates as margin notes."
            "|Your writing and study deserve slow reading.",
            "文集|单栏阅读，日期作为旁注。|你的著述和学业适合细读。",
            layout="editorial",
        ),
        "card": _stock(
            "Calling card|Name and contacts on one side, the rest at a glance."
            "|A short resume looks surest on one screen.",
            "名片|一侧是姓名和联系方式，其余一目了然。|内容精简，一屏呈现最有力。",
            layout="card",
        ),
    },
    "typography": {
        "poster": _stock(
            "Poster|Heavy, tight sans-serif headlines.|Names and figures read from afar.",
            "海报|粗而紧凑的黑体标题。|名称和数字一眼可见。",
            display="grotesque",
            body="humanist",
            label="grotesque",
        ),
        "book": _stock(
            "Book|A light serif throughout, with small plain labels.|It is calm to read.",
            "书卷|通篇宋体，配简洁的小标签。|读起来从容。",
            display="serif",
            body="serif",
            label="humanist",
        ),
        "ledger": _stock(
            "Ledger|Serif headlines, plain text and monospaced dates.|Dates are easy to scan.",
            "档案|宋体标题、黑体正文、等宽日期。|日期便于浏览。",
            display="serif",
            body="humanist",
            label="mono",
        ),
    },
    "colour": {
        "brick": _stock(
            "Brick|Warm paper and one deep red.|One warm accent guides a long read.",
            "朱砂|暖色纸面，一点深红。|一处暖色便能引导阅读。",
            **_colours("#faf6ee #211b17 #ab3016 #191512 #f1e9dd #ff9673"),
        ),
        "cobalt": _stock(
            "Cobalt|Cool white and a strong blue.|A strong colour makes results stand out.",
            "钴蓝|冷白底色，浓烈的蓝。|鲜明的颜色能突出成果。",
            **_colours("#fbfbf9 #10141f #1340c4 #0d111a #eceff6 #93b4ff"),
        ),
        "pine": _stock(
            "Pine|Pale stone and deep green.|A quiet colour leaves the words in front.",
            "松绿|浅石色底，深绿点缀。|安静的颜色让文字居前。",
            **_colours("#f4f4ec #15201b #17553f #101815 #e8eee6 #93d6ae"),
        ),
        "night": _stock(
            "Night|Near black with amber, at any hour.|A dark ground makes your name stand out.",
            "夜色|始终近黑的底色，配琥珀色。|深色背景让姓名更醒目。",
            **_colours("#131312 #f2efe7 #f5b83d #131312 #f2efe7 #f5b83d"),
        ),
    },
    "media": {
        "pictures": _stock(
            "Your pictures|Each picture beside the work it shows.|You supplied pictures.",
            "你的图片|图片放在对应的经历旁。|你提供了图片。",
            media="pictures",
        ),
        "drawn": _stock(
            "Drawn mark|An abstract drawing generated from your name."
            "|It gives the page a face without stock photos.",
            "抽象图形|由你的姓名生成的抽象图形。|不用图库照片也有辨识度。",
            media="drawn",
        ),
        "type": _stock(
            "Type alone|No pictures: only letters, rules and space.|Nothing distracts.",
            "纯文字|不用图片，只有文字、线条和留白。|没有干扰。",
            media="type",
        ),
    },
    "primary_motion": {
        "rise": _stock(
            "Entrance|The first screen rises into place once.|It greets, then lets people read.",
            "入场|首屏内容升起一次。|开场之后不打扰阅读。",
            motion="rise",
        ),
        "scroll": _stock(
            "On scroll|Entries slide into place as you reach them.|It paces a long page.",
            "随滚动|条目随滚动滑入。|给长页面带来节奏。",
            motion="scroll",
        ),
        "still": _stock(
            "Still|Nothing moves by itself.|A page for reading should hold still.",
            "静止|页面不自行运动。|用于阅读的页面宜静。",
            motion="still",
        ),
    },
    "secondary_motion": {
        "underline": _stock(
            "Underline|A link's line thickens under the pointer.|It answers quietly.",
            "下划线|指向链接时下划线变粗。|反馈轻巧。",
            motion="underline",
        ),
        "marker": _stock(
            "Marker|A link fills with colour under the pointer.|It suits bold type.",
            "荧光笔|指向链接时填满颜色。|与醒目的字体相配。",
            motion="marker",
        ),
        "still": _stock(
            "Still|Links stay as they are.|Nothing distracts.",
            "静止|链接保持不变。|没有干扰。",
            motion="still",
        ),
    },
}


def stock(decision: str, language: Language) -> dict[str, Direction]:
    """Return every ready-made direction of a decision, by id."""
    return {
        key: Direction(
            key,
            one.name.say(language),
            one.description.say(language),
            dict(one.tokens),
            one.reason.say(language),
        )
        for key, one in _STOCK[decision].items()
    }
