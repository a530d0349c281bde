"""The lines that open an entry: which words are the role, the organisation, the place, the time."""

import re

from ..profile import FactKind
from .dates import find_period
from .lines import Line, ends_sentence, width
from .personal_details import LINK

Field = tuple[FactKind, str, Line]

_ROLE = (
    r"(?i:\b(?:engineer|developer|programmer|designer|manager|director|intern|assistant|analyst"
    r"|consultant|lead|head|officer|president|founder|teacher|lecturer|professor|researcher|fellow"
    r"|scientist|architect|specialist|coordinator|volunteer|member|coach|tutor|nurse|editor|writer"
    r"|accountant|associate|administrator|technician|supervisor|representative|chef|owner|chair"
    r"|bachelor|master|doctor|diploma)s?\b)|\b(?:C[ETFO]O|VP|[BM]\.?(?:Sc|Eng|S|A|FA|BA)|Ph\.?D)\b"
    r"|(?:师|经理|总监|主管|专员|助理|实习生?|负责人|主任|教授|顾问|编辑|记者|运营|开发|会计|护士|医生|[^公]员"
    r"|[部组队社校店]长|主席|创始人|专家|志愿者|本科|[学硕博]士|研究生|大专|专科|专业)(?:[(（].*)?$"
)
_BODY = (
    r"(?i:\b(?:inc|ltd|llc|gmbh|plc|corp|corporation|company|group|labs?|studios?|university"
    r"|college|institute|school|academy|hospital|bank|foundation|organi[sz]ation|agency)\b)"
    r"|(?:公司|集团|大学|学院|学校|[中小]学|医院|银行|研究[院所]|出版社|工作室|事务所|中心|协会|科技|局)"
    r"(?:[(（].*)?$"
)
PLACE = (
    r"(?:(?:San|Santa|Los|Las|La|New|Palo|Fort|St\.|Salt Lake|Mountain|Ann|El) )?"
    r"[A-Z][A-Za-z]{1,40}"
    r"(?: (?:City|Beach|Park))?, (?:(?!BA|BS|MS|VP)[A-Z]{2}|USA|Canada|China|Germany|France|India"
    r"|Australia|Ireland|Spain|Japan)\b(?!\.?\w)|\bRemote$"
    r"|(?<!\w)(?:北京|上海|广州|深圳|杭州|成都|南京|武汉|西安|苏州|天津|重庆|香港|远程|\w{2,3}市)(?![\w(（)）])"
)
_COLUMN = (
    r"(?i)公司(?:名称)?|(?:工作)?单位|学校|院校|职[位务]|岗位|(?:起止)?时间|专业|学[历位]|项目(?:名称)?|角色"
    r"|company|employer|organi[sz]ation|school|institution|role|title|position|degree|dates?|period"
)
_DEED = (
    r"负责|参与|主导|完成|协助|带领|使用|实现|担任|主持|获得?|[^:：]{1,24}[:：]"
    r"|(?!United|Applied|Advanced|Embedded|Certified|Registered|Chartered|Distributed)"
    r"[A-Z][a-z]+ed |(?:Led|Built|Ran|Wrote|Won) "
)


def is_role(text: str) -> bool:
    return bool(re.search(_ROLE, text))


def is_column_titles(line: Line) -> bool:
    cells = line.text.split(" | ")
    return len(cells) > 1 and all(re.fullmatch(_COLUMN, cell) for cell in cells)


def is_label(line: Line) -> bool:
    """Whether an undated line could be part of an entry's opening."""
    text = _unlabelled(line.text)
    return not line.bullet and line.short and not re.match(_DEED, text) and "，" not in text


def is_dated(line: Line) -> bool:
    """Whether the line gives an entry's time, and does not merely mention a year."""
    text = _unlabelled(line.text)
    if not (period := find_period(text)):
        return False
    before, after = text[: period.start()], text[period.end() :]
    if not before.strip("(（ ") and not line.bullet and re.match(r"[)）]?(?:$|[ :：,，])", after):
        return len(period[0]) > 5 or not ends_sentence(text)
    if ends_sentence(text) or re.match(_DEED, before) or re.search(r"\b(?:in|the|of) $", before):
        return False
    if line.bullet:
        bodies = [piece for piece in _pieces(f"{before}|{after}") if re.search(_BODY, piece)]
        return bool(bodies) and len(period[0]) > 8 and not is_role(bodies[0].partition(" at ")[0])
    return width(before) <= 110 and width(after) <= 80


def names_body(line: Line) -> bool:
    return any(re.search(_BODY, piece) for piece in _pieces(line.text))


def fields(lines: list[Line], section: str) -> list[Field]:
    """Sort every word of an entry's opening into a field. What fits none becomes a point."""
    found: list[Field] = []
    pieces: list[tuple[str, Line]] = []
    for line in lines:
        text = _take(_unlabelled(line.text), line, found)
        pieces += [(piece, line) for piece in _pieces(text)]
    pieces = [(part, line) for text, line in pieces for part in _commas(text, len(pieces) == 1)]
    named = [(text, line) for text, line in pieces if not _is_remark(text)]
    bodies = [one for one in named if re.search(_BODY, one[0]) and not is_role(one[0])]
    roles = [one for one in named if is_role(one[0])]
    plain = [one for one in named if one not in bodies + roles]
    if section == "project":
        title, body = (plain or named)[:1], bodies[:1]
    else:
        body = (bodies or plain or roles[1:])[:1]
        others = [one for one in named if one not in body]
        title = others if section == "education" else (roles or others)[:1]
    opening: list[Field] = []
    if title:
        same = [one for one in title if one[1] == title[0][1]]
        opening.append(("title", " · ".join(text for text, _ in same), title[0][1]))
        title = same
    opening += [("organisation", *one) for one in body if one not in title]
    rest: list[Field] = [("point", *one) for one in pieces if one not in title + body]
    return opening + found + rest


def _is_remark(text: str) -> bool:
    return bool(re.search(r"GPA|绩点|排名|[:：，]", text)) or ends_sentence(text)


def _unlabelled(text: str) -> str:
    return re.sub(rf"(?i)(?:^|(?<= ))(?:{_COLUMN[4:]})[:：] ?", "| ", text).strip("| ")


def _take(text: str, line: Line, found: list[Field]) -> str:
    for link in re.findall(LINK, text):
        found.append(("link", link, line))
        text = text.replace(link, "|")
    if period := find_period(text):
        found.append(("period", period[0], line))
        text = text.replace(period[0], "|", 1)
    if place := re.search(PLACE, text):
        found.append(("location", place[0], line))
        text = f"{text[: place.start()]}|{text[place.end() :]}"
    return re.sub(r"[(（][ |,]*[)）]", "|", text)


def _pieces(text: str) -> list[str]:
    cuts = r"[|｜•]| [-–—·/@] |—+| at (?=[A-Z])(?<!University at )|(?<=[\u4e00-\u9fff）]) (?![(（])"
    pieces = re.split(rf"{cuts}|(?<=[a-z]) (?=[\u4e00-\u9fff]{{4}})", text)
    return [piece.strip(" ,，-–—:：·/") for piece in pieces if re.search(r"\w", piece)]


def _commas(text: str, alone: bool) -> list[str]:
    """Part "role, organisation", but not "Bachelor of Arts, History" beside a school."""
    for comma in re.finditer(", |，", text):
        left, right = text[: comma.start()], text[comma.end() :]
        body = right if is_role(left) else left
        if is_role(left) != is_role(right) and (alone or re.search(_BODY, body)):
            return [left, right]
    return [text]
