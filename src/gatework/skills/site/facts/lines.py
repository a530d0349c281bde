"""A resume's lines, and which of them open a section."""

import re
from dataclasses import dataclass, replace

from gatework import Document

from .dates import find_period

_ICONS = r"[\ue000-\uf8ff\U0001f300-\U0001faff\u2600-\u27bf\ufe0f\u200b\ufeff\x00]"
_BULLET = (
    r"(?:[-*+–] |[•●○◦▪■□◆◇►▸➢➤✓✔·‣\uf0b7\uf0a7\uf0d8] ?"
    r"|[(（]?\d\d?(?:[.)] |[、）]|\.(?=[^\x00-\x7f])))\s*"
)
_HEADINGS = {
    "references": r"references?|referees?|推荐人|证明人",
    "head": r"contacts?|personal (?:details|information|data)|(?:基本|个人)(?:信息|资料|情况)|联系",
    "summary": r"summary|profile|objective|about|statement|简介|评价|总结|概述|优势|介绍|关于我",
    "volunteer": r"volunteer\w*|involvement|activities|leadership|community|service"
    r"|志愿|社团|校园|在校|实践|公益",
    "project": r"projects?|portfolio|works|open source|项目|作品|开源",
    "publication": r"publications?|papers|patents?|talks|presentations"
    r"|论文|发表|出版|专利|著作|成果",
    "education": r"education\w*|academic background|training|教育|学历|学习|培训",
    "award": r"awards?|hono(?:u)?rs|certific\w+|licen[sc]es|grants|achievements"
    r"|获奖|荣誉|奖项|奖励|证书",
    "skills": r"skills?|technologies|competenc\w+|expertise|languages|tools|stack"
    r"|技能|技术栈|语言|特长|能力",
    "work": r"experiences?|employment|work|career|positions|appointments|internships?|teaching"
    r"|工作|实习|职业|任职|教学|经历|履历",
    "other": r"interests|hobbies|memberships|affiliations|additional|other|exhibitions"
    r"|兴趣|爱好|其他|展览",
}  # fmt: skip
_FILLER = (
    r"\b(?:and|professional|relevant|selected|technical|key|core|personal|side|research|history"
    r"|background|me|my|on|campus|academic|information|details|recent|extracurricular|of|industry"
    r"|qualifications|executive)\b|个人|自我|专业|主要|相关|经验|背景|情况|方式|社会|活动|科研|学术|服务|资格"
    r"|代表|核心|清单|[与及和集者]|[\W_]"
)


@dataclass(frozen=True)
class Line:
    """`start:end` is its place in the document. `marked` lines were set as headings."""

    text: str
    start: int
    end: int
    bullet: bool = False
    marked: bool = False

    @property
    def short(self) -> bool:
        """Whether it could be a label rather than a sentence."""
        return width(self.text) <= 64 and not ends_sentence(self.text)


def width(text: str) -> int:
    return sum(2 if character > "\u2e7f" else 1 for character in text)


def ends_sentence(text: str) -> bool:
    return bool(re.search(r"(?:[。！？；!?;]|(?<!Inc)(?<!Ltd)(?<!Co)(?<!Corp)(?<![A-Z])\.)$", text))


def tidy(text: str) -> str:
    """Drop icons, emphasis marks and the doubled hyphens of some PDFs."""
    text = re.sub(r"-\xad?‐|[‐‑]", "-", text).replace("**", "")
    return " ".join(re.sub(_ICONS, " | ", text).split()).strip("| ")


def lines_of(document: Document) -> list[Line]:
    """Return the lines that hold words, with wrapped ones joined."""
    marked = {mark.offset for mark in document.marks if mark.kind == "heading"}
    lines: list[Line] = []
    for match in re.finditer(r"\S[^\n]*", document.text):
        lead = re.match(rf"(#+ )|(?:{_BULLET})+", match[0])
        # An icon parts the fields of a contact line, but is only an ornament in a point.
        text = tidy(re.sub(_ICONS, " ", match[0][lead.end() :]) if lead else match[0])
        if not re.search(r"\w", text) or re.fullmatch(r"(?i)(page )?\d\d?( ?(/|of) ?\d+)?", text):
            continue
        hashed = bool(lead and lead[1])
        bullet, heading = bool(lead) and not hashed, hashed or match.start() in marked
        line = Line(text, *match.span(), bullet, heading)
        if lines and _continues(lines[-1], line):
            gap = "" if lines[-1].text[-1] > "\u2e7f" else " "
            lines[-1] = replace(lines[-1], text=lines[-1].text + gap + text, end=line.end)
        else:
            lines.append(line)
    return lines


def section_of(text: str, *, loosely: bool = False) -> str:
    """Name the section that a title opens. `loosely` allows other words beside the telling one."""
    text = re.sub(r"^[一二三四五六七八九十]+[、.]", "", text.lower())
    text = re.sub(r"(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])", "", text)
    if re.fullmatch(r"(?:\w )+\w", text):
        text = text.replace(" ", "")
    if width(text) > 44 or re.search(r"\d|[:：] ?\w", text):
        return ""
    patterns = {
        name: rf"(?<![a-z])(?:{words})(?![a-z])" if text.isascii() else words
        for name, words in _HEADINGS.items()
    }
    named = [name for name, pattern in patterns.items() if re.search(pattern, text)]
    rest = re.sub(_FILLER, "", re.sub("|".join(patterns.values()), " ", text))
    return named[0] if named and (loosely or not rest) else ""


def _continues(before: Line, line: Line) -> bool:
    if line.bullet or line.marked or before.marked or ends_sentence(before.text):
        return False
    if section_of(line.text) or re.match(r"\S*[@/]|[^:：]{1,12}[:：]", line.text):
        return False
    if before.text.endswith(("，", "、", ",", " and", " the", " of", " to", " with", " for")):
        return True
    if width(before.text) < 56 or find_period(line.text):
        return False
    return bool(re.match(r"[a-z]+\b", line.text)) or (before.bullet and ends_sentence(line.text))
