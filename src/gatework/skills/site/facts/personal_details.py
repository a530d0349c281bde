"""Finding contact details, and the details that a public page should not carry."""

import re

from ..profile import ContactKind

Found = list[tuple[ContactKind, str]]

_TAIL = r"[^\s|<>()（）,，;；。、\u4e00-\u9fff]*[A-Za-z0-9/]"
EMAIL = r"(?<![A-Za-z0-9._%+-])[A-Za-z0-9._%+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
LINK = (
    rf"(?:https?://|www\.){_TAIL}"
    rf"|(?<![A-Za-z0-9@.-])(?:[a-z0-9-]+\.)+(?:com|org|net|io|dev|me|cn|edu)/{_TAIL}"
)
_DOMAIN = r"(?<![\w@.-])(?:[a-z0-9-]+\.)+(?:com|org|net|io|dev|me|cn|edu|design|uk)(?![\w.])"
_PHONE = (
    r"(?<![A-Za-z0-9/.=_-])(?:\(?\+\d{1,3}\)?[ .-]?(?:\(?\d\)?[ .-]?){7,12}\d"
    r"|(?:86[ -]?)?1[3-9]\d[ -]?\d{4}[ -]?\d{4}|(?:1-)?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[ .-]\d{4}"
    r"|\d{3} \d{3} \d{4}|\(?0\d{2,4}\)?[ -]\d{3,4}[ -]?\d{3,4}"
    r"|0\d(?:[ .]\d\d){4})(?!\d)"
)
_HOUSE = r"(?:(?:Flat|Apt\.?|Apartment|Unit) \w+, )?\b(?:\d{1,4}[/-])?\d{1,5}[A-Za-z]?"
_NAMES = r"[A-Z][\w.'’-]{0,30}(?: (?:[A-Z][\w.'’-]{0,30}|upon|on|the)){0,3}"
# A British or Canadian postcode names a few houses. The others name a district.
_FULL_POSTCODE = r"(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d)"
_POSTCODE = (
    rf"(?:{_FULL_POSTCODE}|[A-Z]{{2}} \d{{5}}(?:-\d{{4}})?"
    r"|(?:NSW|VIC|QLD|SA|WA|TAS|ACT|NT) \d{4})"
)
_STREET = (
    # Between a house number and a postcode, a street may be called anything.
    rf"{_HOUSE},? {_NAMES}(?=,)(?:, {_NAMES}){{0,3}},? {_POSTCODE}\b(?! [a-z]+\b(?![@.:]))"
    rf"|{_HOUSE} (?:[A-Z][\w.']* ){{1,3}}"
    r"(?:Street|St|Avenue|Ave|Road|Rd|Way|Lane|Ln|Drive|Dr|Boulevard|Blvd|Court|Ct|Place|Close"
    r"|Row|Terrace|Crescent|Gardens|Grove|Mews|Square|Parade|Circle|Parkway|Highway)"
    r"\b\.?(?=,|\s*$|\s*[|·•;]| Apt| #| \S+@| \(?\d"
    rf"|(?: [A-Z][a-z]+){{0,3}} {_POSTCODE})(?:,? (?:Apt\.?|Suite|Unit|#) ?\w+)?"
    rf"(?:(?: [A-Z][a-z]+){{0,3}} {_POSTCODE}|(?:, [A-Z][a-z]+(?: [A-Z][a-z]+)*)?"
    r"(?:,? [A-Z]{2}\b)?(?: \d{5}| [A-Z]{1,2}\d\w? \d[A-Z]{2})?)"
    r"|[\u4e00-\u9fff]{2,20}(?:路|街|巷|大道|弄|胡同)\d+号(?!线)[\d\u4e00-\u9fff-]{0,12}"
)
# A labelled value runs to the next label or separator.
_VALUE = r"\s*[:：|]\s*(?:(?!\s+[^\s:：]{1,12}\s?[:：])[^|｜;；。·•\n])+"
_START = r"(?<![\w])(?<![A-Za-z] )"
_SENSITIVE = (
    r"(?:(?i:\b(?:date of birth|birth ?date|birthday|d\.?o\.?b\.?|place of birth|marital status"
    r"|nationality|citizenship|passport(?: no\.?| number)?|ssn|id (?:no\.?|number)|national id"
    r"|(?:expected|current|desired) salary|salary expectations?|referees?))"
    r"|\b(?:Age|Gender|Sex|Born|Religion|Salary|References?|AGE|GENDER|SEX|WeChat|QQ)"
    rf"|{_START}(?i:age|gender|sex|salary)"
    r"|出生(?:年月日?|日期|地)?|生\s?日|年\s?龄|性\s?别|民\s?族|籍\s?贯|户\s?[籍口](?:所在地)?|国籍"
    r"|婚姻(?:状况|状态)?|婚否|政治面貌|身份证号?码?|身\s?高|体\s?重|健康状况|宗教信仰|微信号?"
    r"|(?:期望|目前|当前|现)?(?:薪[资酬水]|[月年]薪)(?:要求|待遇)?|证明人|推荐人|紧急联系人"
    rf"){_VALUE}"
    r"|(?<![\d/.-])(?:\d{17}[\dXx]|\d{3}-\d{2}-\d{4})(?!\d)"
    r"|\b[Bb]orn (?:on |in )?[\w ,./-]{0,16}\d{4}|(?:出生于|生于)\d{4}年?(?:\d+月)?(?:\d+日)?"
    r"|\d{4}年(?:\d+月)?(?:\d+日)?出?生(?![\u4e00-\u9fff])"
    r"|(?:期望|目前|当前)(?:薪[资酬]|[月年]薪)\s?\d[\w-]*"
    r"|(?i:\b(?:expected|current|desired) salary (?:of |is )?\S*\d\S*)"
    r"|(?i:references? (?:are )?(?:available )?(?:up)?on request\.?)"
    r"|(?:I am |I'm )\d\d years old|(?:本人|今年|现年)+\d\d岁"
    r"|(?:^|(?<=[|｜,，/·•；;。])|(?<=[|｜,/·•;.] )|(?<=[\u4e00-\u9fff] ))"
    r"(?:[男女]|[已未]婚(?:[已未]育)?|\d\d ?岁|(?:中共)?(?:预备)?党员|共青团员|群众|汉族"
    r"|Male|Female|Married|\d\d years old)(?=\s*(?:$|[|｜,，/·•；;。.])| [\d\u4e00-\u9fff])"
)
_PRIVATE: tuple[tuple[ContactKind, str], ...] = (
    ("other", _SENSITIVE),
    ("email", EMAIL),
    ("address", rf"(?:{_START}(?i:(?:home )?address)|(?:家庭|通讯|联系|现)?住址|"
     rf"(?:家庭|通讯|联系|居住|(?<!\w))地\s?址)(?![:：]\s*(?:http|www)){_VALUE}"),
    ("address", _STREET),
    ("phone", _PHONE),
    ("phone", r"(?:(?i:\b(?:phone|tel|mobile|cell))|电\s?话|手\s?机号?)"
     r"\s*[:：|]\s*[\d(+][\d() .*-]{5,}\d"),
)  # fmt: skip
_PLACE = rf"(?:(?i:\b(?:location|city|based in))|现居住?地?|所在地|(?:所在)?城市|居住地){_VALUE}"
_LABEL = (
    r"(?:(?i:\b(?:e-?mail|phone|tel|mobile|cell|website|web|blog|portfolio|github|linkedin))"
    r"|(?:电子)?邮\s?箱|(?:联系)?电\s?话|手\s?机(?:号码?)?|联系方式|(?:个人)?(?:主页|网站|博客)|作品集)"
    r"\s*[:：|]?\s*(?=\x00)"
)
# In a resume's head, a house number before a town, or a postcode with one, is enough.
LIKE_AN_ADDRESS = (
    r"^\d{1,4}[A-Za-z]?,? (?:rue|avenue|via|[A-Z])[^,]*, ?\w"
    r"|\d[a-z]?, \d{4,5}(?: ?[A-Z]{2})? [A-Z]"
    rf"|[A-Za-z],? {_FULL_POSTCODE}\b"
)
CUT = "\x00"


def without_personal(text: str) -> tuple[str, Found]:
    """Return a statement without the private details in it, and those details."""
    rest, found = _take(text, _PRIVATE)
    if not found:
        return text, []
    # Starting only where a run of separators starts keeps a long one from taking quadratic time.
    gap = r"[\s,，|;；]"
    rest = re.sub(rf"[(（]\s*{CUT}\s*[)）]|(?<!{gap})(?:{gap}*{CUT})+", "", rest)
    return rest.strip(" ,，|;；").lstrip("。. "), found


def contacts_in(line: str) -> tuple[str, Found]:
    """Return a line of the resume's head with CUT in place of each detail, and the details."""
    return _take(line, (*_PRIVATE, ("link", LINK), ("link", _DOMAIN), ("city", _PLACE)))


def _take(text: str, patterns: tuple[tuple[ContactKind, str], ...]) -> tuple[str, Found]:
    found: Found = []
    for kind, pattern in patterns:
        for match in re.finditer(pattern, text):
            detail = match[0].partition(CUT)[0].strip(" ,，")
            if kind in ("address", "phone", "city"):
                detail = re.split(r"[:：|]\s*", detail, maxsplit=1)[-1]
            # In "Location: 12 Mill Road, Leeds" the street has been taken already.
            if detail:
                found.append((kind, re.sub(r"\s*\|\s*", ": ", detail)))
        text = re.sub(pattern, CUT, text)
    return re.sub(_LABEL, "", text), found
